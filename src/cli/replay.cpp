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

void define_replay(Command& command) {
    auto& options = command.state<ReplayOptions>();
    auto& json = command.state<bool>();
    command.required("trace", options.trace.path, "FILE", "SWF, or the output of sacct --parsable2; compressed or not");
    command.required("--out", options.out, "DIR", "Where jobs.csv and summary.json go");
    command.choice("--policy", options.policy, policy_names(),
                   "By default slurm, but easy for an SWF trace without -m");
    command.option("--since", options.trace.since, "DATE|none",
                   "As sacct's --starttime: jobs that ran then start on the machine. By default the trace tells");
    add_date_options(command, options.trace);
    command.number("--seed", options.seed, 1, 1'000'000'000, "Repeat this seed of a sweep; 1 changes nothing");
    command.option("--jitter", options.jitter, "DURATION", "The most by which a seed puts off a submission; 60s");
    command.flag("--anonymize", options.anonymize, "Write no name of a user or account, and no path");
    command.flag("--json", json, "Print the summary as JSON");
    command.action([&] {
        options.machine = command.machine();
        return print_result(replay(options), json);
    });
}

}  // namespace gemello
