#include "cli/subcommands.h"
#include "live/session.h"

namespace gemello {

void define_status(Command& command) {
    auto& state = command.state<std::string>();
    auto& json = command.state<bool>();
    command.twin_folder(state);
    command.flag("--json", json, "Print JSON");
    command.action([&] { return show_status({command.machine(), state}, json); });
}

}  // namespace gemello
