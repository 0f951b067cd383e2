#pragma once

#include <algorithm>

#include "base/search.h"
#include "request/allocation.h"

namespace gemello {

[[nodiscard]] inline bool overlap(const NodeSet& nodes, NodeRange range) {
    const auto ranges = nodes.ranges();
    const std::size_t at = partition_index(ranges, [range](NodeRange one) { return one.end <= range.first; });
    return at < ranges.size() && ranges[at].first < range.end;
}

[[nodiscard]] inline bool overlap(const NodeSet& one, const NodeSet& other) {
    return std::ranges::any_of(one.ranges(), [&](NodeRange range) { return overlap(other, range); });
}

[[nodiscard]] inline bool holds_any(const Allocation& allocation, const NodeSet& nodes) {
    return std::ranges::any_of(allocation.shares, [&](const Share& share) { return overlap(nodes, share.nodes); });
}

}  // namespace gemello
