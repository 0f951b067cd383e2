#include <fmt/core.h>

#include "cli/subcommands.h"
#include "placement/hwloc_export.h"
#include "site/slurm_export.h"

namespace gemello {
namespace {

struct ExportArguments {
    std::string format;
    std::string out;
    std::string node_type;
    bool json = false;
};

}  // namespace

void define_export(Command& command) {
    auto& arguments = command.state<ExportArguments>();
    command.required_choice("FORMAT", arguments.format, {"slurm", "hwloc"},
                            "slurm is a folder that real Slurm starts with; hwloc is a node as XML, for lstopo");
    command.required("--out", arguments.out, "PATH",
                     "For slurm a folder. For hwloc a file, - for stdout, or a folder for a file of each node type");
    command.option("--node-type,--node", arguments.node_type, "NAME",
                   "For hwloc: a node type, or a node; by default the first type of compute nodes");
    command.flag("--strict", command.machine().strict, "Leave out what the site adds to plain Slurm");
    command.flag("--json", arguments.json, "Print what was written as JSON");
    command.action([&] {
        const Machine machine = load_machine(command.machine());
        fmt::print("{}", arguments.format == "slurm"
                             ? export_slurm(machine, arguments.out, arguments.json)
                             : export_hwloc(machine, arguments.node_type, arguments.out, arguments.json));
        return 0;
    });
}

}  // namespace gemello
