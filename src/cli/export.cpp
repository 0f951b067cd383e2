#include <fmt/core.h>

#include "cli/subcommands.h"
#include "placement/hwloc_export.h"
#include "site/fabric_export.h"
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
    command.required_choice("FORMAT", arguments.format, {"slurm", "hwloc", "ibnetdiscover", "simgrid"},
                            "slurm is a folder that real Slurm starts with; hwloc is a node as XML, for lstopo; "
                            "ibnetdiscover is the fabric for ibsim, and simgrid for SimGrid");
    command.required("--out", arguments.out, "PATH",
                     "For slurm a folder, else a file, or - for stdout. For hwloc also a folder, for each node type");
    command.option("--node-type,--node", arguments.node_type, "NAME",
                   "For hwloc: a node type, or a node; by default the first type of compute nodes");
    command.flag("--strict", command.machine().strict, "Leave out what the site adds to plain Slurm");
    command.flag("--json", arguments.json, "Print what was written as JSON");
    command.action([&] {
        const Machine machine = load_machine(command.machine());
        const auto& [format, out, node_type, json] = arguments;
        fmt::print("{}", format == "slurm"     ? export_slurm(machine, out, json)
                         : format == "hwloc"   ? export_hwloc(machine, node_type, out, json)
                         : format == "simgrid" ? export_fabric(simgrid_file(machine), out, json)
                                               : export_fabric(ibnetdiscover_file(machine), out, json));
        return 0;
    });
}

}  // namespace gemello
