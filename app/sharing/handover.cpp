#include "app/sharing/handover.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/text.h"
#include "db/result_queries.h"

namespace pitwall {
namespace {

constexpr const char* suppliedResultPrefix = "supplied/results/";
constexpr const char* suppliedViewPrefix = "supplied/views/";

std::string digestOfResult(const Result& result) {
  if (result.isCatalogued()) return result.path.empty() ? "published" : "published-with-logs";
  return stableHash(fmt::format("{} {} {} {}", result.ref, result.value ? exactText(*result.value) : "",
                                nameOf(result.status), result.round));
}

std::string digestOfEdit(const std::string& field, const std::string& value) { return stableHash(field + "=" + value); }

void handOverResults(Database& database, const std::string& source, const std::string& heir) {
  std::map<ResultId, std::string> listed;
  for (const Result& result : listResults(database, source)) listed[result.id] = digestOfResult(result);
  for (const auto& [item, text] : loadReceivedItems(database, heir, suppliedResultPrefix)) {
    const ResultId id = asCount(parseNumber(item.substr(item.rfind('/') + 1))).value_or(0);
    const std::vector<std::string> digests = split(text, ' ');
    if (listed[id] == digests.front()) moveResultToBundle(database, id, source, heir);
    for (const auto& [field, value] : loadReceivedEdits(database, source, id)) {
      if (std::ranges::count(digests, digestOfEdit(field, value)) == 0) continue;
      recordReceivedEdits(database, source, id, {{field, ""}});
      recordReceivedEdits(database, heir, id, {{field, value}});
    }
  }
}

void handOverViews(Database& database, const std::string& source, const std::string& heir) {
  TextMap received = loadReceivedItems(database, source, viewItemName(""));
  for (const auto& [supplied, digest] : loadReceivedItems(database, heir, suppliedViewPrefix)) {
    const std::string item = viewItemName(supplied.substr(std::string_view(suppliedViewPrefix).size()));
    if (received[item] != digest) continue;
    recordReceivedItem(database, source, item, "");
    recordReceivedItem(database, heir, item, digest);
  }
}

}  // namespace

std::string viewItemName(const std::string& view) { return "views/" + view; }

std::string digestOfView(const ViewOptions& options) {
  std::string text;
  for (const auto& [option, value] : options) text += fmt::format("{}={}\n", option, value);
  return stableHash(text);
}

void recordSuppliedResult(Database& database, const std::string& source, ResultId id, const Result& sent,
                          const EditValues& edits) {
  std::vector<std::string> digests{digestOfResult(sent)};
  for (const auto& [field, value] : edits) digests.push_back(digestOfEdit(field, value));
  recordReceivedItem(database, source, suppliedResultPrefix + std::to_string(id), join(digests, " "));
}

void recordSuppliedView(Database& database, const std::string& source, const std::string& name,
                        const ViewOptions& options) {
  recordReceivedItem(database, source, suppliedViewPrefix + name, digestOfView(options));
}

void handOverToOtherBundles(Database& database, const std::string& source) {
  for (const std::string& heir : otherBundles(database, source)) {
    handOverResults(database, source, heir);
    handOverViews(database, source, heir);
  }
}

}  // namespace pitwall
