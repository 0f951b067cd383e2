#include "site/import.h"

#include <fmt/core.h>

#include "cli/subcommands.h"

namespace gemello {
namespace {

struct ImportArguments {
    std::string path;
    std::string out;
    bool json = false;
};

}  // namespace

void define_import(Command& command) {
    auto& arguments = command.state<ImportArguments>();
    command.required("DIR", arguments.path, "",
                     "A folder with slurm.conf and its companions, or with what scontrol, sacctmgr and ibnetdiscover "
                     "print; or one file");
    command.required("--out", arguments.out, "FILE.toml", "The machine file to write, or - for stdout");
    command.flag("--json", arguments.json, "Print the report as JSON");
    command.action([&] {
        if (!command.machine().overrides.empty())
            throw Error("import writes the site as it is; give --set to the commands that use the file");
        fmt::print("{}", import_to_file(arguments.path, arguments.out, arguments.json));
        return 0;
    });
}

}  // namespace gemello
