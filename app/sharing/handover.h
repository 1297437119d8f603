#pragma once

#include <string>

#include "db/bundle_store.h"
#include "db/view_store.h"

// Several bundles may supply one result, edit or view, which is listed under the first of them. The database remembers
// what each has supplied, so that removing one leaves what the others need.
namespace pitwall {

/// The name and the digest by which the database remembers a view that a bundle has set.
std::string viewItemName(const std::string& view);
std::string digestOfView(const ViewOptions& options);

/// `id` is the receiver's for the result that was `sent`.
void recordSuppliedResult(Database& database, const std::string& source, ResultId id, const Result& sent,
                          const EditValues& edits);
void recordSuppliedView(Database& database, const std::string& source, const std::string& name,
                        const ViewOptions& options);

/// Passes each of the bundle's results, edits and views to another bundle that has supplied the same, if there is one.
void handOverToOtherBundles(Database& database, const std::string& source);

}  // namespace pitwall
