#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "base/si.h"
#include "base/table.h"
#include "base/text.h"
#include "fabric/flow_file.h"
#include "fabric/graph.h"
#include "fabric/node_choice.h"
#include "fabric/reports.h"

namespace gemello {
namespace {

constexpr double usual_message_bytes = 1 << 20;

/// Traffic on one choice of nodes.
struct Trial {
    Traffic traffic;
    NodeSet nodes;
    TrafficResult result;
    double alone_s = 0;  ///< Without the neighbours.

    [[nodiscard]] double slowdown() const { return alone_s > 0 ? result.makespan_s / alone_s : 1; }
};

Pattern pattern_named(std::string_view name) {
    return static_cast<Pattern>(std::ranges::find(pattern_names, name) - pattern_names.begin());
}

void check_options(const TrafficOptions& options) {
    const bool of_pattern =
        !options.pattern.empty() || !options.nodes.empty() || !options.bytes.empty() || !options.cells.empty();
    if (options.flows.empty() && options.pattern.empty()) throw Error("give --flows FILE.csv, or --pattern NAME");
    if (!options.flows.empty() && of_pattern)
        throw Error(
            "--flows has its own nodes and sizes, so it takes no --pattern, --nodes, --job, --bytes or --cells");
    if (options.flows.empty() && !options.out.empty()) throw Error("--out writes the finish of each flow of --flows");
    if (!options.cells.empty() && options.nodes.empty()) throw Error("--cells needs --nodes, for how many there are");
}

std::vector<Trial> plan_trials(const Network& network, const TrafficOptions& options, const NodeType& usual_type) {
    const Machine& machine = network.machine();
    if (!options.flows.empty()) {
        std::vector<Trial> one(1, {{read_flows(network, options.flows)}});
        for (const Flow& flow : one.front().traffic.flows) {
            for (const Device host : {flow.from.host, flow.to.host}) {
                if (host < network.server(0))
                    one.front().nodes.add({host - network.node(0), host - network.node(0) + 1});
            }
        }
        return one;
    }
    const NodeSet named =
        options.nodes.empty() ? NodeSet(usual_type.nodes) : choose_nodes(machine, options.nodes, usual_type);
    std::vector<Trial> trials;
    for (const std::string& text : options.cells) {
        const auto cells = parse_number(trim(text));
        if (!cells) throw Error(fmt::format("--cells: \"{:.100}\" is not a number of cells", legible(text)));
        trials.push_back(
            {.nodes = spread_over_cells(machine, machine.type_of(named.ranges().front().first), named.size(), *cells)});
    }
    if (trials.empty()) trials.push_back({.nodes = named});
    const double bytes = options.bytes.empty() ? usual_message_bytes : bytes_option("--bytes", options.bytes);
    for (Trial& trial : trials)
        trial.traffic.exchange = {pattern_named(options.pattern), trial.nodes, bytes,
                                  static_cast<std::uint64_t>(options.seed)};
    return trials;
}

void run_trial(const Network& network, const TrafficOptions& options, const NodeType& usual_type, Trial& trial) {
    trial.result = simulate_traffic(network, trial.traffic, options.hottest);
    trial.alone_s = trial.result.makespan_s;
    if (options.neighbours.empty()) return;
    NodeSet taken = trial.nodes;
    for (const std::string& text : options.neighbours) {
        const NodeSet nodes = choose_nodes(network.machine(), text, usual_type, taken);
        taken.add_all(nodes);
        trial.traffic.neighbours.push_back(
            {pattern_named(options.neighbour_pattern), nodes, 0, static_cast<std::uint64_t>(options.seed)});
    }
    trial.result = simulate_traffic(network, trial.traffic, options.hottest);
}

nlohmann::ordered_json trial_json(const Network& network, const Trial& trial) {
    const Machine& machine = network.machine();
    const TrafficResult& result = trial.result;
    nlohmann::ordered_json json{{"makespan_s", result.makespan_s},
                                {"alone_s", trial.alone_s},
                                {"slowdown", trial.slowdown()},
                                {"routing", routing_names[index(machine.fabric.routing)]},
                                {"pattern", nullptr},
                                {"nodes", trial.nodes.size()},
                                {"nodelist", machine.nodes.hostlist(trial.nodes)},
                                {"cells", cells_spanned(machine, trial.nodes)},
                                {"flow_count", result.flow_count},
                                {"bytes", result.bytes}};
    if (trial.traffic.exchange) json["pattern"] = pattern_names[index(trial.traffic.exchange->pattern)];
    auto& neighbours = json["neighbours"] = nlohmann::ordered_json::array();
    for (const Exchange& each : trial.traffic.neighbours)
        neighbours.push_back(
            {{"pattern", pattern_names[index(each.pattern)]}, {"nodelist", machine.nodes.hostlist(each.nodes)}});
    auto& hottest = json["hottest_links"] = nlohmann::ordered_json::array();
    for (const HotLink& hot : result.hottest) {
        hottest.push_back({{"from", network.name(network.tail(hot.link))},
                           {"from_port", network.port(hot.link)},
                           {"to", network.name(network.head(hot.link))},
                           {"to_port", network.port(hot.link ^ 1)},
                           {"gbit_s", network.gbit_s(hot.link)},
                           {"alike", hot.alike},
                           {"bytes", hot.bytes},
                           {"utilization", hot.busy_s / result.makespan_s}});
    }
    auto& flows = json["flows"] = nlohmann::ordered_json::array();
    for (std::size_t at = 0; at < trial.traffic.flows.size(); ++at) {
        const Flow& flow = trial.traffic.flows[at];
        flows.push_back({{"source", endpoint_name(network, flow.from)},
                         {"destination", endpoint_name(network, flow.to)},
                         {"bytes", flow.bytes},
                         {"start_s", flow.start_s},
                         {"finish_s", result.finishes_s[at]}});
    }
    return json;
}

void add_heat(const Network& network, std::span<const Trial> trials, JsonObject& page) {
    const FabricGraph graph(network);
    nlohmann::ordered_json shown;
    for (const Trial& trial : trials) {
        std::vector<double> busy = trial.result.link_bytes;
        for (LinkId link = 0; link < network.links(); ++link) {
            if (busy[link] > 0)
                busy[link] = std::ceil(1e4 * busy[link] / network.rate(link) / trial.result.makespan_s) / 1e4;
        }
        auto& json = shown.emplace_back(trial_json(network, trial));
        json.erase("flows");
        json["heat"] = {{"edges", graph.of_edges(busy)}, {"hosts", graph.of_switches(busy, true)}};
    }
    page.add("machine", network.machine().name).add("fabric", graph.json()).add("trials", shown);
}

std::string hottest_table(const Network& network, const TrafficResult& result) {
    if (result.hottest.empty()) return "";
    std::vector<TableRow> rows{{"HOTTEST LINKS", "TO", "KIND", "ALIKE", "EACH CARRIES", "BUSY"}};
    for (const HotLink& hot : result.hottest) {
        const auto end = [&](LinkId link) {
            return fmt::format("{}:{}", network.name(network.tail(link)), network.port(link));
        };
        const char* kind = network.leaves_cell(hot.link)      ? "out of a cell"
                           : network.joins_switches(hot.link) ? "within a cell"
                                                              : "a host's";
        rows.push_back({end(hot.link), end(hot.link ^ 1), kind, with_commas(hot.alike), with_prefix(hot.bytes, "B"),
                        fmt::format("{:.1f}%", 100 * hot.busy_s / result.makespan_s)});
    }
    return '\n' + format_table(rows, "lllrrr", "  ");
}

std::string trial_text(const Network& network, const Trial& trial) {
    const Machine& machine = network.machine();
    const TrafficResult& result = trial.result;
    const std::optional<Exchange>& exchange = trial.traffic.exchange;
    const std::string what =
        exchange ? fmt::format("{} of {}", pattern_names[index(exchange->pattern)], with_prefix(exchange->bytes, "B"))
                 : "flows";
    std::vector<TableRow> rows{
        {"time", with_prefix(result.makespan_s, "s")},
        {"moved", fmt::format("{} in {}", with_prefix(result.bytes, "B"), counted(result.flow_count, "flow"))}};
    if (result.makespan_s > 0)
        rows.back().back() += fmt::format(", at {}", with_prefix(result.bytes / result.makespan_s, "B/s"));
    for (const Exchange& each : trial.traffic.neighbours)
        rows.push_back({"beside", fmt::format("{} on {:.200}", pattern_names[index(each.pattern)],
                                              machine.nodes.hostlist(each.nodes))});
    if (!trial.traffic.neighbours.empty())
        rows.push_back({"alone", fmt::format("{}, so the neighbours cost {:.1f}%", with_prefix(trial.alone_s, "s"),
                                             std::max(0.0, 100 * (trial.slowdown() - 1)))});
    return fmt::format("{} among {} in {}, with {} routing\n{}{}", what, counted(trial.nodes.size(), "node"),
                       counted(cells_spanned(machine, trial.nodes), "cell"),
                       routing_names[index(machine.fabric.routing)], format_table(rows, "", "  "),
                       hottest_table(network, result));
}

std::string comparison_text(const Machine& machine, std::span<const Trial> trials) {
    std::vector<TableRow> rows{{"CELLS", "TIME", "AGAINST THE FIRST"}};
    for (const Trial& trial : trials) {
        const double first_s = trials.front().result.makespan_s;
        rows.push_back({with_commas(cells_spanned(machine, trial.nodes)), with_prefix(trial.result.makespan_s, "s"),
                        fmt::format("× {:.3f}", first_s > 0 ? trial.result.makespan_s / first_s : 1)});
    }
    return format_table(rows, "rrr");
}

}  // namespace

std::string traffic_report(const Network& network, const TrafficOptions& options, bool json, JsonObject* page) {
    check_options(options);
    const NodeType& usual_type = node_type_named(network.machine(), options.node_type);
    std::vector<Trial> trials = plan_trials(network, options, usual_type);
    for (Trial& trial : trials) run_trial(network, options, usual_type, trial);
    if (!options.out.empty())
        write_flows(network, trials.front().traffic.flows, trials.front().result.finishes_s, options.out);
    if (page != nullptr) add_heat(network, trials, *page);
    if (json) {
        nlohmann::ordered_json first = trial_json(network, trials.front());
        for (const Trial& trial : std::span(trials).first(options.cells.size()))
            first["placements"].push_back(trial_json(network, trial));
        return json_text(first);
    }
    std::vector<std::string> parts;
    parts.reserve(trials.size() + 1);
    for (const Trial& trial : trials) parts.push_back(trial_text(network, trial));
    if (trials.size() > 1) parts.push_back(comparison_text(network.machine(), trials));
    return join(parts, "\n");
}

}  // namespace gemello
