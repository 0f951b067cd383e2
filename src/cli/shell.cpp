#include "cli/subcommands.h"
#include "live/session.h"

namespace gemello {

void define_shell(Command& command) {
    constexpr std::int64_t most_processes = 1'000'000;
    auto& state = command.state<std::string>();
    auto& options = command.state<ShellOptions>();
    command.flag("--ephemeral", options.ephemeral, "Use a new twin, and leave no process or file of it behind");
    command.option("--state", state, "DIR", "The twin's folder; by default $XDG_STATE_HOME/gemello/MACHINE");
    command.flag("--strict", command.machine().strict, "Plain Slurm: refuse unknown accounts, and apply no site rule");
    command.flag("--on-host", options.on_host,
                 "Keep this host's name and sudo; the site's folders are then in the twin's");
    command.number("--max-jobs", options.max_jobs, 1, most_processes, "How many jobs may run at once; by default 64");
    command.number("--max-tasks", options.max_tasks, 1, most_processes,
                   "How many tasks a step may have; by default 512");
    command.number("--speed", options.speed, 0.001, 86400, "How many times as fast as the wall the twin's clock runs");
    command.option("--as", options.user, "USER", "Play another user of the twin; root is its administrator");
    command.option("--load", options.trace, "TRACE", "Keep the machine busy with the jobs of a trace, from now on");
    command.rest("COMMAND", options.command, "After --, what to run in place of a shell");
    command.action([&] { return run_shell({command.machine(), state}, options); });
}

}  // namespace gemello
