#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/hostlist.h"
#include "base/text.h"
#include "machine/read.h"

namespace gemello {
namespace {

void adopt_switch(std::vector<TreeSwitch>& all, TreeSwitch& parent, std::size_t child) {
    parent.children.push_back(child);
    parent.nodes.add_all(all[child].nodes);
    parent.level = std::max(parent.level, all[child].level + 1);
}

/// Adds each switch after its children, and otherwise in the file's order.
class SwitchReader {
public:
    SwitchReader(const Section& switches, Machine& machine) : sections_(switches.entries("switch")), machine_(machine) {
        for (Section& section : sections_) by_name_.emplace(section.name(), Known{&section});
        for (Section& section : sections_) add(section, 0);
    }

private:
    struct Known {
        Section* section = nullptr;
        std::optional<std::size_t> position;
    };

    std::size_t add(Section& section, std::size_t depth) {
        std::optional<std::size_t>& position = by_name_.at(section.name()).position;
        if (position) return *position;
        if (depth == max_nesting)
            throw section.error("switches",
                                fmt::format("it is below itself, or more than {} levels down", max_nesting));
        TreeSwitch made{.name = section.name()};
        const std::string nodes = join(section.words("nodes"), ",");
        const std::string children = join(section.words("switches"), ",");
        section.finish();
        if (section.has("nodes") == section.has("switches")) throw section.error("", "needs either nodes or switches");
        if (section.has("nodes")) made.nodes = select_nodes(section, "nodes", nodes, machine_);
        for (const std::string& name : names_in(section, children)) {
            const auto child = by_name_.find(name);
            if (child == by_name_.end()) throw section.error("switches", unknown("switch", name, {}));
            adopt_switch(machine_.switches, made, add(*child->second.section, depth + 1));
        }
        position = machine_.switches.size();
        machine_.switches.push_back(std::move(made));
        return *position;
    }

    static std::vector<std::string> names_in(const Section& section, const std::string& hostlist) {
        try {
            return expand_hostlist(hostlist);
        } catch (const Error& error) {
            throw section.error("switches", error.what());
        }
    }

    std::vector<Section> sections_;
    Machine& machine_;
    absl::flat_hash_map<std::string, Known, std::hash<std::string>> by_name_;
};

/// The fabric as a site would describe it to Slurm: leaves, then a switch for each cell, then one above the cells.
std::vector<TreeSwitch> switches_of(const Fabric& fabric) {
    std::vector<TreeSwitch> all;
    IdVector<CellId, TreeSwitch> cells(fabric.cells.size());
    for (const Switch& leaf : fabric.leaves) {
        if (leaf.nodes.empty()) continue;
        all.push_back({leaf.name, leaf.nodes});
        adopt_switch(all, cells[leaf.cell], all.size() - 1);
    }
    TreeSwitch top{.name = "top"};
    for (TreeSwitch& cell : cells) {
        if (cell.children.empty()) continue;
        cell.name = fmt::format("cell{}", index(cells.id_of(cell)) + 1);
        all.push_back(cell);
        adopt_switch(all, top, all.size() - 1);
    }
    if (top.children.size() > 1) all.push_back(std::move(top));
    return all;
}

}  // namespace

std::vector<KnownSwitch> known_switches(const Machine& machine) {
    std::vector<TreeSwitch> all = machine.switches.empty() ? switches_of(machine.fabric) : machine.switches;
    const NodeSet known = known_nodes(machine);
    std::vector<KnownSwitch> found;
    for (TreeSwitch& each : all) {
        each.nodes = each.nodes.intersection(known);
        if (each.nodes.empty()) continue;
        found.push_back({each.name, each.level, each.nodes});
        for (const std::size_t child : each.children) {
            if (!all[child].nodes.empty()) found.back().children.push_back(all[child].name);
        }
    }
    return found;
}

void read_switches(const Section& switches, const Section& scheduling, Machine& machine) {
    const SwitchReader reader(switches, machine);
    if (!scheduling.has("topology")) machine.scheduling.topology = !machine.switches.empty();
    if (!machine.scheduling.topology || !machine.switches.empty()) return;
    machine.switches = switches_of(machine.fabric);
    if (machine.switches.empty())
        throw scheduling.error("topology", "needs [switches.NAME] tables, or a fabric with cells");
}

}  // namespace gemello
