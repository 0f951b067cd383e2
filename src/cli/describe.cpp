#include "machine/describe.h"

#include <fmt/core.h>

#include "cli/subcommands.h"

namespace gemello {

void define_describe(Command& command) {
    auto& options = command.state<DescribeOptions>();
    command.flag("--json", options.json, "Print JSON");
    command.flag("--sources", options.sources, "List every key with its value and its source");
    command.flag("--toml", options.toml, "Print the machine file itself");
    command.option("--node", options.node, "NAME", "Show one node: its type, partitions, leaf switch and cell");
    command.flag("--strict", command.machine().strict, "Leave out what the site adds to plain Slurm");
    command.action([&] {
        fmt::print("{}", describe(command.machine(), options));
        return 0;
    });
}

}  // namespace gemello
