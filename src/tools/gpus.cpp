#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <thread>

#include "base/table.h"
#include "base/text.h"
#include "live/clock.h"
#include "live/environment.h"
#include "placement/cpu_list.h"
#include "tools/gpu_report.h"
#include "tools/tools.h"

namespace gemello {
namespace {

/// The statuses of NVIDIA's manual.
constexpr int bad_argument = 2;
constexpr int nothing_found = 6;

constexpr OptionSyntax gpu_options[] = {
    {"list-gpus", 'L', "", "a line for each GPU"},
    {"query-gpu", 0, "FIELDS", "these fields of each GPU"},
    {"query-compute-apps", 0, "FIELDS", "only the heading, for nothing runs on the twin's GPUs"},
    {"format", 0, "csv[,noheader][,nounits]", "how a query is printed"},
    {"id", 'i', "LIST", "only these GPUs, by index or UUID"},
    {"filename", 'f', "FILE", "print to this file"},
    {"loop", 'l', "SECONDS", "print again and again"},
    {"loop-ms", 0, "MILLISECONDS", "the same"},
    {"help-query-gpu", 0, "", "list the fields"},
    {"help", 'h', "", "show this text"},
};

/// NVIDIA's spellings that `getopt_long` lacks.
std::vector<std::string> in_getopt_spelling(std::span<const std::string> given) {
    std::vector<std::string> words(given.begin(), given.end());
    if (words == std::vector<std::string>{"topo", "-m"} || words == std::vector<std::string>{"topo", "--matrix"})
        return {"topo"};
    for (std::size_t at = 0; at < words.size(); ++at) {
        const bool bare = at + 1 == words.size() || words[at + 1].starts_with('-');
        if (words[at] == "-lms") words[at] = bare ? "--loop-ms=100" : "--loop-ms";
        if (bare && (words[at] == "-l" || words[at] == "--loop")) words[at] = "--loop=5";
    }
    return words;
}

/// Those of the calling task, or else its job's on this node. As under Slurm's device cgroups, `CUDA_VISIBLE_DEVICES`
/// has no say.
NodeGpus own_gpus(ToolCall& call) {
    NodeGpus gpus{.node = variable("SLURMD_NODENAME")};
    const auto id = enclosing_job();
    const auto node = call.machine.nodes.find(gpus.node);
    if (!id || !node || variable("SLURM_GPUS_ON_NODE").empty()) return gpus;
    gpus.type = &call.machine.type_of(*node);
    for (const JobRecord& job : call.client.ask<Listing>(ListJobs{.ids = {*id}, .only_running = true}).jobs) {
        // An array's id also stands for its other tasks.
        if (job.task && job.id != *id) continue;
        for (const NodePart& part : node_parts(job)) {
            if (part.name == gpus.node) gpus.devices = device_numbers_of(part.gpu_devices);
        }
    }
    if (const std::string bound = variable("SLURM_STEP_GPUS"); !bound.empty()) gpus.keep(bound);
    return gpus;
}

using GpuChoices = std::map<std::string_view, std::string>;

std::string gpu_text(const NodeGpus& gpus, const GpuChoices& chosen, bool topology, bool again) {
    if (topology) return gpu_matrix(gpus);
    if (chosen.contains("list-gpus")) return gpu_list(gpus);
    const bool of_processes = chosen.contains("query-compute-apps");
    if (!of_processes && !chosen.contains("query-gpu")) return gpu_table(gpus, twin_time());
    const auto format = split(chosen.contains("format") ? std::string_view(chosen.at("format")) : "", ',');
    const auto has = [&](std::string_view word) {
        return std::ranges::any_of(format, [&](std::string_view part) { return trim(part) == word; });
    };
    if (!has("csv")) throw Error("a query needs --format=csv");
    const bool heading = !has("noheader") && !again;
    if (!of_processes) return gpu_query(gpus, {chosen.at("query-gpu"), heading, !has("nounits")}, twin_time());
    const auto fields = split(chosen.at("query-compute-apps"), ',');
    return heading ? join(std::vector<std::string>(fields.begin(), fields.end()), ", ") + '\n' : "";
}

std::chrono::milliseconds loop_period(const GpuChoices& chosen) {
    const bool fine = chosen.contains("loop-ms");
    if (!fine && !chosen.contains("loop")) return {};
    const auto count = parse_number<std::int32_t>(chosen.at(fine ? "loop-ms" : "loop"));
    if (!count || *count < 1) throw Error("the time between two reports is a whole number from 1");
    return fine ? std::chrono::milliseconds(*count) : Seconds(*count);
}

int report_gpus(ToolCall& call) {
    const ParsedWords parsed = call.parse(gpu_options);
    GpuChoices chosen;
    for (const OptionUse& use : parsed.options) chosen[gpu_options[use.option].name] = use.value;
    if (chosen.contains("help-query-gpu")) return fmt::print("{}", gpu_field_names()), 0;
    if (chosen.contains("help")) {
        fmt::print("usage: {0} [OPTION...] | {0} topo -m\n{1}\n{2}", call.name, gpu_disclaimer,
                   describe_options(gpu_options));
        return 0;
    }
    const bool topology = parsed.operands == std::vector<std::string>{"topo"};
    if (!parsed.operands.empty() && !topology)
        throw Error(fmt::format("the twin's has no '{}', for it runs no CUDA", parsed.operands.front()));
    NodeGpus gpus = own_gpus(call);
    if (chosen.contains("id")) gpus.keep(chosen.at("id"));
    if (gpus.devices.empty()) {
        fmt::print("No devices were found\n");
        fmt::print(stderr, "{} A job has those that it asks for, as with --gres=gpu:1.\n", gpu_disclaimer);
        return nothing_found;
    }
    const auto period = loop_period(chosen);
    std::string text = gpu_text(gpus, chosen, topology, false);
    // What programs read stays as they expect it.
    if (text.find(gpu_disclaimer) == std::string::npos) fmt::print(stderr, "{}\n", gpu_disclaimer);
    if (chosen.contains("filename") && std::freopen(chosen.at("filename").c_str(), "w", stdout) == nullptr)
        throw system_error("cannot write " + chosen.at("filename"));
    while (write_all(STDOUT_FILENO, text) && period.count() > 0) {
        std::this_thread::sleep_for(period);
        text = gpu_text(gpus, chosen, topology, true);
    }
    return 0;
}

}  // namespace

std::vector<std::string> gpu_tool_options(ToolCall& call) {
    const auto command = std::ranges::find(call.machine.commands, SiteCommand::Kind::gpus, &SiteCommand::kind);
    const NodeGpus gpus = own_gpus(call);
    if (command == call.machine.commands.end() || gpus.devices.empty()) return {};
    const std::string script = call.client.folder().job(*enclosing_job()) / fmt::format("gpus.{}", getpid());
    write_file(script,
               fmt::format("#!/bin/sh\ncase $* in\n'') printf %s {} ;;\n-L | --list-gpus) printf %s {} ;;\n"
                           "*) echo {} 'In a container its only option is -L.' >&2; exit {} ;;\nesac\n",
                           shell_word(gpu_table(gpus, twin_time())), shell_word(gpu_list(gpus)),
                           shell_word(gpu_disclaimer), bad_argument),
               0700);
    return {"--bind", fmt::format("{}:/usr/bin/{}", script, command->name)};
}

int show_gpus(ToolCall& call) {
    const std::vector<std::string> words = in_getopt_spelling(call.arguments);
    call.arguments = words;
    try {
        return report_gpus(call);
    } catch (const Error& error) {
        fmt::print(stderr, "{}: {}\n", call.name, error.what());
        return bad_argument;
    }
}

}  // namespace gemello
