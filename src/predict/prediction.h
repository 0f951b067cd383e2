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
    bool on_cpus = false;
    std::string precision;
    std::string file;
    double efficiency = 0;
    std::int64_t runs = 0;
    std::string parameters;
    std::string tokens;
    std::string batch;
    std::int64_t sequence = 0;
    std::int64_t layers = 0;
    std::int64_t tensor_parallel = 0;
    std::int64_t pipeline_parallel = 0;
};

/// What a time limit and a budget are above the predicted time.
inline constexpr double time_margin = 1.2;

/// How to ask Slurm for a run.
struct Booking {
    std::string partition;
    std::string qos;
    Seconds time_limit{};
    std::int64_t jobs = 1;  ///< One after the other, if no limit is long enough.
    std::string options;    ///< Of `sbatch`.
};

struct ScalingTable {
    struct Row {
        NodeCount nodes = 0;
        std::int64_t gpus = 0;
        double seconds = 0;
        double efficiency = 1;  ///< Against the first row.
        double core_hours = 0;
        double joules = 0;
        std::optional<Booking> booking;
    };

    std::vector<Row> rows;
    double least_efficiency = 0;
    std::optional<std::size_t> chosen;  ///< None if the machine takes no such job.
    std::int64_t runs = 1;
    double budget = 0;  ///< In core-hours.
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
    double seconds = 0;  ///< Of the run that the subject names.
    double watts = 0;    ///< Of its nodes, without cooling.
    std::optional<ScalingTable> scaling;

    [[nodiscard]] double figure(Quantity quantity) const {
        return quantity == Quantity::value ? value : quantity == Quantity::watts ? watts : watts * seconds;
    }
    /// Whether this very point was fitted, and the machine still meets it.
    [[nodiscard]] bool is_calibrated() const;
};

[[nodiscard]] std::vector<std::string> model_names();

/// Throws `Error`, also for an option that the model has no use for.
[[nodiscard]] Prediction predict(const Machine& machine, const PredictionQuery& query);

[[nodiscard]] std::string prediction_report(const Machine& machine, const Prediction& prediction, bool json);

}  // namespace gemello
