#include "advise/commands.h"
#include "cli/subcommands.h"

namespace gemello {

void define_explain(Command& command) {
    auto& code = command.state<std::string>();
    auto& json = command.state<bool>();
    command.option("CODE", code, "", "The code of a finding; without one, all are listed");
    command.flag("--json", json, "Print JSON");
    command.action([&] { return run_explain(code, json); });
}

}  // namespace gemello
