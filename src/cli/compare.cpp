#include "study/compare.h"

#include "cli/subcommands.h"

namespace gemello {

void define_compare(Command& command) {
    auto& options = command.state<CompareOptions>();
    command.rest("runs", options.runs, "The folders of two or more replays; the others are set against the first");
    command.option("--out", options.out, "DIR", "Where report.html and compare.json go");
    command.page(options.page, "that report alone");
    command.flag("--json", options.json, "Print JSON, with every account and user");
    command.action([&] { return run_compare(options); });
}

}  // namespace gemello
