#pragma once

#include <span>
#include <string>
#include <vector>

#include "predict/prediction.h"

namespace gemello {

/// A published result beside the model's.
struct ValidatedPoint {
    std::string machine;
    Measurement published;
    std::string arguments;  ///< Of `predict`.
    double value = 0;
    std::string unit;

    [[nodiscard]] double error() const { return value / published.value - 1; }
};

/// All the machine's `[measurements]`. Throws `Error` for one that no model takes.
[[nodiscard]] std::vector<ValidatedPoint> validate(const Machine& machine);

enum class ValidationFormat : std::uint8_t { text, json, markdown };

[[nodiscard]] std::string validation_report(std::span<const ValidatedPoint> points, ValidationFormat format);

}  // namespace gemello
