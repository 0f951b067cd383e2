#include "web/serve.h"

#include "cli/subcommands.h"

namespace gemello {

void define_serve(Command& command) {
    auto& state = command.state<std::string>();
    auto& options = command.state<ServeOptions>();
    command.twin_folder(state);
    command.number("--port", options.port, 0, 65'535, "On 127.0.0.1; by default any that is free");
    command.option("--token-file", options.token_file, "FILE",
                   "Take the token from it, or keep a new one there, as Prometheus needs");
    command.flag("--json", options.json, "Print the addresses as JSON");
    command.action([&] { return serve({command.machine(), state}, options); });
}

}  // namespace gemello
