#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/scramble.h"
#include "base/text.h"
#include "machine/read.h"

namespace gemello {
namespace {

constexpr std::int32_t max_node_ports = 4096;

/// One table of `[fabric.switches]`.
struct ListedSwitch {
    Section section;
    Switch made;
    std::int64_t cell = 1;
    std::vector<std::string> cables;
    std::int32_t position = 0;  ///< In the fabric.
};

class FabricLister {
public:
    FabricLister(const Section& switches, Machine& machine) : machine_(machine), fabric_(machine.fabric) {
        for (Section& section : switches.entries("switch")) all_.push_back(read_switch(section));
        std::ranges::stable_sort(all_, {}, &ListedSwitch::cell);
        for (std::size_t at = 0; at < all_.size(); ++at) by_name_.emplace(all_[at].made.name, at);
        for (std::size_t at = 0; at < all_.size(); ++at) {
            for (const std::string& text : all_[at].cables) add_cable(static_cast<std::int32_t>(at), text);
        }
        sort_into_cells();
    }

private:
    ListedSwitch read_switch(Section& section) const {
        ListedSwitch each{section, {.name = section.name(), .rack = 1}};
        section.integer("ports", each.made.ports, 1, max_fabric_parts);
        section.integer("cell", each.cell, 1, max_fabric_parts);
        each.cables = section.words("cables");
        section.finish();
        if (machine_.nodes.find(each.made.name)) throw section.error("", "a node has this name too");
        return each;
    }

    /// `PORT PEER:PORT [GBIT_S]`. Until the switches are sorted, a cable has their places in `all_`.
    void add_cable(std::int32_t at, const std::string& text) {
        const auto fault = [&](std::string_view cause) {
            return all_[at].section.error("cables", fmt::format("\"{:.100}\": {}", text, cause));
        };
        const std::vector<std::string> words = absl::StrSplit(text, absl::ByAnyChar(" \t:"), absl::SkipEmpty());
        if (words.size() != 3 && words.size() != 4) throw fault("write it as \"PORT PEER:PORT GBIT_S\"");
        Cable cable{.to = at,
                    .from_port = parse_number<std::int32_t>(words[2]).value_or(0),
                    .to_port = parse_number<std::int32_t>(words[0]).value_or(0),
                    .gbit_s = words.size() == 4 ? parse_number<double>(words[3]).value_or(0) : fabric_.link_gbit_s};
        if (!(cable.gbit_s > 0 && cable.gbit_s < 1e9)) throw fault("it needs a rate in Gbit/s, or fabric.link_gbit_s");
        if (const auto node = machine_.nodes.find(words[1])) {
            cable.from = *node;
        } else if (const auto peer = by_name_.find(words[1]); peer != by_name_.end()) {
            cable.source = Cable::Source::another_switch;
            cable.from = peer->second;
            if (cable.from == at) throw fault("it joins the switch to itself");
        } else {
            throw fault(unknown("node or switch", words[1], {}));
        }
        const bool trunk = cable.source == Cable::Source::another_switch;
        const PortKey near{at, cable.to_port};
        const PortKey far{trunk ? cable.from : -1 - cable.from, cable.from_port};
        // A cable between switches may be listed at both its ends.
        if (const auto known = peers_.find(near); known != peers_.end() && known->second == far) return;
        const auto plug = [&](const std::string& name, PortKey port, PortKey peer) {
            const std::int32_t ports = port.first < 0 ? max_node_ports : all_[port.first].made.ports;
            if (port.second < 1 || port.second > (ports > 0 ? ports : max_fabric_parts))
                throw fault(
                    fmt::format("{} has no such port{}", name, ports > 0 ? fmt::format(", only 1 to {}", ports) : ""));
            if (!peers_.emplace(port, peer).second)
                throw fault(fmt::format("port {} of {} has another cable", port.second, name));
        };
        plug(all_[at].made.name, near, far);
        plug(words[1], far, near);
        fabric_.listed.push_back(cable);
    }

    /// A node's leaf is the switch of its lowest port. A switch with no node's cable is a spine.
    void sort_into_cells() {
        std::vector<const Cable*> lowest(machine_.nodes.size());
        std::vector<bool> is_leaf(all_.size());
        for (const Cable& cable : fabric_.listed) {
            if (cable.source != Cable::Source::node) continue;
            is_leaf[cable.to] = true;
            if (lowest[cable.from] == nullptr || cable.from_port < lowest[cable.from]->from_port)
                lowest[cable.from] = &cable;
        }
        for (NodeIndex node = 0; node < machine_.nodes.size(); ++node) {
            if (lowest[node] != nullptr) all_[lowest[node]->to].made.nodes.add({node, node + 1});
        }
        const auto leaves = static_cast<std::size_t>(std::count(is_leaf.begin(), is_leaf.end(), true));
        for (std::size_t at = 0; at < all_.size(); ++at) {
            ListedSwitch& each = all_[at];
            if (at == 0 || each.cell != all_[at - 1].cell)
                fabric_.cells.push_back({.kind = fmt::format("cell{}", each.cell), .racks = 1});
            each.made.cell = fabric_.cells.id_of(fabric_.cells.back());
            std::vector<Switch>& level = is_leaf[at] ? fabric_.leaves : fabric_.spines;
            each.position = static_cast<std::int32_t>(level.size() + (is_leaf[at] ? 0 : leaves));
            level.push_back(std::move(each.made));
            ++(is_leaf[at] ? fabric_.cells.back().leaves : fabric_.cells.back().spines);
        }
        for (Cable& cable : fabric_.listed) {
            cable.to = all_[cable.to].position;
            if (cable.source == Cable::Source::another_switch) cable.from = all_[cable.from].position;
        }
    }

    /// A switch's place in `all_`, or -1 less a node's index; and a port.
    using PortKey = std::pair<std::int32_t, std::int32_t>;
    struct PortHash {
        std::size_t operator()(PortKey key) const { return scramble(key.first, key.second); }
    };

    const Machine& machine_;
    Fabric& fabric_;
    std::vector<ListedSwitch> all_;
    absl::flat_hash_map<std::string, std::int32_t, std::hash<std::string>> by_name_;
    absl::flat_hash_map<PortKey, PortKey, PortHash> peers_;
};

}  // namespace

void read_listed_fabric(const Section& switches, Machine& machine) {
    const FabricLister lister(switches, machine);
}

}  // namespace gemello
