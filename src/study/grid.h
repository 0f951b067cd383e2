#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gemello {

inline constexpr std::size_t max_sweep_runs = 100'000;

/// A key of the machine file and its values. With one value it is no more than a setting.
struct Axis {
    std::string key;
    std::vector<std::string> values;
};

// These throw `Error`.

/// Cuts at the commas that are outside brackets, braces and quotes.
[[nodiscard]] std::vector<std::string> split_values(std::string_view text);

/// One for each `KEY=A,B,C`, in their order.
[[nodiscard]] std::vector<Axis> read_axes(const std::vector<std::string>& assignments);

/// `5` is the first five; `3-7` and `1,4,9` name them.
[[nodiscard]] std::vector<std::int64_t> read_seeds(std::string_view text);

/// Every choice of one value from each axis. The last axis turns fastest.
[[nodiscard]] std::vector<std::vector<std::string>> grid_points(const std::vector<Axis>& axes);

}  // namespace gemello
