#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "machine/node_set.h"

namespace gemello {

/// Slurm's order of nodes: by name, with each run of digits taken as a number.
[[nodiscard]] bool in_natural_order(std::string_view a, std::string_view b);

/// The names of a machine's nodes, and host lists of them.
class NodeNames {
public:
    NodeNames() = default;
    explicit NodeNames(std::vector<std::string> names);

    [[nodiscard]] NodeCount size() const { return static_cast<NodeCount>(names_.size()); }
    [[nodiscard]] const std::string& operator[](NodeIndex node) const { return names_[node]; }
    [[nodiscard]] std::optional<NodeIndex> find(std::string_view name) const;

    /// A node that has the name of an earlier one.
    [[nodiscard]] std::optional<NodeIndex> repeated() const;

    /// Throws `Error` if the host list is malformed or names an unknown node.
    [[nodiscard]] NodeSet parse(std::string_view hostlist) const;

    /// The nodes of `PREFIX[RANGES]` if `hostlist` would print just that for them, in time that follows the ranges.
    [[nodiscard]] std::optional<NodeSet> parse_printed(std::string_view text) const;

    /// Writes the host list of ascending `ranges`, in time that follows the ranges rather than the nodes, and returns
    /// its end. It needs `hostlist_room` bytes.
    [[nodiscard]] char* write_hostlist(std::span<const NodeRange> ranges, char* out) const;
    [[nodiscard]] std::size_t hostlist_room(std::size_t ranges, NodeCount nodes) const {
        return std::min<std::size_t>(ranges + series_.size(), nodes) * (2 * longest_name_ + 4);
    }
    [[nodiscard]] std::string hostlist(const NodeSet& nodes) const;

private:
    /// Nodes whose names count up behind one prefix.
    struct Series {
        NodeRange nodes;
        std::size_t prefix_size = 0;
        std::size_t bracket = 0;  ///< Series of the same value can share a pair of brackets.
    };

    /// A part of a series whose names are all as long.
    struct Run {
        NodeRange nodes;
        std::size_t prefix_size = 0;
        std::int64_t first_number = 0;
    };

    /// What runs are sorted by: the prefix, the length of the names, and the first number.
    using Key = std::tuple<std::string_view, std::size_t, std::int64_t>;
    [[nodiscard]] Key key(const Run& run) const;
    [[nodiscard]] std::optional<NodeIndex> find_in(const Run& run, const Key& name) const;
    void index_runs();

    std::vector<std::string> names_;
    std::vector<Series> series_;
    std::vector<Run> runs_;
    std::size_t longest_name_ = 0;
};

}  // namespace gemello
