#include "machine/node_set.h"

#include <algorithm>

#include "base/search.h"

namespace gemello {

void NodeSet::add(NodeRange range) {
    if (range.size() <= 0) return;
    const auto first =
        ranges_.begin() + partition_index(ranges_, [&](NodeRange other) { return other.end < range.first; });
    auto last = first;
    for (; last != ranges_.end() && last->first <= range.end; ++last) {
        range = {std::min(range.first, last->first), std::max(range.end, last->end)};
        size_ -= last->size();
    }
    size_ += range.size();
    if (first == last) {
        ranges_.insert(first, range);
    } else {
        *first = range;
        ranges_.erase(first + 1, last);
    }
}

void NodeSet::remove(NodeRange range) {
    if (range.size() <= 0) return;
    auto first = ranges_.begin() + partition_index(ranges_, [&](NodeRange other) { return other.end <= range.first; });
    auto last = first;
    for (; last != ranges_.end() && last->first < range.end; ++last) size_ -= last->size();
    if (first == last) return;
    const NodeRange before{first->first, range.first};
    const NodeRange after{range.end, (last - 1)->end};
    for (const NodeRange kept : {before, after}) {
        if (kept.size() <= 0) continue;
        size_ += kept.size();
        if (first == last) {
            ranges_.insert(first, kept);
            return;
        }
        *first++ = kept;
    }
    ranges_.erase(first, last);
}

void NodeSet::add_all(const NodeSet& other) {
    for (const NodeRange range : other.ranges_) add(range);
}

void NodeSet::remove_all(const NodeSet& other) {
    for (const NodeRange range : other.ranges_) remove(range);
}

bool NodeSet::contains(NodeIndex node) const {
    const auto found = std::ranges::upper_bound(ranges_, node, {}, &NodeRange::end);
    return found != ranges_.end() && found->contains(node);
}

NodeSet NodeSet::intersection(const NodeSet& other) const {
    NodeSet common;
    for (const NodeRange mine : ranges_) {
        auto theirs = std::ranges::upper_bound(other.ranges_, mine.first, {}, &NodeRange::end);
        for (; theirs != other.ranges_.end() && theirs->first < mine.end; ++theirs) {
            common.add({std::max(mine.first, theirs->first), std::min(mine.end, theirs->end)});
        }
    }
    return common;
}

NodeSet NodeSet::lowest(std::int64_t count) const {
    NodeSet taken;
    for (const NodeRange range : ranges_) {
        const auto more = static_cast<NodeCount>(std::clamp<std::int64_t>(count - taken.size(), 0, range.size()));
        taken.add({range.first, range.first + more});
    }
    return taken;
}

}  // namespace gemello
