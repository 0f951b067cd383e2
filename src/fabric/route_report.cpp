#include <fmt/core.h>

#include <algorithm>

#include "base/json.h"
#include "base/si.h"
#include "base/table.h"
#include "base/text.h"
#include "fabric/latency.h"
#include "fabric/reports.h"
#include "fabric/router.h"

namespace gemello {
namespace {

/// One flow on an idle fabric.
struct LoneFlow {
    std::vector<LinkId> path;
    double rate = 0;
    std::int64_t links_used = 0;
};

LoneFlow lone_flow(const Network& network, Endpoint from, Endpoint to) {
    if (stays_in_host(from, to)) return {};
    Router router(network, std::array{from.host, to.host}, true);
    LinkLoads loads(network.links());
    router.send(std::array{Router::Sender{from}}, to, loads);
    LoneFlow flow{router.path(from, to), FlowSolver::endless};
    for (const Demand& demand : loads.take()) {
        flow.rate = std::min(flow.rate, network.rate(demand.resource) / demand.weight);
        flow.links_used += router.width(demand.resource);
    }
    return flow;
}

std::string hops_table(const Network& network, const PathLatency& latency) {
    const auto ns = [](double value) { return fmt::format("{:.6g}", value); };
    const LinkId first = latency.hops.front().link;
    std::vector<TableRow> rows{{"AT", "IN", "OUT", "NS", "THEN A CABLE OF", "NS", "SO FAR, NS"},
                               {network.name(network.tail(first)), "", "", ns(latency.sender_ns)}};
    double so_far = latency.sender_ns;
    for (const PathLatency::Hop& hop : latency.hops) {
        so_far += hop.cable_ns;
        rows.back()[2] = std::to_string(network.port(hop.link));
        rows.back().insert(rows.back().end(), {fmt::format("{} m, {} Gbit/s", hop.metres, network.gbit_s(hop.link)),
                                               ns(hop.cable_ns), ns(so_far)});
        so_far += hop.head_ns;
        rows.push_back(
            {network.name(network.head(hop.link)) + (hop.chips > 1 ? fmt::format(" ({} chips)", hop.chips) : ""),
             std::to_string(network.port(hop.link ^ 1)), "", ns(hop.head_ns)});
    }
    rows.back().insert(rows.back().end(), {"", "", ns(so_far)});
    return format_table(rows, "lrrrrrr", "  ");
}

}  // namespace

std::string distance_report(const Machine& machine, const std::string& a, const std::string& b, bool json) {
    const NodeIndex from = node_named(machine, a);
    const NodeIndex to = node_named(machine, b);
    const int steps = distance(machine, from, to);
    if (!json) return fmt::format("{}\n", steps);
    return json_text({{"source", machine.nodes[from]}, {"destination", machine.nodes[to]}, {"distance", steps}});
}

std::string route_report(const Network& network, const std::string& a, const std::string& b, bool json) {
    const Endpoint from = endpoint_named(network, a);
    const Endpoint to = endpoint_named(network, b);
    const LoneFlow flow = lone_flow(network, from, to);
    const PathLatency latency = latency_of(network, flow.path);
    const std::string assumed = assumed_latencies(network, flow.path);
    const std::string_view routing = routing_names[index(network.machine().fabric.routing)];
    const std::int64_t switches = std::max<std::int64_t>(0, std::ssize(flow.path) - 1);
    if (json) {
        auto hops = nlohmann::ordered_json::array();
        for (const PathLatency::Hop& hop : latency.hops) {
            hops.push_back({{"from", network.name(network.tail(hop.link))},
                            {"from_port", network.port(hop.link)},
                            {"to", network.name(network.head(hop.link))},
                            {"to_port", network.port(hop.link ^ 1)},
                            {"gbit_s", network.gbit_s(hop.link)},
                            {"cable_m", hop.metres},
                            {"cable_ns", hop.cable_ns},
                            {"to_ns", hop.head_ns}});
        }
        return json_text({{"source", endpoint_name(network, from)},
                          {"destination", endpoint_name(network, to)},
                          {"routing", routing},
                          {"switches", switches},
                          {"latency_s", latency.seconds()},
                          {"adapters_ns", latency.adapters_ns()},
                          {"switches_ns", latency.switches_ns()},
                          {"cables_ns", latency.cables_ns()},
                          {"bytes_per_s", flow.rate},
                          {"links_used", flow.links_used},
                          {"hops", hops},
                          {"note", assumed}});
    }
    if (flow.path.empty()) return fmt::format("{} to itself: no link is used.\n", network.name(from.host));
    return fmt::format(
        "{} to {}: {}, through {}\n{}Adapters take {:.6g} ns, switches {:.6g} and cables {:.6g}.\n"
        "With {} routing, a flow on the idle fabric gets {} and uses {}.\n{}",
        endpoint_name(network, from), endpoint_name(network, to), with_prefix(latency.seconds(), "s"),
        counted(switches, "switch", "es"), hops_table(network, latency), latency.adapters_ns(), latency.switches_ns(),
        latency.cables_ns(), routing, with_prefix(flow.rate, "B/s"), counted(flow.links_used, "link"),
        assumed.empty() ? "" : assumed + '\n');
}

}  // namespace gemello
