#include "cli/subcommands.h"
#include "live/session.h"
#include "login/commands.h"

namespace gemello {

void define_stop(Command& command) {
    auto& state = command.state<std::string>();
    auto& json = command.state<bool>();
    command.twin_folder(state);
    command.flag("--json", json, "Print JSON");
    command.action([&] {
        close_login_node({command.machine(), state});
        return stop_twin({command.machine(), state}, json);
    });
}

}  // namespace gemello
