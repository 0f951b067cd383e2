#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "machine/read.h"

namespace gemello {
namespace {

constexpr std::int64_t max_parts = 1'000'000;

/// Racks of a cell that are all alike.
struct RackKind {
    std::int32_t count = 1;
    NodeSet nodes;                     ///< Those that its leaves can take.
    std::vector<std::int64_t> leaves;  ///< How many nodes each has room for.
    std::int32_t spines = 0;
};

/// Where a switch stands. All but `slot` count from 1.
struct Position {
    std::size_t cell = 0;
    std::size_t rack = 0;
    std::size_t slot = 0;    ///< In its rack: even for leaves and odd for spines.
    std::size_t number = 0;  ///< Among all the leaves, or all the spines.
};

std::string switch_name(std::string name, const Position& position) {
    const auto fill = [&name](std::string_view field, std::size_t number, std::size_t width) {
        const std::size_t at = name.find(field);
        if (at == std::string::npos) return;
        const std::string digits = std::to_string(number);
        name.replace(at, field.size(), digits.size() < width ? '0' + digits : digits);
    };
    fill("{cell}", position.cell, 1);
    fill("{rack}", position.rack, 2);
    fill("{slot}", position.slot, 2);
    fill("{number}", position.number, 1);
    return name;
}

/// Lays out cells and their racks in the file's order. Each leaf takes the first nodes that have no leaf yet.
class Layout {
public:
    Layout(Section& section, Machine& machine)
        : section_(section), machine_(machine), fabric_(machine.fabric), loose_({0, machine.nodes.size()}) {
        section.text("leaf_name", leaf_name_);
        section.text("spine_name", spine_name_);
    }

    void add_cells(Section& section) {
        Cell cell{.kind = section.name()};
        std::int64_t count = 1;
        section.integer("count", count, 0, max_parts);
        section.integer("leaf_uplinks", cell.leaf_uplinks, 0, max_parts);
        section.integer("spine_uplinks", cell.spine_uplinks, 0, max_parts);
        const Section racks = section.table("racks");
        section.finish({"racks"});
        std::vector<RackKind> kinds;
        for (Section& rack : racks.entries("kind of rack")) kinds.push_back(read_rack(rack, count));
        if (kinds.empty()) throw section.error("racks", "a cell needs a rack");
        for (; count > 0; --count) {
            const CellId id = fabric_.cells.add(cell);
            for (const RackKind& kind : kinds) {
                for (std::int32_t rack = 0; rack < kind.count; ++rack) add_rack(id, kind);
            }
        }
    }

    void check() const {
        check_names();
        if (fabric_.cells.empty()) return;
        for (const NodeType& type : machine_.node_types) {
            const NodeSet left = NodeSet(type.nodes).intersection(loose_);
            if (type.role != NodeRole::compute || left.empty()) continue;
            throw section_.error("cells", fmt::format("no leaf has room for {:.200}; add cells, racks or leaves",
                                                      machine_.nodes.hostlist(left)));
        }
    }

private:
    RackKind read_rack(Section& section, std::int64_t cells) {
        RackKind kind;
        section.integer("count", kind.count, 1, max_parts);
        const auto nodes = section.words("nodes");
        kind.leaves = section.integers("leaves", 0, max_nodes);
        section.integer("spines", kind.spines, 0, max_parts);
        section.finish();
        kind.nodes = select_nodes(section, "nodes", section.has("nodes") ? join(nodes, ",") : "ALL", machine_);
        parts_ += cells * kind.count * std::max<std::int64_t>(1, std::ssize(kind.leaves) + kind.spines);
        if (parts_ > max_parts) {
            throw section.error("", fmt::format("a fabric can have at most {} switches", with_commas(max_parts)));
        }
        return kind;
    }

    void add_rack(CellId id, const RackKind& kind) {
        Cell& cell = fabric_.cells[id];
        Position position{index(id) + 1, static_cast<std::size_t>(++cell.racks)};
        for (const std::int64_t room : kind.leaves) {
            position.number = fabric_.leaves.size() + 1;
            fabric_.leaves.push_back({{switch_name(leaf_name_, position), id, cell.racks}, take(kind.nodes, room)});
            position.slot += 2;
            ++cell.leaves;
        }
        position.slot = 1;
        for (std::int32_t spine = 0; spine < kind.spines; ++spine) {
            position.number = fabric_.spines.size() + 1;
            fabric_.spines.push_back({switch_name(spine_name_, position), id, cell.racks});
            position.slot += 2;
            ++cell.spines;
        }
    }

    NodeSet take(const NodeSet& wanted, std::int64_t room) {
        NodeSet taken;
        const NodeSet candidates = wanted.intersection(loose_);
        for (NodeRange range : candidates.ranges()) {
            range.end = static_cast<NodeIndex>(std::min<std::int64_t>(range.end, range.first + room - taken.size()));
            taken.add(range);
            loose_.remove(range);
        }
        return taken;
    }

    void check_names() const {
        absl::flat_hash_set<std::string_view, std::hash<std::string_view>> seen;
        seen.reserve(fabric_.leaves.size() + fabric_.spines.size());
        const auto check = [&](std::string_view key, const Switch& each) {
            section_.check_name(key, each.name);
            if (seen.insert(each.name).second) return;
            throw section_.error(key, fmt::format("two switches are named \"{}\"", each.name));
        };
        for (const Leaf& leaf : fabric_.leaves) check("leaf_name", leaf);
        for (const Switch& spine : fabric_.spines) check("spine_name", spine);
    }

    const Section& section_;
    const Machine& machine_;
    Fabric& fabric_;
    NodeSet loose_;
    std::string leaf_name_ = "leaf{number}";
    std::string spine_name_ = "spine{number}";
    std::int64_t parts_ = 0;
};

}  // namespace

void read_fabric(Section section, Machine& machine) {
    Fabric& fabric = machine.fabric;
    section.choice("topology", fabric.topology, topology_names);
    section.text("technology", fabric.technology);
    section.text("leaf_model", fabric.leaf_model);
    section.text("spine_model", fabric.spine_model);
    section.integer("leaf_ports", fabric.leaf_ports, 1, max_parts);
    section.integer("spine_ports", fabric.spine_ports, 1, max_parts);
    section.real("link_gbit_s", fabric.link_gbit_s);
    section.real("switch_latency_ns", fabric.switch_latency_ns);
    section.integer("gateways", fabric.gateways, 0, max_parts);
    Layout layout(section, machine);
    const Section cells = section.table("cells");
    section.finish();
    for (Section& cell : cells.entries("kind of cell")) layout.add_cells(cell);
    layout.check();
}

}  // namespace gemello
