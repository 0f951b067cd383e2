#include "study/compare.h"

#include "cli/subcommands.h"

namespace gemello {

void define_compare(Command& command) {
    auto& runs = command.state<std::vector<std::string>>();
    auto& json = command.state<bool>();
    command.rest("runs", runs, "The folders of two or more replays; the others are set against the first");
    command.flag("--json", json, "Print JSON, with every account and user");
    command.action([&] { return print_result(compare_runs(runs), json); });
}

}  // namespace gemello
