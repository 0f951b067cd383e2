#include "predict/wires.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "fabric/latency.h"
#include "fabric/node_choice.h"

namespace gemello {
namespace {

// These are assumed, for any MPI or NCCL.
constexpr double software_s = 0.5e-6;     ///< For a message, beside the hardware's latency.
constexpr double message_gap_s = 0.3e-6;  ///< Between a rank's messages that need not wait for each other.
constexpr double launch_s = 10e-6;        ///< For an operation on a GPU.
constexpr double one_switch_s = 1.5e-6;
constexpr double peer_efficiency = 0.8;
constexpr double usual_host_link_gb_s = 16;

/// So large that latency does not count.
constexpr double probe_bytes = 1e15;

/// The sides of a box of so many ranks that is as near a cube as can be, the shortest first.
std::array<std::int32_t, 3> box_of(std::int32_t ranks) {
    std::array best{1, 1, ranks};
    for (std::int32_t a = 1; a * a * a <= ranks; ++a) {
        for (std::int32_t b = a; a * b * b <= ranks; ++b) {
            if (ranks % (a * b) == 0 && a + b + ranks / (a * b) < best[0] + best[1] + best[2])
                best = {a, b, ranks / (a * b)};
        }
    }
    return best;
}

/// The last layer may be only part full, so that any number of nodes makes a grid.
void visit_grid(std::int32_t nodes, const std::array<std::int32_t, 3>& box, const ExchangeVisitor& visit) {
    const auto width = static_cast<std::int32_t>(std::ceil(std::cbrt(nodes) - 1e-9));
    const auto depth = static_cast<std::int32_t>(std::ceil(std::sqrt(static_cast<double>(nodes) / width) - 1e-9));
    const std::array strides{1, width, width * depth};
    const std::array sides{width, depth, nodes};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int32_t faces = box[(axis + 1) % 3] * box[(axis + 2) % 3];
        for (std::int32_t node = 0; node + strides[axis] < nodes; ++node) {
            if (node / strides[axis] % sides[axis] == sides[axis] - 1) continue;
            visit(node, node + strides[axis], faces);
            visit(node + strides[axis], node, faces);
        }
    }
}

double levels_of(double ranks) {
    return std::ceil(std::log2(ranks));
}

}  // namespace

const Network& Networks::own() {
    return own_ ? *own_ : own_.emplace(machine_);
}

const Network* Networks::roundabout() {
    const Fabric& fabric = machine_.fabric;
    const bool dragonfly = fabric.topology == Topology::dragonfly || fabric.topology == Topology::dragonfly_plus;
    if (!dragonfly || fabric.routing != Routing::adaptive || fabric.cells.size() < 3) return nullptr;
    if (!roundabout_) {
        rerouted_.emplace(machine_).fabric.routing = Routing::valiant;
        roundabout_.emplace(*rerouted_);
    }
    return &*roundabout_;
}

double Wires::pace_on(const Network& network, const Sends& sends) const {
    Traffic traffic;
    if (sends) {
        const std::vector<Device> hosts = devices_of(network, team_.nodes());
        sends([&](std::int32_t from, std::int32_t to, double share) {
            traffic.flows.push_back({{hosts[from]}, {hosts[to]}, share * probe_bytes});
        });
    } else {
        traffic.exchange = {Pattern::all_to_all, team_.nodes(), probe_bytes};
    }
    return simulate_traffic(network, traffic).makespan_s / probe_bytes;
}

double Wires::pace(const std::string& name, const Sends& sends) {
    const NodeCount nodes = team_.nodes().size();
    if (nodes < 2) return 0;
    if (const auto known = paces_.find(name); known != paces_.end()) return known->second;
    std::vector<double> sent(nodes, sends ? 0 : nodes - 1);
    if (sends) sends([&](std::int32_t from, std::int32_t /*to*/, double share) { sent[from] += share; });
    const double most = std::ranges::max(sent);
    const Hardware& node = team_.type().hardware;
    const double adapters = node.nic.count * node.nic.ports * node.nic.port_gbit_s * 1e9 / 8;
    double seconds = 0;
    if (team_.machine().fabric.switches() > 0) {
        seconds = pace_on(networks_.own(), sends);
        const bool crowded = seconds * adapters > 1.001 * most && cells_spanned(team_.machine(), team_.nodes()) > 1;
        if (const Network* other = crowded ? networks_.roundabout() : nullptr)
            seconds = std::min(seconds, pace_on(*other, sends));
    } else if (adapters > 0) {
        seconds = most / adapters;
    } else {
        throw Error(
            fmt::format("{} has no fabric; to take it for one switch, give --set node_types.{}.nic.port_gbit_s=NUMBER",
                        team_.machine().name, team_.type().name));
    }
    if (team_.on_gpus() && node.gpu.host_link_gb_s > 0)
        seconds = std::max(seconds, most / (team_.ranks_per_node() * node.gpu.host_link_gb_s * 1e9));
    return paces_[name] = seconds;
}

