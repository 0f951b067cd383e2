#include "fabric/node_choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/error.h"
#include "base/hostlist.h"
#include "base/text.h"
#include "base/units.h"
#include "fabric/network.h"
#include "machine/read.h"

namespace gemello {
namespace {

IdVector<CellId, NodeSet> by_cell(const Machine& machine, const NodeSet& nodes) {
    IdVector<CellId, NodeSet> cells(machine.fabric.cells.size());
    for (std::int32_t at = 0; at < machine.fabric.routers(); ++at) {
        const Switch& each = machine.fabric.switch_at(at);
        if (!each.nodes.empty()) cells[each.cell].add_all(each.nodes.intersection(nodes));
    }
    return cells;
}

}  // namespace

const NodeType& node_type_named(const Machine& machine, std::string_view name) {
    if (name.empty()) return *std::ranges::min_element(machine.node_types, {}, &NodeType::role);
    for (const NodeType& type : machine.node_types) {
        if (equal_ignoring_case(type.name, name)) return type;
    }
    throw Error(unknown("node type", name, names_of(machine.node_types)));
}

NodeSet first_nodes(const NodeType& type, std::int64_t count, const NodeSet& taken) {
    NodeSet free(type.nodes);
    free.remove_all(taken);
    if (count >= 1 && count <= free.size()) return free.lowest(count);
    throw Error(fmt::format("cannot take {} of the type {}, which has {}{}", counted(count, "node"), type.name,
                            with_commas(free.size()), free.size() < type.nodes.size() ? " left" : ""));
}

NodeSet choose_nodes(const Machine& machine, std::string_view text, const NodeType& type, const NodeSet& taken) {
    if (const auto count = parse_number(text)) return first_nodes(type, *count, taken);
    std::vector<NodeRange> ranges;
    for (const std::string& name : expand_hostlist(text)) {
        const std::size_t before = ranges.size();
        for (const NodeType& each : machine.node_types) {
            const bool among_all = each.role == NodeRole::compute && equal_ignoring_case(name, "ALL");
            if ((among_all || equal_ignoring_case(name, each.name)) && !machine.nodes.find(name))
                ranges.push_back(each.nodes);
        }
        if (ranges.size() > before) continue;
        const NodeIndex node = node_named(machine, name);
        ranges.push_back({node, node + 1});
    }
    std::ranges::sort(ranges, {}, &NodeRange::first);
    NodeSet nodes;
    for (const NodeRange range : ranges) nodes.add(range);
    if (nodes.empty()) throw Error("the list of nodes is empty");
    return nodes;
}

NodeSet spread_over_cells(const Machine& machine, const NodeType& type, std::int64_t count, std::int64_t cells) {
    if (cells < 1 || cells > count)
        throw Error(fmt::format("{} cannot be in {}", counted(count, "node"), counted(cells, "cell")));
    NodeSet nodes;
    std::int64_t left = cells;
    NodeCount largest = 0;
    for (const NodeSet& cell : by_cell(machine, NodeSet(type.nodes))) {
        largest = std::max(largest, cell.size());
        const std::int64_t part = divide_rounding_up(count - nodes.size(), left);
        if (cell.size() < part) continue;
        nodes.add_all(cell.lowest(part));
        if (--left == 0) return nodes;
    }
    throw Error(fmt::format("{} of the type {} do not fit evenly in {}: they are in {}, and the largest has {}",
                            counted(count, "node"), type.name, counted(cells, "cell"),
                            counted(cells_spanned(machine, NodeSet(type.nodes)), "cell"), with_commas(largest)));
}

std::int64_t cells_spanned(const Machine& machine, const NodeSet& nodes) {
    return std::ranges::count_if(by_cell(machine, nodes), std::not_fn(&NodeSet::empty));
}

}  // namespace gemello
