#pragma once

#include <optional>
#include <span>

#include "advise/examiner.h"

namespace gemello {

/// What a job is billed if it runs to its time limit.
struct Cost {
    double per_hour = 0;                ///< Of one task of an array.
    std::int64_t jobs = 1;              ///< The tasks of an array.
    std::optional<double> core_hours;   ///< Of them all. Nothing without a time limit.
    std::optional<std::size_t> driver;  ///< The resource that weighs most; nothing if it is free.
    std::int64_t driver_amount = 0;
    std::string budget;  ///< The name of the one that it draws on, if any.
    std::optional<double> budget_hours;
    bool is_own_budget = false;  ///< Rather than the machine file's.
};

/// For components that all have a run. `own_budget` takes the place of the machine file's.
[[nodiscard]] Cost cost_of(const Machine& machine, std::span<const Trial> components,
                           std::optional<double> own_budget = {});

/// What one resource of a run weighs in its partition's bill.
[[nodiscard]] double weight_in_bill(const Machine& machine, const Run& run, std::size_t tres);

/// `1 core-hour`, `7.5 core-hours`.
[[nodiscard]] std::string hours_text(double core_hours);

/// `1,536`, `7.5`, `0.27`.
[[nodiscard]] std::string rounded(double number);

}  // namespace gemello
