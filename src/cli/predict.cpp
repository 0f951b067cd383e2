#include <fmt/core.h>

#include "cli/subcommands.h"
#include "predict/prediction.h"

namespace gemello {

void define_predict(Command& command) {
    auto& query = command.state<PredictionQuery>();
    auto& json = command.state<bool>();
    command.required_choice("MODEL", query.model, model_names(),
                            "ior reads or writes files; pingpong sends one message");
    command.option("--nodes", query.nodes, "N|NODES", "How many nodes, or which; by default all of the type");
    command.number("--gpus", query.gpus, 1, 1'000'000'000, "The nodes that have so many GPUs");
    command.option("--node-type", query.node_type, "NAME", "By default the first type of compute nodes");
    command.option("--bytes", query.bytes, "SIZE", "Of the message, 0; or for each task of ior, 16G");
    command.number("--distance", query.distance, 1, 3, "For pingpong: on one leaf, in one cell, or across cells; 1");
    command.flag("--read", query.read, "For ior, like all that follow");
    command.flag("--write", query.write, "The default");
    command.option("--area,--file-system", query.area, "NAME",
                   "Such as WORK, scratch or scratch.disk; by default the fastest pool");
    command.number("--tasks-per-node", query.tasks_per_node, 1, 65'536, "8, or as many as it has cores");
    command.number("--files", query.files, 1, 1'000'000'000, "How many files each task's bytes are in; 1");
    command.flag("--shared-file", query.shared_file, "All tasks use one file");
    command.number("--stripe-count", query.stripe_count, -1, max_stripe_count,
                   "Of each file, or -1 for all targets; by default the file system's");
    command.option("--stripe-size", query.stripe_size, "SIZE", "Likewise");
    command.list("--beside", query.beside, "N,N", "Jobs of so many other nodes, which do the same all the while");
    command.flag("--json", json, "Print JSON");
    command.action([&] {
        const Machine machine = load_machine(command.machine());
        fmt::print("{}", prediction_report(machine, predict(machine, query), json));
        return 0;
    });
}

}  // namespace gemello
