#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace gemello {

/// A figure of `summary.json` by which runs are compared.
struct Metric {
    enum class Unit : std::uint8_t { seconds, share, count, factor, watts, megawatt_hours };

    const char* key;
    const char* title;
    Unit unit;
    int direction = -1;  ///< 1 if more is better; 0 if that cannot be said.

    [[nodiscard]] std::string text(double value) const;
    /// With its sign.
    [[nodiscard]] std::string change(double difference) const;
};

[[nodiscard]] std::span<const Metric> run_metrics();
/// That of the mean wait, by which any span of time can be shown.
[[nodiscard]] const Metric& wait_metric();

}  // namespace gemello
