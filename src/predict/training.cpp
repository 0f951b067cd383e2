#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/si.h"
#include "base/text.h"
#include "predict/models.h"
#include "predict/scaling.h"

namespace gemello {
namespace {

/// `7e9`, `7B`, `1.4T`.
double parse_amount(std::string_view option, std::string_view text) {
    std::string lower = to_lower(trim(text));
    std::ranges::replace(lower, 'b', 'g');
    const double amount = parse_with_prefix(lower).value_or(0);
    if (amount >= 1 && amount <= 1e18) return amount;
    throw Error(fmt::format("{}: \"{:.60}\" is not a number such as 7e9, 350M, 7B or 1.4T", option, legible(text)));
}

std::string amount_text(double amount) {
    std::string text = with_prefix(amount, "");
    std::erase(text, ' ');
    std::ranges::replace(text, 'G', 'B');
    return text;
}

/// A dense decoder, trained with Adam in mixed precision, one sequence at a time on each replica.
struct Transformer {
    explicit Transformer(const PredictionQuery& query)
        : parameters(parse_amount("--parameters", query.parameters)),
          tokens(parse_amount("--tokens", query.tokens)),
          sequence(query.sequence > 0 ? static_cast<double>(query.sequence) : 4096),
          batch(query.batch.empty() ? 1024 * 4096 : parse_amount("--batch", query.batch)),
          // A layer has 12 h² parameters, and models are about 128 times as wide as they are deep.
          layers(query.layers > 0 ? static_cast<double>(query.layers)
                                  : std::max(1.0, std::round(std::cbrt(parameters / (12 * 128 * 128))))),
          width(std::sqrt(parameters / (12 * layers))),
          tensor(static_cast<std::int32_t>(std::max<std::int64_t>(query.tensor_parallel, 1))),
          pipeline(static_cast<double>(std::max<std::int64_t>(query.pipeline_parallel, 1))),
          precision(query.precision.empty() ? Precision::fp16 : precision_named(query.precision)) {
        if (pipeline > layers) throw Error(fmt::format("--pipeline-parallel is more than the {} layers", layers));
        if (batch < sequence) throw Error("--batch is in tokens, and must hold a sequence at least");
    }

