#include "replay/replay.h"

#include <fmt/core.h>

#include "cli/subcommands.h"

namespace gemello {

void define_replay(Command& command) {
    auto& options = command.state<ReplayOptions>();
    auto& json = command.state<bool>();
    command.required("trace", options.trace, "FILE", "SWF, or the output of sacct --parsable2; compressed or not");
    command.required("--out", options.out, "DIR", "Where jobs.csv and summary.json go");
    command.choice("--policy", options.policy, policy_names(),
                   "By default slurm, but easy for an SWF trace without -m");
    command.flag("--json", json, "Print the summary as JSON");
    command.action([&] {
        options.machine = command.machine();
        const ReplayResult result = replay(options);
        fmt::print("{}", json ? result.json : result.table);
        return 0;
    });
}

}  // namespace gemello
