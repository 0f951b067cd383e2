#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gemello {

/// A whole number with an optional `K`, `M`, `G` or `T` (and `B`), as `--mem` takes it. The result, like a bare
/// number, is in MiB; KiB round up.
[[nodiscard]] std::optional<std::int64_t> parse_memory_mib(std::string_view text);

/// A whole number with an optional `K`, `M`, `G`, `T` or `P` (and `B`), each 1024 times the last, as `--gres` takes it.
[[nodiscard]] std::optional<std::int64_t> parse_count(std::string_view text);

/// In the largest unit that divides it, as Slurm prints it: `30800M`, `482G`; but `0`.
[[nodiscard]] std::string format_memory_mib(std::int64_t mib);

/// In the largest unit that divides it: `4`, `200G`, `3T`.
[[nodiscard]] std::string format_count(std::int64_t count);

/// For a dividend that is not negative and a positive divisor.
template <class T>
[[nodiscard]] constexpr T divide_rounding_up(T dividend, T divisor) {
    return dividend / divisor + (dividend % divisor > 0 ? 1 : 0);
}

}  // namespace gemello
