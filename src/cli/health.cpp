#include "live/health.h"

#include "cli/subcommands.h"

namespace gemello {

void define_health(Command& command) {
    auto& state = command.state<std::string>();
    auto& options = command.state<HealthOptions>();
    command.option("--nodes", options.nodes, "NODES", "A host list; by default all that Slurm knows");
    command.option("--every", options.every, "DURATION", "Do it again and again, so long after each round");
    command.option("--timeout", options.timeout, "DURATION", "After which a check is killed, and has failed; 60s");
    command.twin_folder(state);
    command.flag("--json", options.json, "Print JSON");
    command.rest("COMMAND", options.command,
                 "After --, the check. It has its node in $SLURMD_NODENAME, and fails it by a status other than 0; "
                 "the last line that it printed is the reason");
    command.action([&] { return check_health({command.machine(), state}, options); });
}

}  // namespace gemello
