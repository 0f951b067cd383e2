#include "predict/prediction.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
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

constexpr std::array<Model, 2> all_models{{
    {"ior", predict_ior,
     "--nodes --gpus --node-type --bytes --read --write --area --tasks-per-node --files --shared-file --stripe-count "
     "--stripe-size --beside"},
    {"pingpong", predict_pingpong, "--nodes --node-type --bytes --distance"},
}};

std::vector<std::string_view> given_options(const PredictionQuery& query) {
    std::vector<std::string_view> given;
    for (const auto& [name, is_given] :
         std::initializer_list<std::pair<std::string_view, bool>>{{"--nodes", !query.nodes.empty()},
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
                                                                  {"--beside", !query.beside.empty()}}) {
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
    const Measurement& asked = prediction.point;
    for (const Measurement& known : machine.measurements) {
        if (std::tie(known.model, known.nodes, known.bytes, known.distance, known.read) ==
            std::tie(asked.model, asked.nodes, asked.bytes, asked.distance, asked.read))
            prediction.measured = known;
    }
    return prediction;
}

}  // namespace gemello
