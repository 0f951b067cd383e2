#include "cli/subcommands.h"
#include "predict/curve.h"

namespace gemello {

void define_predict(Command& command) {
    auto& query = command.state<PredictionQuery>();
    auto& json = command.state<bool>();
    auto& page = command.state<PageRequest>();
    command.required_choice("MODEL", query.model, model_names(),
                            "A benchmark, your own app, or a transformer's training");
    command.option("FILE", query.file, "", "For app: a TOML profile, a CSV of timed runs, or an example such as milc");
    command.option("--nodes", query.nodes, "N|NODES",
                   "How many nodes, or which; by default all of the type, but 1 for stream. For app and training, a "
                   "list of sizes");
    command.number("--gpus", query.gpus, 1, 1'000'000'000, "So many GPUs, on as few nodes as hold them");
    command.option("--node-type", query.node_type, "NAME", "By default the first type of compute nodes");
    command.flag("--cpu", query.on_cpus, "Run on the CPUs of nodes that have GPUs");
    command.option("--bytes", query.bytes, "SIZE",
                   "Of a message; of the problem on each node; or for each task of ior");
    add_clock_options(command);
    command.option("--precision", query.precision, "NAME",
                   "For peak and training: fp64, fp32, tf32, fp16, bf16 and so on");
    command.number("--efficiency", query.efficiency, 0.01, 1,
                   "For app and training: the least that a size must keep; 0.7");
    command.number("--runs", query.runs, 1, 1'000'000'000, "Likewise: how many the budget is for; 1");
    command.option("--parameters", query.parameters, "N", "For training, like the next six: such as 7B");
    command.option("--tokens", query.tokens, "N", "Such as 1.4T");
    command.option("--batch", query.batch, "N", "The tokens of a step; 1,024 sequences of 4,096");
    command.number("--sequence", query.sequence, 1, 100'000'000, "The tokens of a sequence; 4096");
    command.number("--layers", query.layers, 1, 100'000, "By default as is usual for the size");
    command.number("--tensor-parallel", query.tensor_parallel, 1, 10'000, "The ranks that share a layer; 1");
    command.number("--pipeline-parallel", query.pipeline_parallel, 1, 10'000,
                   "The stages; 1. The ranks that are left make replicas");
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
    command.page(page, "scaling curves");
    command.action([&] {
        const Machine machine = load_machine(command.machine());
        const Prediction prediction = predict(machine, query);
        page.deliver(prediction_report(machine, prediction, json), "prediction", [&] {
            return JsonObject()
                .add_json("prediction", prediction_report(machine, prediction, true))
                .add_json("curve", prediction_curve(machine, query, prediction));
        });
        return 0;
    });
}

}  // namespace gemello
