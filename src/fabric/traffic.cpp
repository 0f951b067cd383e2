#include "fabric/traffic.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "base/scramble.h"
#include "fabric/latency.h"
#include "fabric/patterns.h"

namespace gemello {
namespace {

std::vector<Device> hosts_of(const Network& network, const Traffic& traffic) {
    NodeSet nodes = traffic.exchange ? traffic.exchange->nodes : NodeSet();
    for (const Exchange& neighbour : traffic.neighbours) nodes.add_all(neighbour.nodes);
    std::vector<Device> hosts = devices_of(network, nodes);
    for (const Flow& flow : traffic.flows) hosts.insert(hosts.end(), {flow.from.host, flow.to.host});
    return hosts;
}

bool names_ports(const Traffic& traffic) {
    const auto is_permutation = [](const Exchange& each) { return each.pattern == Pattern::permutation; };
    return (traffic.exchange && is_permutation(*traffic.exchange)) ||
           std::ranges::any_of(traffic.neighbours, is_permutation) ||
           std::ranges::any_of(traffic.flows, [](const Flow& flow) { return flow.from.port + flow.to.port > 0; });
}

class TrafficRun {
public:
    TrafficRun(const Network& network, const Traffic& traffic)
        : network_(network),
          router_(network, hosts_of(network, traffic), names_ports(traffic)),
          solver_(network.rates()),
          loads_(network.links()),
          carried_(network.links()) {
        for (const Flow& flow : traffic.flows) add(flow);
        if (traffic.exchange) add(*traffic.exchange, traffic.exchange->bytes);
        for (const Exchange& neighbour : traffic.neighbours) add(neighbour, FlowSolver::endless);
        const std::vector<double> sent = solver_.solve();
        for (std::size_t at = 0; at < latencies_.size(); ++at) {
            result_.makespan_s = std::max(result_.makespan_s, sent[at] + latencies_[at]);
            if (at < traffic.flows.size()) result_.finishes_s.push_back(sent[at] + latencies_[at]);
        }
        result_.makespan_s += waits_s_;
    }

    [[nodiscard]] TrafficResult result(std::size_t hottest) && {
        std::vector<HotLink>& links = result_.hottest;
        for (LinkId link = 0; link < network_.links(); ++link) {
            if (carried_[link] > 0)
                links.push_back({link, router_.width(link), carried_[link], carried_[link] / network_.rate(link)});
        }
        // Sums that differ only by their rounding keep the order of the links.
        std::ranges::stable_sort(links, std::greater(),
                                 [](const HotLink& link) { return static_cast<float>(link.busy_s); });
        links.resize(std::min(hottest, links.size()));
        result_.link_bytes = router_.on_every_link(carried_);
        return std::move(result_);
    }

private:
    struct Course {
        FlowSolver::LaneId lane{};
        double latency_s = 0;
        std::vector<Demand> demands;
    };

    using Pair = std::pair<Endpoint, Endpoint>;
    struct PairHash {
        std::size_t operator()(const Pair& pair) const {
            return scramble(scramble(pair.first.host, pair.first.port) + pair.second.port, pair.second.host);
        }
    };

    Course course_of(double latency_s, std::vector<Demand> demands) {
        return {solver_.add_lane(demands), latency_s, std::move(demands)};
    }

    double latency_s(Endpoint from, Endpoint to) { return latency_of(network_, router_.path(from, to)).seconds(); }

    /// The flows that are timed come before the endless ones.
    void add(const Course& course, double bytes, double start_s) {
        solver_.add_flow(course.lane, bytes, start_s);
        if (bytes == FlowSolver::endless) return;
        latencies_.push_back(course.latency_s);
        for (const Demand& demand : course.demands) carried_[demand.resource] += demand.weight * bytes;
    }

    void count_flows(std::int64_t flows, double bytes) {
        if (bytes == FlowSolver::endless) return;
        result_.flow_count += flows;
        result_.bytes += bytes * static_cast<double>(flows);
    }

    void add(const Flow& flow) {
        const auto [known, is_new] = courses_.try_emplace(Pair(flow.from, flow.to));
        if (is_new) {
            const bool stays = stays_in_host(flow.from, flow.to);
            if (!stays) router_.send(std::array{Router::Sender{flow.from}}, flow.to, loads_);
            known->second = course_of(stays ? 0 : latency_s(flow.from, flow.to), loads_.take());
        }
        add(known->second, flow.bytes, flow.start_s);
        count_flows(1, flow.bytes);
    }

    void add(const Exchange& exchange, double bytes) {
        const std::vector<Device> hosts = devices_of(network_, exchange.nodes);
        if (hosts.size() < 2) return;
        if (exchange.pattern == Pattern::all_to_all) return add_all_to_all(hosts, bytes);
        std::vector<Endpoint> ranks;
        for (const Device host : hosts) {
            const bool by_port = exchange.pattern == Pattern::permutation && !network_.links_from(host).empty();
            if (!by_port) ranks.push_back({host});
            for (const LinkId link : network_.links_from(host).first(by_port ? network_.links_from(host).size() : 0))
                ranks.push_back({host, network_.port(link)});
        }
        const std::size_t first = latencies_.size();
        const auto count = static_cast<std::int32_t>(ranks.size());
        for_each_exchange(exchange.pattern, count, exchange.seed,
                          [&](std::int32_t from, std::int32_t to, double share) {
                              add({ranks[from], ranks[to], bytes * share});
                          });
        const auto later_steps = static_cast<double>(steps_of(exchange.pattern, count) - 1);
        for (std::size_t at = first; at < latencies_.size(); ++at)
            waits_s_ += later_steps * latencies_[at] / static_cast<double>(latencies_.size() - first);
    }

    /// Against other flows, all that one node sends counts as one.
    void add_all_to_all(std::span<const Device> hosts, double bytes) {
        router_.send_all_to_all(hosts, loads_);
        double longest_s = 0;
        for (const Device host : hosts.subspan(1)) longest_s = std::max(longest_s, latency_s({host}, {hosts.front()}));
        const auto partners = static_cast<double>(hosts.size() - 1);
        std::vector<Demand> demands = loads_.take();
        for (Demand& demand : demands) demand.weight /= partners;
        add(course_of(longest_s, std::move(demands)), bytes * partners, 0);
        count_flows(std::ssize(hosts) * (std::ssize(hosts) - 1), bytes);
    }

    const Network& network_;
    Router router_;
    FlowSolver solver_;
    LinkLoads loads_;
    absl::flat_hash_map<Pair, Course, PairHash> courses_;
    std::vector<double> carried_;
    std::vector<double> latencies_;  ///< Of each flow that is timed.
    double waits_s_ = 0;             ///< For the messages that must follow one another.
    TrafficResult result_;
};

}  // namespace

std::vector<Device> devices_of(const Network& network, const NodeSet& nodes) {
    std::vector<Device> devices;
    devices.reserve(nodes.size());
    for (const NodeRange range : nodes.ranges()) {
        for (NodeIndex node = range.first; node < range.end; ++node) devices.push_back(network.node(node));
    }
    return devices;
}

TrafficResult simulate_traffic(const Network& network, const Traffic& traffic, std::size_t hottest) {
    return TrafficRun(network, traffic).result(hottest);
}

}  // namespace gemello