double Wires::latency() {
    const NodeSet& nodes = team_.nodes();
    if (nodes.size() < 2) return software_s;
    if (team_.machine().fabric.switches() == 0) return software_s + one_switch_s;
    if (!latency_) {
        const Network& network = networks_.own();
        const std::array ends{network.node(nodes.ranges().front().first), network.node(nodes.ranges().back().end - 1)};
        latency_ = latency_of(network, Router(network, ends, false).path({ends[0]}, {ends[1]})).seconds();
    }
    return software_s + *latency_;
}

double Wires::rate_in_node(std::int32_t peers) const {
    // Through shared memory each byte is read and written.
    if (!team_.on_gpus()) return team_.memory_rate() * team_.efficiency(&Efficiencies::stream) / 2;
    const Gpu& gpu = team_.type().hardware.gpu;
    const double host_link = gpu.host_link_gb_s > 0 ? gpu.host_link_gb_s : usual_host_link_gb_s;
    return 1e9 * peer_efficiency * (gpu.peer_link_gb_s > 0 ? std::max(peers, 1) * gpu.peer_link_gb_s / 2 : host_link);
}

Transfer Wires::halo(double face_bytes) {
    if (team_.ranks() < 2) return {};
    const auto box = box_of(team_.ranks_per_node());
    std::int32_t peers = 0;
    for (const std::int32_t side : box) peers += std::min(side - 1, 2);
    const double across =
        pace("halo", [&](const ExchangeVisitor& visit) { visit_grid(team_.nodes().size(), box, visit); });
    const double bytes = face_bytes / team_.efficiency(&Efficiencies::halo);
    return {"halo", latency() + (team_.on_gpus() ? launch_s : 0), peers > 0 ? peers * bytes / rate_in_node(peers) : 0,
            bytes * across, true};
}

double Wires::to_next_node(double bytes) {
    const NodeCount nodes = team_.nodes().size();
    return bytes * pace("ring", [&](const ExchangeVisitor& visit) {
               for (std::int32_t node = 0; node < nodes; ++node) visit(node, (node + 1) % nodes, 1);
           });
}

double Wires::along_rows_and_columns(double row_bytes, double column_bytes) {
    const NodeCount nodes = team_.nodes().size();
    const auto side = static_cast<std::int32_t>(std::sqrt(nodes));
    const double all = row_bytes + column_bytes;
    return all * pace("square", [&](const ExchangeVisitor& visit) {
               for (std::int32_t node = 0; node < nodes; ++node) {
                   visit(node, (node + 1) % nodes, row_bytes / all);
                   visit(node, (node + side) % nodes, column_bytes / all);
               }
           });
}

Transfer Wires::allreduce(double bytes) {
    if (team_.ranks() < 2) return {};
    const std::int32_t peers = team_.ranks_per_node() - 1;
    const NodeCount count = team_.nodes().size();
    const double nodes = count;
    const Transfer within{"", 2 * levels_of(peers + 1) * software_s + (team_.on_gpus() ? launch_s : 0),
                          peers > 0 ? 2 * bytes * peers / (peers + 1) / rate_in_node(peers) : 0};
    const auto by = [&](std::string_view method, double steps, double fabric_s) {
        return Transfer{method, within.latency_s + steps * latency(), within.node_s, fabric_s};
    };
    if (count < 2) return by("within the node", 0, 0);
    const double tree =
        pace("tree", [&](const ExchangeVisitor& visit) { for_each_exchange(Pattern::tree, count, 1, visit); });
    return std::ranges::min({by("recursive doubling", levels_of(nodes), levels_of(nodes) * to_next_node(bytes)),
                             by("a tree", 2 * levels_of(nodes), tree * bytes),
                             by("a ring", 2 * (nodes - 1), 2 * (nodes - 1) / nodes * to_next_node(bytes))},
                            {}, &Transfer::seconds);
}

Transfer Wires::all_to_all(double bytes_per_pair) {
    if (team_.ranks() < 2) return {};
    const std::int32_t peers = team_.ranks_per_node() - 1;
    const double launch = team_.on_gpus() ? launch_s : 0;
    const Transfer direct{"pairs", launch + latency() + (team_.ranks() - 2) * message_gap_s,
                          peers > 0 ? peers * bytes_per_pair / rate_in_node(peers) : 0,
                          (peers + 1.0) * (peers + 1) * bytes_per_pair * pace("all", nullptr), true};
    // Bruck's sends half of all the data in each of its few rounds.
    const double rounds = levels_of(team_.ranks());
    const double sendings = std::max(rounds / 2, 1.0);
    const Transfer bundled{"Bruck's rounds", launch + rounds * latency(), direct.node_s * sendings,
                           direct.fabric_s * sendings, true};
    return std::ranges::min({direct, bundled}, {}, &Transfer::seconds);
}

}  // namespace gemello
