#include "cli/subcommands.h"
#include "live/session.h"

namespace gemello {

void define_advance(Command& command) {
    auto& state = command.state<std::string>();
    auto& json = command.state<bool>();
    auto& hurry = command.state<bool>();
    auto& duration = command.state<std::string>();
    command.required("DURATION", duration, "", "How far, such as 90s, 2h or 1d12h");
    command.twin_folder(state);
    command.flag("--hurry", hurry, "Do not pause for jobs that have just started");
    command.flag("--json", json, "Print JSON");
    command.action([&] { return advance_twin({command.machine(), state}, duration, hurry, json); });
}

}  // namespace gemello
