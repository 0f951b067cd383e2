#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "machine/read.h"

namespace gemello {
namespace {

/// Racks of a cell that are all alike.
struct RackKind {
    std::int32_t count = 1;
    NodeSet nodes;                     ///< Those that its leaves can take.
    std::vector<std::int64_t> leaves;  ///< How many nodes each has room for.
    std::int32_t spines = 0;
    bool lists_nodes = false;
    bool takes_servers = false;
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
        section.text("core_name", core_name_);
        section.integer("cores", cores_, 1, max_fabric_parts);
    }

    void add_cells(Section& section) {
        Cell cell{.kind = section.name()};
        std::int64_t count = 1;
        section.integer("count", count, 0, max_fabric_parts);
        section.integer("leaf_uplinks", cell.leaf_uplinks, 0, max_fabric_parts);
        section.integer("spine_uplinks", cell.spine_uplinks, 0, max_fabric_parts);
        const std::vector<RackKind> kinds = read_racks(section, count);
        given_.insert(given_.end(), count, {section.has("leaf_uplinks"), section.has("spine_uplinks")});
        for (; count > 0; --count) {
            const CellId id = fabric_.cells.add(cell);
            for (const RackKind& kind : kinds) {
                for (std::int32_t rack = 0; rack < kind.count; ++rack) add_rack(id, kind);
            }
        }
    }

