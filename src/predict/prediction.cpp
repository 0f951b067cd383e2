#include "predict/prediction.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "fabric/node_choice.h"
#include "machine/document.h"
#include "predict/models.h"

namespace gemello {
namespace {

/// Further from a fitted point than this, the machine or the question is no longer the one that was fitted.
constexpr double calibration_tolerance = 0.005;

struct Model {
    std::string_view name;
    Prediction (*predict)(const Machine&, const PredictionQuery&);
    std::string_view options;
};

constexpr std::string_view of_a_team = "--nodes --gpus --node-type --cpu --bytes";

constexpr std::array<Model, 11> all_models{{
    {"hpl", predict_hpl, of_a_team},
    {"hpcg", predict_hpcg, of_a_team},
    {"lbm", predict_lbm, of_a_team},
    {"stream", predict_stream, of_a_team},
    {"peak", predict_peak, "--nodes --gpus --node-type --cpu --precision"},
    {"allreduce", predict_collective, of_a_team},
    {"alltoall", predict_collective, of_a_team},
    {"app", predict_application, "file --nodes --gpus --node-type --cpu --efficiency --runs"},
    {"training", predict_training,
     "--nodes --gpus --node-type --cpu --efficiency --runs --precision --parameters --tokens --batch --sequence "
     "--layers --tensor-parallel --pipeline-parallel"},
    {"ior", predict_ior,
     "--nodes --gpus --node-type --bytes --read --write --area --tasks-per-node --files --shared-file --stripe-count "
     "--stripe-size --beside"},
    {"pingpong", predict_pingpong, "--nodes --node-type --bytes --distance"},
}};

std::vector<std::string_view> given_options(const PredictionQuery& query) {
    std::vector<std::string_view> given;
    for (const auto& [name, is_given] : std::initializer_list<std::pair<std::string_view, bool>>{
             {"--nodes", !query.nodes.empty()},
             {"--gpus", query.gpus != 0},
             {"--node-type", !query.node_type.empty()},
             {"--bytes", !query.bytes.empty()},
             {"--distance", query.distance != 0},
             {"--read", query.read},
             {"--write", query.write},
             {"--area", !query.area.empty()},
             {"--tasks-per-node", query.tasks_per_node != 0},
             {"--files", query.files != 0},
             {"--shared-file", query.shared_file},
             {"--stripe-count", query.stripe_count != 0},
             {"--stripe-size", !query.stripe_size.empty()},
             {"--beside", !query.beside.empty()},
             {"--cpu", query.on_cpus},
             {"--precision", !query.precision.empty()},
             {"file", !query.file.empty()},
             {"--efficiency", query.efficiency != 0},
             {"--runs", query.runs != 0},
             {"--parameters", !query.parameters.empty()},
             {"--tokens", !query.tokens.empty()},
             {"--batch", !query.batch.empty()},
             {"--sequence", query.sequence != 0},
             {"--layers", query.layers != 0},
             {"--tensor-parallel", query.tensor_parallel != 0},
             {"--pipeline-parallel", query.pipeline_parallel != 0}}) {
        if (is_given) given.push_back(name);
    }
    return given;
}

}  // namespace

bool Prediction::is_calibrated() const {
    return measured && measured->fitted && std::abs(value - measured->value) <= calibration_tolerance * measured->value;
}

std::vector<std::string> model_names() {
    std::vector<std::string> names;
    names.reserve(all_models.size());
    for (const Model& model : all_models) names.emplace_back(model.name);
    return names;
}

Prediction predict(const Machine& machine, const PredictionQuery& query) {
    const auto* model = std::ranges::find(all_models, query.model, &Model::name);
    if (model == all_models.end()) throw Error(unknown("model", query.model, model_names()));
    for (const std::string_view option : given_options(query)) {
        if (std::ranges::count(split(model->options, ' '), option) == 0)
            throw Error(fmt::format("{} takes no {}", model->name, option));
    }
    Prediction prediction = model->predict(machine, query);
    const auto key = [&](const Measurement& point) {
        const std::string& type = point.node_type.empty() ? node_type_named(machine, "").name : point.node_type;
        return std::tie(point.model, point.nodes, point.gpus, point.bytes, point.distance, point.read, type,
                        point.on_cpus, point.precision, point.application, point.quantity);
    };
    for (const Measurement& known : machine.measurements) {
        if (key(known) == key(prediction.point)) prediction.measured = known;
    }
    return prediction;
}

}  // namespace gemello