    double parameters;
    double tokens;
    double sequence;
    double batch;
    double layers;
    double width;
    std::int32_t tensor;
    double pipeline;
    Precision precision;
};

/// What is done to save memory.
struct Thrift {
    bool shards_weights = false;  ///< Rather than only the optimiser's state.
    bool recomputes = false;
};

/// Of a rank.
double bytes_held(const Transformer& model, double replicas, Thrift thrift) {
    const double word = model.precision >= Precision::fp16 ? 2 : 4;
    const double per_parameter = thrift.shards_weights ? 16 / replicas : 2 * word + (16 - 2 * word) / replicas;
    // A pipeline's first stage keeps as many sequences as there are stages, so it saves none of these.
    const double activations =
        word * model.sequence * model.width * (thrift.recomputes ? model.layers + 17 : 17 * model.layers);
    return (model.parameters * per_parameter / model.pipeline + activations) / model.tensor;
}

Activity train(const Transformer& model, const Team& team, Wires& wires, double replicas, Thrift thrift) {
    const double word = model.precision >= Precision::fp16 ? 2 : 4;
    const double steps = model.tokens / model.batch;
    const double turns = model.batch / model.sequence / replicas;
    const double passes = thrift.recomputes ? 4 : 3;
    const double own_parameters = model.parameters / (model.tensor * model.pipeline);
    const double forward_flops = 2 * model.parameters + 4 * model.layers * model.width * model.sequence;
    Activity run;
    run.compute(team, {.flops = passes * forward_flops * model.tokens / team.ranks(),
                       .precision = model.precision,
                       .flop_efficiency = team.efficiency(&Efficiencies::training),
                       .bytes = steps * turns * passes * word *
                                (own_parameters +
                                 17 * model.sequence * model.width * model.layers / (model.tensor * model.pipeline)),
                       .byte_efficiency = team.efficiency(&Efficiencies::stream)});
    const double activation = word * model.sequence * model.width;
    const double per_node = team.ranks_per_node();
    const bool in_node = model.tensor <= per_node;
    if (model.tensor > 1) {
        const double sent = 2 * activation * (model.tensor - 1) / model.tensor;
        const double once = in_node ? sent / wires.rate_in_node(model.tensor - 1)
                                    : wires.to_next_node(sent) + model.tensor * wires.latency();
        run.wait("tensor parallelism", steps * turns * model.layers / model.pipeline * 2 * (passes - 1) * once);
    }
    run.wait("pipeline's bubble", run.seconds * (model.pipeline - 1) / turns);
    if (model.pipeline > 1) {
        const double once = team.nodes().size() > 1 ? wires.to_next_node(activation * per_node / model.tensor)
                                                    : activation / model.tensor / wires.rate_in_node(1);
        run.wait("between stages", steps * turns * 2 * once);
    }
    if (replicas > 1) {
        // A node has a ring for each part of the model that it holds. The backward pass hides one turn's worth.
        const double parts = std::min<double>(model.tensor, per_node);
        const double once = wires.allreduce(word * own_parameters * parts).seconds();
        const double turn_s = run.seconds / steps / turns;
        const double exposed = thrift.shards_weights ? turns * std::max(1.5 * once - turn_s, 0.15 * once)
                                                     : std::max(once - turn_s * 2 / 3, 0.1 * once);
        run.wait(thrift.shards_weights ? "gathering weights, summing gradients" : "summing gradients", steps * exposed);
    }
    return run;
}

std::optional<TeamRun> best_training(const Transformer& model, const Team& team, Networks& networks) {
    const double replicas = team.ranks() / (model.tensor * model.pipeline);
    if (replicas != std::floor(replicas) || replicas * model.sequence > model.batch) return std::nullopt;
    Wires wires(team, networks);
    std::optional<TeamRun> best;
    for (const Thrift thrift : {Thrift{false, false}, {true, false}, {false, true}, {true, true}}) {
        const double bytes = bytes_held(model, replicas, thrift);
        if (bytes > 0.9 * team.memory_bytes()) continue;
        TeamRun outcome = run_on(team, [&](const Team& ranks) { return train(model, ranks, wires, replicas, thrift); });
        const double seconds = outcome.activity.seconds;
        if (best && best->activity.seconds <= seconds) continue;
        outcome.notes.push_back(
            fmt::format("It has {} layers of width {:.0f}, in {}; {} sharded{}, and a rank holds {}.", model.layers,
                        model.width, counted(std::llround(replicas), "replica"),
                        thrift.shards_weights ? "the weights are" : "the optimiser's state is",
                        thrift.recomputes ? ", activations are recomputed" : "", with_prefix(bytes, "B")));
        outcome.parts.push_back({"tokens a rank", model.tokens / seconds / team.ranks(), "token/s"});
        outcome.parts.push_back(
            {"model flops, of the peak",
             100 * 6 * model.parameters * model.tokens / (seconds * team.ranks() * outcome.team.peak(model.precision)),
             "%"});
        best = std::move(outcome);
    }
    return best;
}

}  // namespace

Prediction predict_training(const Machine& machine, const PredictionQuery& query) {
    if (query.parameters.empty() || query.tokens.empty())
        throw Error("training needs --parameters and --tokens, such as --parameters 7B --tokens 1T");
    const Transformer model(query);
    Networks networks(machine);
    const auto group = static_cast<std::int64_t>(model.tensor * model.pipeline);
    const Team node(machine, {.node_type = query.node_type, .on_cpus = query.on_cpus}, 1, Team::Parts::for_jobs);
    // Powers of two alone would miss a group of, say, 12 ranks.
    std::vector<NodeCount> sizes;
    for (std::int64_t nodes = group / std::gcd<std::int64_t>(group, node.ranks_per_node());
         nodes <= node.type().nodes.size(); nodes *= 2) {
        if (std::popcount(static_cast<std::uint64_t>(nodes)) > 1) sizes.push_back(static_cast<NodeCount>(nodes));
    }
    Prediction prediction =
        scale(machine, query,
              {.name = fmt::format("training {} parameters on {} tokens", amount_text(model.parameters),
                                   amount_text(model.tokens)),
               .run = [&](const Team& team) { return best_training(model, team, networks); },
               .needs = fmt::format(
                   "needs {} of memory and room for activations, ranks in groups of {}, and no more groups than "
                   "the {:.0f} sequences of a --batch",
                   with_prefix(16 * model.parameters, "B"), group, std::floor(model.batch / model.sequence)),
               .known_sizes = sizes});
    prediction.point = {};
    return prediction;
}

}  // namespace gemello