    /// Without figures, a leaf has a cable to each spine, and a spine one to each other cell or as many up as down.
    void complete() {
        const auto others = static_cast<std::int32_t>(fabric_.cells.size()) - 1;
        const bool has_cores = cores_ > 0 || (fabric_.topology == Topology::fat_tree && others > 0);
        const auto each = [](std::int64_t all, std::int64_t among) {
            return static_cast<std::int32_t>(among == 0 ? 0 : std::min((all + among - 1) / among, max_fabric_parts));
        };
        std::int64_t most_uplinks = 0;
        for (Cell& cell : fabric_.cells) {
            const auto [has_leaf_uplinks, has_spine_uplinks] = given_[index(fabric_.cells.id_of(cell))];
            const bool flat = fabric_.topology == Topology::dragonfly;
            if (!has_leaf_uplinks) cell.leaf_uplinks = flat ? each(others, cell.leaves) : cell.spines;
            if (!has_spine_uplinks && cell.spines > 0)
                cell.spine_uplinks =
                    has_cores ? each(std::int64_t{cell.leaves} * cell.leaf_uplinks, cell.spines) : others;
            most_uplinks = std::max(most_uplinks, std::int64_t{cell.spines} * cell.spine_uplinks);
        }
        if (cores_ > 0 && fabric_.topology != Topology::fat_tree)
            throw section_.conflict("cores", "topology", "only a fat tree has cores");
        if (has_cores && cores_ == 0) cores_ = most_uplinks;
        count_parts(section_, cores_);
        for (std::size_t number = 1; std::ssize(fabric_.cores) < cores_; ++number)
            fabric_.cores.push_back({.name = switch_name(core_name_, {.number = number}), .ports = fabric_.core_ports});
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
    /// A cell without `racks` is one rack, of `leaves` that are all alike.
    std::vector<RackKind> read_racks(Section& cell, std::int64_t cells) {
        if (!cell.has("racks") && cell.has("leaves")) {
            RackKind kind;
            std::int64_t leaves = 0;
            std::int64_t room = 0;
            cell.integer("leaves", leaves, 1, max_fabric_parts);
            cell.integer("nodes_per_leaf", room, 0, max_nodes);
            kind.leaves.assign(leaves, room);
            read_contents(cell, kind, cells, {"nodes_per_leaf"});
            return {kind};
        }
        const Section racks = cell.table("racks");
        cell.allow("leaves");
        cell.finish({"racks"});
        if (cell.has("leaves")) throw cell.conflict("leaves", "racks", "a cell has either leaves or racks");
        std::vector<RackKind> kinds;
        for (Section& rack : racks.entries("kind of rack")) {
            RackKind& kind = kinds.emplace_back();
            rack.integer("count", kind.count, 1, max_fabric_parts);
            kind.leaves = rack.integers("leaves", 0, max_nodes);
            read_contents(rack, kind, cells, {});
        }
        if (kinds.empty()) throw cell.error("racks", "a cell needs a rack");
        return kinds;
    }

    void read_contents(Section& section, RackKind& kind, std::int64_t cells,
                       std::initializer_list<std::string_view> required) {
        const auto nodes = section.words("nodes");
        section.integer("spines", kind.spines, 0, max_fabric_parts);
        section.flag("servers", kind.takes_servers);
        section.finish(required);
        if (kind.spines > 0 && fabric_.topology == Topology::dragonfly)
            throw section.error("spines", "a dragonfly has none; a dragonfly+ has");
        kind.lists_nodes = section.has("nodes");
        kind.nodes = select_nodes(section, "nodes", kind.lists_nodes ? join(nodes, ",") : "ALL", machine_);
        count_parts(section, cells * kind.count * std::max<std::int64_t>(1, std::ssize(kind.leaves) + kind.spines));
    }

    void count_parts(const Section& section, std::int64_t more) {
        parts_ += more;
        if (parts_ <= max_fabric_parts) return;
        throw section.error("", fmt::format("a fabric can have at most {} switches", with_commas(max_fabric_parts)));
    }

    void add_rack(CellId id, const RackKind& kind) {
        Cell& cell = fabric_.cells[id];
        Position position{index(id) + 1, static_cast<std::size_t>(++cell.racks)};
        for (const std::int64_t room : kind.leaves) {
            position.number = fabric_.leaves.size() + 1;
            fabric_.leaves.push_back({switch_name(leaf_name_, position), id, cell.racks, fabric_.leaf_ports,
                                      kind.takes_servers, take(kind.nodes, room)});
            position.slot += 2;
            ++cell.leaves;
        }
        position.slot = 1;
        const NodeSet guests = kind.leaves.empty() && kind.lists_nodes ? without_compute(kind.nodes) : NodeSet();
        for (std::int32_t spine = 0; spine < kind.spines; ++spine) {
            position.number = fabric_.spines.size() + 1;
            const std::int64_t spines = std::int64_t{kind.count} * kind.spines;
            fabric_.spines.push_back({switch_name(spine_name_, position), id, cell.racks, fabric_.spine_ports,
                                      kind.takes_servers && kind.leaves.empty(),
                                      take(guests, (guests.size() + spines - 1) / spines)});
            position.slot += 2;
            ++cell.spines;
        }
    }

    [[nodiscard]] NodeSet without_compute(NodeSet nodes) const {
        for (const NodeType& type : machine_.node_types) {
            if (type.role == NodeRole::compute) nodes.remove(type.nodes);
        }
        return nodes;
    }

    NodeSet take(const NodeSet& wanted, std::int64_t room) {
        NodeSet taken = wanted.intersection(loose_).lowest(room);
        loose_.remove_all(taken);
        return taken;
    }

    void check_names() const {
        absl::flat_hash_set<std::string_view, std::hash<std::string_view>> seen;
        seen.reserve(fabric_.routers());
        const auto check = [&](std::string_view key, const Switch& each) {
            section_.check_name(key, each.name);
            if (seen.insert(each.name).second) return;
            throw section_.error(key, fmt::format("two switches are named \"{}\"", each.name));
        };
        for (const Switch& leaf : fabric_.leaves) check("leaf_name", leaf);
        for (const Switch& spine : fabric_.spines) check("spine_name", spine);
        for (const Switch& core : fabric_.cores) check("core_name", core);
    }

    const Section& section_;
    const Machine& machine_;
    Fabric& fabric_;
    NodeSet loose_;
    std::string leaf_name_ = "leaf{number}";
    std::string spine_name_ = "spine{number}";
    std::string core_name_ = "core{number}";
    std::int64_t cores_ = 0;
    std::int64_t parts_ = 0;
    std::vector<std::pair<bool, bool>> given_;  ///< Whether each cell has a figure for leaves' and spines' uplinks.
};

void read_links(Section& section, Fabric& fabric) {
    section.real("link_gbit_s", fabric.link_gbit_s);
    section.real("global_gbit_s", fabric.global_gbit_s);
    section.real("split_gbit_s", fabric.split_gbit_s);
    for (const auto& [key, share] : {std::pair("encoding", &fabric.encoding), {"efficiency", &fabric.efficiency}}) {
        read_share(section, key, *share);
        if (*share == 0) throw section.error(key, "must be more than 0");
    }
    section.real("switch_latency_ns", fabric.switch_latency_ns);
    section.real("node_cable_m", fabric.node_cable_m);
    section.real("local_cable_m", fabric.local_cable_m);
    section.real("global_cable_m", fabric.global_cable_m);
}

}  // namespace

void read_fabric(Section section, Machine& machine) {
    Fabric& fabric = machine.fabric;
    if (section.has("switches")) fabric.topology = Topology::listed;
    section.choice("topology", fabric.topology, topology_names);
    section.choice("routing", fabric.routing, routing_names);
    section.text("technology", fabric.technology);
    section.text("leaf_model", fabric.leaf_model);
    section.text("spine_model", fabric.spine_model);
    section.integer("leaf_ports", fabric.leaf_ports, 1, max_fabric_parts);
    section.integer("spine_ports", fabric.spine_ports, 1, max_fabric_parts);
    fabric.core_ports = fabric.spine_ports;
    section.integer("core_ports", fabric.core_ports, 1, max_fabric_parts);
    section.integer("spine_chip_ports", fabric.spine_chip_ports, 4, max_fabric_parts);
    read_links(section, fabric);
    section.integer("gateways", fabric.gateways, 0, max_fabric_parts);
    section.integer("gateway_ports", fabric.gateway_ports, 1, max_fabric_parts);
    fabric.failed = section.words("failed");
    if (section.has("failed")) fabric.failed_place = section.error("failed", "").what();
    Layout layout(section, machine);
    const Section cells = section.table("cells");
    const Section switches = section.table("switches");
    section.finish();
    const bool listed = fabric.topology == Topology::listed;
    if (section.has(listed ? "cells" : "switches"))
        throw section.conflict(listed ? "cells" : "switches", "topology",
                               "a listed fabric has switches, and any other has cells");
    if (listed) return read_listed_fabric(switches, machine);
    for (Section& cell : cells.entries("kind of cell")) layout.add_cells(cell);
    layout.complete();
    layout.check();
}

}  // namespace gemello
