#include "fabric/network.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text.h"
#include "machine/cabling.h"
#include "machine/document.h"

namespace gemello {
namespace {

/// Hands out a switch's ports in order. Two split cables share one.
struct PortCounter {
    bool halves = false;
    std::int32_t used = 0;
    std::int32_t free_half = 0;

    std::int32_t take(bool split) {
        if (!halves) return ++used;
        if (split && free_half > 0) return std::exchange(free_half, 0);
        used += 2;
        if (split) free_half = used;
        return used - 1;
    }
};

Error no_fabric(const Machine& machine) {
    return Error(fmt::format("{} has no fabric: give its file [fabric.cells], or import the output of ibnetdiscover",
                             machine.name));
}

const Switch* switch_of(const Fabric& fabric, NodeIndex node) {
    for (std::int32_t at = 0; at < fabric.routers(); ++at) {
        if (fabric.switch_at(at).nodes.contains(node)) return &fabric.switch_at(at);
    }
    return nullptr;
}

}  // namespace

Network::Network(const Machine& machine, std::span<const std::string> failed)
    : machine_(machine),
      switches_(machine.fabric.routers()),
      bytes_per_gbit_(1e9 / 8 * machine.fabric.encoding * machine.fabric.efficiency) {
    if (switches_ == 0) throw no_fabric(machine);
    name_hosts();
    lay();
    list_links();
    if (machine.fabric.failed.empty() && failed.empty()) return;
    for (const std::string& part : failed) fail(part);
    try {
        for (const std::string& part : machine.fabric.failed) fail(part);
    } catch (const Error& error) {
        throw Error(machine.fabric.failed_place + error.what());
    }
    list_links();
}

void Network::name_hosts() {
    for (const FileSystem& file_system : machine_.file_systems) {
        for (const StorageServers& servers : file_system.servers) {
            for (std::int32_t number = 1; number <= servers.count; ++number)
                other_names_.push_back(fmt::format("{}-{}{}", file_system.name, servers.name, number));
        }
    }
    first_gateway_ = server(static_cast<std::int32_t>(other_names_.size()));
    for (std::int32_t number = 1; number <= machine_.fabric.gateways; ++number)
        other_names_.push_back(fmt::format("gateway{}", number));
    first_links_.resize(first_gateway_ + machine_.fabric.gateways + 1);
}

void Network::lay() {
    std::vector<PortCounter> counters(devices());
    std::vector<bool> split;
    lay_cables(machine_, [&](const Cable& cable) {
        if (cable.gbit_s == 0) throw Error(fmt::format("{} has no fabric.link_gbit_s", machine_.name));
        const std::array<Device, 4> first_of_kind{node(0), server(0), first_gateway_, 0};
        ends_.push_back({first_of_kind[index(cable.source)] + cable.from, cable.from_port});
        ends_.push_back({cable.to, cable.to_port});
        gbit_s_.push_back(cable.gbit_s);
        split.push_back(cable.split);
        if (cable.split) counters[cable.to].halves = true;
    });
    failed_.resize(gbit_s_.size());
    ports_.resize(switches_);
    for (LinkId link = 0; link < links(); ++link) {
        End& end = ends_[link];
        if (end.port == 0) end.port = counters[end.device].take(split[link / 2]);
        if (end.device < switches_) ports_[end.device] = std::max(ports_[end.device], end.port);
    }
    for (Device at = 0; at < switches_; ++at)
        ports_[at] = std::max(ports_[at], machine_.fabric.switch_at(at).ports * (counters[at].halves ? 2 : 1));
}

void Network::list_links() {
    std::ranges::fill(first_links_, 0);
    for (LinkId link = 0; link < links(); ++link) first_links_[tail(link)] += works(link) ? 1 : 0;
    std::partial_sum(first_links_.begin(), first_links_.end(), first_links_.begin());
    links_.resize(first_links_.back());
    for (LinkId link = links(); link-- > 0;) {
        if (works(link)) links_[--first_links_[tail(link)]] = link;
    }
    for (Device device = 0; device < devices(); ++device) {
        std::sort(links_.begin() + first_links_[device], links_.begin() + first_links_[device + 1],
                  [this](LinkId a, LinkId b) { return port(a) < port(b); });
    }
}

/// `NAME`, `NAME:PORT`, or `NAME/NAME` for the cables between two.
void Network::fail(const std::string& part) {
    const std::size_t cut = std::min(part.find_first_of(":/"), part.size());
    const Device device = named(trim(std::string_view(part).substr(0, cut)));
    const std::string_view rest = trim(std::string_view(part).substr(std::min(cut + 1, part.size())));
    const bool by_port = cut < part.size() && part[cut] == ':';
    const Device peer = cut < part.size() && !by_port ? named(rest) : -1;
    bool found = cut == part.size();
    for (const LinkId link : links_from(device)) {
        if (by_port ? parse_number(rest) != port(link) : peer >= 0 && head(link) != peer) continue;
        failed_[link / 2] = true;
        found = true;
    }
    if (!found)
        throw Error(fmt::format("{} has no cable {} {:.100}", name(device), by_port ? "in port" : "to", legible(rest)));
}

Cable::Source Network::kind(Device device) const {
    if (device < switches_) return Cable::Source::another_switch;
    if (device < server(0)) return Cable::Source::node;
    return device < first_gateway_ ? Cable::Source::server : Cable::Source::gateway;
}

const std::string& Network::name(Device device) const {
    if (device < switches_) return machine_.fabric.switch_at(device).name;
    return device < server(0) ? machine_.nodes[device - switches_] : other_names_[device - server(0)];
}

Device Network::named(std::string_view name) const {
    if (const auto found = machine_.nodes.find(name)) return node(*found);
    // A file of flows may name a server a million times, so this passes over the nodes.
    for (const auto& [first, end] : {std::pair(0, switches_), {server(0), devices()}}) {
        for (Device device = first; device < end; ++device) {
            if (this->name(device) == name) return device;
        }
    }
    for (Device device = 0; device < devices(); ++device) {
        if (equal_ignoring_case(this->name(device), name)) return device;
    }
    throw Error(unknown("node or switch", name, {}));
}

std::int32_t Network::cell(Device of_switch) const {
    const Fabric& fabric = machine_.fabric;
    if (of_switch >= switches_ - std::ssize(fabric.cores)) return -1;
    return static_cast<std::int32_t>(fabric.switch_at(of_switch).cell);
}

std::vector<double> Network::rates() const {
    std::vector<double> all(links());
    for (LinkId link = 0; link < links(); ++link) all[link] = rate(link);
    return all;
}

int distance(const Machine& machine, NodeIndex a, NodeIndex b) {
    if (a == b) return 0;
    const auto loose = [&](NodeIndex node) { return Error(fmt::format("{} hangs on no switch", machine.nodes[node])); };
    if (machine.fabric.routers() > 0) {
        const Switch* first = switch_of(machine.fabric, a);
        const Switch* second = switch_of(machine.fabric, b);
        if (first == nullptr || second == nullptr) throw loose(first == nullptr ? a : b);
        return first == second ? 1 : first->cell == second->cell ? 2 : 3;
    }
    if (machine.switches.empty()) throw no_fabric(machine);
    for (const NodeIndex node : {a, b}) {
        const auto has_it = [node](const TreeSwitch& each) { return each.nodes.contains(node); };
        if (std::ranges::none_of(machine.switches, has_it)) throw loose(node);
    }
    int least = 3;
    for (const TreeSwitch& each : machine.switches) {
        if (each.nodes.contains(a) && each.nodes.contains(b)) least = std::min(least, each.level + 1);
    }
    return least;
}

NodeIndex node_named(const Machine& machine, std::string_view name) {
    for (const std::string& spelling : {std::string(name), to_lower(name), to_upper(name)}) {
        if (const auto node = machine.nodes.find(spelling)) return *node;
    }
    throw Error(fmt::format("{} has no node \"{:.100}\"", machine.name, legible(name)));
}

}  // namespace gemello
