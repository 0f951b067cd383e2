#include "advise/commands.h"
#include "cli/outline.h"
#include "cli/subcommands.h"

namespace gemello {

void define_port(Command& command) {
    auto& options = command.state<PortOptions>();
    command.required("SCRIPT", options.script, "", "A job script; - is standard input");
    command.required("--from", options.from, std::string(machine_placeholder), "The machine that it was written for");
    command.option("--to", command.machine().name, std::string(machine_placeholder),
                   "The machine that it is to run on; the same as --machine");
    command.option("--account", options.account, "NAME", "Your account there");
    command.option("--out", options.out, "FILE", "Write the new script here, not to standard output");
    command.flag("--json", options.json, "Print JSON");
    command.action([&] { return run_port(command.machine(), options); });
}

}  // namespace gemello
