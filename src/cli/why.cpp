#include "study/why.h"

#include "cli/subcommands.h"

namespace gemello {

void define_why(Command& command) {
    auto& run = command.state<std::string>();
    auto& job = command.state<std::string>();
    auto& trace = command.state<std::string>();
    auto& json = command.state<bool>();
    command.required("run", run, "DIR", "The folder of a replay");
    command.required("job", job, "ID", "A job's id in the trace");
    command.option("--trace", trace, "FILE", "The run's trace, if it has moved");
    command.flag("--json", json, "Print JSON");
    command.action([&] { return print_result(why(run, job, trace), json); });
}

}  // namespace gemello
