#pragma once

#include "core/model/result.h"

namespace pitwall {
/// What one storage system gave one kind of read test, at each number of nodes.
struct Supply {
  ResultRefs results;  ///< By ascending nodes; the best at each.

  const Result& peak() const;
};

/// Of the storage results that read anything, the greatest supply first.
std::vector<Supply> findSupplies(const ResultRefs& results);

double nodesOf(const Result& result);
/// The bytes a second that all of its nodes read; 0 if that is unknown.
double bytesReadBy(const Result& result);

struct Headroom {
  double factor = 0;    ///< Supply over the demand of the nodes that it was measured with.
  double nodesFed = 0;  ///< Beyond so many, storage is the limit.
};

Headroom headroomOf(const Result& supply, double demandOfNode);

}  // namespace pitwall
