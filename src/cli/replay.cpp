#include "replay/replay.h"

#include <fmt/core.h>

#include "cli/subcommands.h"

namespace gemello {

int print_result(const ReplayResult& result, bool json) {
    fmt::print("{}", json ? result.json : result.table);
    return 0;
}

void add_date_options(Command& command, TraceChoice& trace) {
    command.option("--time-format", trace.time_format, "FORMAT", "The trace's SLURM_TIME_FORMAT, if it is unusual");
    command.option("--dumped", trace.dumped, "DATE", "The day on which sacct ran, if its dates have no year");
}

void add_contention_options(Command& command) {
    const std::string on = "contention.enabled=true";
    command.override_flag("--contention", on, "Stretch each job by its placement and its neighbours");
    command.override_option("--communication,--comm-share", "contention.communication", on, "SHARE",
                            "Of a job's time, with contention; 0.2");
    command.override_option("--io,--io-share", "contention.io", on, "SHARE", "Likewise; 0.05");
    command.override_option("--pattern", "contention.pattern", on, "NAME",
                            "How a job's nodes talk: halo, ring, tree, alltoall or permutation");
}

void add_clock_options(Command& command) {
    command.override_option("--cpu-freq", "power.cpu_freq", "", "CLOCK",
                            "low, medium, highm1, high, kHz, or such as 1.8GHz");
    command.override_option("--gpu-freq", "power.gpu_freq", "", "CLOCK", "Likewise, but a bare number is MHz");
}

void add_power_options(Command& command) {
    add_clock_options(command);
    command.override_option("--prices", "power.prices", "", "FILE", "A CSV of prices and carbon intensity over time");
}

void define_replay(Command& command) {
    auto& options = command.state<ReplayOptions>();
    auto& json = command.state<bool>();
    command.required("trace", options.trace.path, "FILE", "SWF, or the output of sacct --parsable2; compressed or not");
    command.required("--out", options.out, "DIR", "Where report.html, jobs.csv, summary.json and the rest go");
    command.choice("--policy", options.policy, policy_names(),
                   "By default slurm, but easy for an SWF trace without -m");
    command.option("--since", options.trace.since, "DATE|none",
                   "As sacct's --starttime: jobs that ran then start on the machine. By default the trace tells");
    add_date_options(command, options.trace);
    command.number("--seed", options.seed, 1, 1'000'000'000, "Repeat this seed of a sweep; 1 changes nothing");
    command.option("--jitter", options.jitter, "DURATION", "The most by which a seed puts off a submission; 60s");
    add_contention_options(command);
    add_power_options(command);
    command.flag("--anonymize", options.anonymize, "Write no name of a user or account, and no path");
    command.flag("--no-report", options.no_report, "Leave out report.html and load.csv");
    command.flag("--json", json, "Print the summary as JSON");
    command.action([&] {
        options.machine = command.machine();
        return print_result(replay(options), json);
    });
}

}  // namespace gemello
