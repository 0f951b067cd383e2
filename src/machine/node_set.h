#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace gemello {

/// A node's position in the machine file.
using NodeIndex = std::int32_t;
using NodeCount = std::int32_t;

/// The nodes from `first` up to, and without, `end`.
struct NodeRange {
    NodeIndex first = 0;
    NodeIndex end = 0;

    [[nodiscard]] NodeCount size() const { return end - first; }
    [[nodiscard]] bool contains(NodeIndex node) const { return first <= node && node < end; }
    bool operator==(const NodeRange&) const = default;
};

/// A set of nodes, as ascending ranges that do not touch. Its cost follows the ranges, not the nodes.
class NodeSet {
public:
    NodeSet() = default;
    explicit NodeSet(NodeRange range) { add(range); }

    void add(NodeRange range);
    void remove(NodeRange range);
    void add_all(const NodeSet& other);
    void remove_all(const NodeSet& other);

    [[nodiscard]] bool contains(NodeIndex node) const;
    [[nodiscard]] NodeSet intersection(const NodeSet& other) const;
    /// Its first `count` nodes, or all if it has no more.
    [[nodiscard]] NodeSet lowest(std::int64_t count) const;
    [[nodiscard]] NodeCount size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] std::span<const NodeRange> ranges() const { return ranges_; }
    bool operator==(const NodeSet&) const = default;

private:
    std::vector<NodeRange> ranges_;
    NodeCount size_ = 0;
};

}  // namespace gemello
