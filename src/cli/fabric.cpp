#include <fmt/core.h>

#include <algorithm>

#include "cli/subcommands.h"
#include "fabric/reports.h"
#include "study/allocations.h"

namespace gemello {
namespace {

struct FabricArguments {
    std::string from;
    std::string to;
    std::string routing;
    std::vector<std::string> failed;
    TrafficOptions traffic;
    std::string job;
    std::string neighbour;
    std::vector<std::string> neighbour_jobs;
    std::string run;
    bool json = false;
    PageRequest page;

    [[nodiscard]] MachineChoice routed(MachineChoice choice) const {
        if (!routing.empty()) choice.overrides.push_back("fabric.routing=" + routing);
        return choice;
    }
};

int print_text(const std::string& text) {
    fmt::print("{}", text);
    return 0;
}

void add_fabric_options(Command& command, FabricArguments& arguments) {
    command.choice("--routing", arguments.routing, {routing_names.begin(), routing_names.end()},
                   "One shortest path, all of them, or those and a way through each other cell");
    command.list("--fail", arguments.failed, "PART",
                 "Leave out a SWITCH, the cable at NAME:PORT, or those of NAME/NAME");
    command.flag("--json", arguments.json, "Print JSON");
}

void add_ends(Command& command, FabricArguments& arguments, const std::string& help) {
    command.required("A", arguments.from, "", help);
    command.required("B", arguments.to, "", "Another");
}

void define_traffic(Command& command, FabricArguments& arguments) {
    TrafficOptions& options = arguments.traffic;
    const std::vector<std::string> patterns(pattern_names.begin(), pattern_names.end());
    command.option("--flows", options.flows, "FILE.csv", "With the columns source,destination,bytes[,start_s]");
    command.option("--out", options.out, "FILE.csv", "Write those flows with the finish of each");
    command.choice("--pattern", options.pattern, patterns, "In place of flows; ring and tree are allreduces");
    command.option("--bytes", options.bytes, "SIZE", "Of each message, or of an allreduce's vector; 1M");
    command.option("--nodes", options.nodes, "NODES", "A host list, a node type, or a number; by default a whole type");
    command.option("--node-type", options.node_type, "NAME",
                   "Of a number of nodes; by default the first that computes");
    command.option("--job", arguments.job, "ID", "Take the nodes of a job of the enclosing twin, or of --run");
    command.option("--run", arguments.run, "DIR", "A replay, for its jobs and its machine");
    command.list("--cells", options.cells, "N,N", "Compare as many nodes spread over so many cells");
    command.option("--neighbour,--neighbor", arguments.neighbour, "NODES", "Other nodes, which send all the while");
    command.list("--neighbour-job,--neighbor-job", arguments.neighbour_jobs, "ID,ID", "Jobs that do so");
    command.choice("--neighbour-pattern,--neighbor-pattern", options.neighbour_pattern, patterns,
                   "What they send; alltoall");
    command.number("--seed", options.seed, 0, 1'000'000'000, "Of a permutation");
    command.number("--hottest", options.hottest, 0, 1'000'000'000, "How many of the busiest links to show; 5");
    add_fabric_options(command, arguments);
    command.page(arguments.page, "the heat of the links");
    command.action([&] {
        if (!arguments.job.empty() && !options.nodes.empty()) throw Error("give either --job or --nodes");
        std::vector<std::string> jobs = arguments.neighbour_jobs;
        if (!arguments.job.empty()) jobs.push_back(arguments.job);
        JobNodes found = find_job_nodes(arguments.routed(command.machine()), arguments.run, jobs);
        if (!arguments.job.empty()) options.nodes = found.nodelists.back();
        options.neighbours.assign(found.nodelists.begin(), found.nodelists.begin() + arguments.neighbour_jobs.size());
        if (!arguments.neighbour.empty()) options.neighbours.push_back(arguments.neighbour);
        JsonObject heat;
        const std::string report = traffic_report(Network(found.machine, arguments.failed), options, arguments.json,
                                                  arguments.page.file ? &heat : nullptr);
        arguments.page.deliver(report, "traffic", [&] { return heat; });
        return 0;
    });
}

}  // namespace

void define_fabric(Command& command) {
    auto& arguments = command.state<FabricArguments>();

    Command& summary = command.subcommand("summary", "Switches, links, oversubscription, diameter and bisection");
    add_fabric_options(summary, arguments);
    summary.action([&] {
        const Machine machine = load_machine(arguments.routed(command.machine()));
        return print_text(fabric_summary(Network(machine, arguments.failed), arguments.json));
    });

    Command& distance = command.subcommand("distance", "0 for one node, 1 on one leaf, 2 in one cell, else 3");
    add_ends(distance, arguments, "A node");
    distance.flag("--json", arguments.json, "Print JSON");
    distance.action([&] {
        return print_text(
            distance_report(load_machine(command.machine()), arguments.from, arguments.to, arguments.json));
    });

    Command& route = command.subcommand("route", "A path from one node to another, hop by hop, with its latency");
    add_ends(route, arguments, "A node or a storage server, or NAME:PORT");
    add_fabric_options(route, arguments);
    route.action([&] {
        const Machine machine = load_machine(arguments.routed(command.machine()));
        return print_text(
            route_report(Network(machine, arguments.failed), arguments.from, arguments.to, arguments.json));
    });

    define_traffic(command.subcommand("traffic", "The time that flows or a pattern take, and the hottest links"),
                   arguments);
}

}  // namespace gemello
