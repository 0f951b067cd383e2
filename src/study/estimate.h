#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace gemello {

/// The mean of a sample.
struct Estimate {
    double mean = 0;
    std::optional<double> margin;  ///< Half the width of its 95% confidence interval. One value gives none.
};

/// By Student's t. The sample must not be empty.
[[nodiscard]] Estimate estimate_mean(std::span<const double> sample);

/// The t that 95% of Student's distribution lies within, on either side of 0.
[[nodiscard]] double student_95(std::int64_t degrees);

}  // namespace gemello
