#include "study/anonymize.h"

#include "cli/subcommands.h"

namespace gemello {

void define_anonymize(Command& command) {
    auto& options = command.state<AnonymizeOptions>();
    auto& json = command.state<bool>();
    command.required("trace", options.trace.path, "FILE", "SWF, or the output of sacct --parsable2; compressed or not");
    command.required("--out", options.out, "FILE", "Where the trace without names goes");
    command.option("--machine-out", options.machine_out, "FILE.toml",
                   "Also write the machine, with the same pseudonyms");
    add_date_options(command, options.trace);
    command.flag("--json", json, "Print the summary as JSON");
    command.action([&] {
        options.machine = command.machine();
        return print_result(anonymize(options), json);
    });
}

}  // namespace gemello
