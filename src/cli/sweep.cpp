#include "study/sweep.h"

#include <algorithm>

#include "cli/subcommands.h"

namespace gemello {

void define_sweep(Command& command) {
    auto& options = command.state<SweepOptions>();
    auto& task = command.state<std::string>();
    auto& json = command.state<bool>();
    ReplayOptions& each = options.replay;
    command.option("trace", each.trace.path, "FILE", "As for replay. Without one, each seed generates a workload");
    command.required("--out", each.out, "DIR",
                     "Where the runs and the results go; a sweep goes on from those that are there");
    command.option("--policy", each.policy, "A,B", "The policies to try");
    command.option("--seeds", options.seeds, "N|A-B", "How many seeds, or which, to run each point with; by default 1");
    command.option("--jitter", each.jitter, "DURATION", "The most by which a seed puts off a trace's submissions; 60s");
    command.number("-j,--jobs", options.at_once, 1, 100'000, "How many runs at once; by default one for each CPU");
    command.choice("--on", options.on, {"local", "slurm"}, "With slurm, submit the runs as a job array, and wait");
    command.number("--tasks", options.most_tasks, 1, 100'000, "The most tasks in that array; by default MaxArraySize");
    command.option("--since", each.trace.since, "DATE|none", "As for replay");
    add_date_options(command, each.trace);
    add_contention_options(command);
    add_power_options(command);
    command.number("--days", options.workload.days, 1, 36'500, "Without a trace: as for generate");
    command.number("--load", options.workload.load, 0.01, 10, "Likewise");
    command.number("--users", options.workload.users, 1, 1'000'000, "Likewise");
    command.option("--task", task, "FILE", "Used by the array's tasks");
    command.flag("--json", json, "Print sweep.json");
    command.foreign_words(
        "--set KEY=A,B,C tries each value; a value that is a list goes in brackets: KEY=[a,b],[c].\n"
        "With --on slurm, sbatch's options follow --.",
        [&](const std::vector<std::string>& words) {
            const auto mark = std::ranges::find(words, "--");
            if (mark != words.end()) options.sbatch_options.assign(mark + 1, words.end());
            return std::vector(words.begin(), mark);
        });
    command.action([&] {
        if (!task.empty()) return run_sweep_task(task, each.out);
        each.machine = command.machine();
        return print_result(sweep(options), json);
    });
}

}  // namespace gemello
