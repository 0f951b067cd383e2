#pragma once

#include <optional>
#include <string>
#include <vector>

#include "machine/machine.h"

namespace gemello {

/// What is asked of a model, as the command line has it. An empty text or a 0 was not given.
struct PredictionQuery {
    std::string model;
    std::string nodes;
    std::int64_t gpus = 0;
    std::string node_type;
    std::string bytes;
    std::int64_t distance = 0;
    bool read = false;
    bool write = false;
    std::string area;
    std::int64_t tasks_per_node = 0;
    std::int64_t files = 0;
    bool shared_file = false;
    std::int64_t stripe_count = 0;
    std::string stripe_size;
    std::vector<std::string> beside;
};

struct Prediction {
    /// A figure that explains the value.
    struct Term {
        std::string name;
        double value = 0;
        std::string unit;
        bool limits = false;
    };

    std::string subject;  ///< What was predicted, for a person.
    double value = 0;
    std::string unit;
    std::vector<Term> terms;
    std::vector<std::string> notes;
    Measurement point;  ///< The arguments, as a measurement of the same thing would have them.
    std::optional<Measurement> measured;

    /// Whether this very point was fitted, and the machine still meets it.
    [[nodiscard]] bool is_calibrated() const;
};

[[nodiscard]] std::vector<std::string> model_names();

/// Throws `Error`, also for an option that the model has no use for.
[[nodiscard]] Prediction predict(const Machine& machine, const PredictionQuery& query);

[[nodiscard]] std::string prediction_report(const Machine& machine, const Prediction& prediction, bool json);

}  // namespace gemello
