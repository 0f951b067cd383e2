#include <fmt/core.h>

#include "cli/subcommands.h"
#include "machine/describe.h"

namespace gemello {

void define_machines(Command& command) {
    auto& json = command.state<bool>();
    command.flag("--json", json, "Print JSON");
    command.action([&] {
        fmt::print("{}", list_machines(command.machine(), json));
        return 0;
    });
}

}  // namespace gemello
