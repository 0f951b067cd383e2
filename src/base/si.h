#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gemello {

/// To four digits, with a decimal prefix: `1.72 µs`, `450 GB/s`. Seconds get no prefix above 1.
[[nodiscard]] std::string with_prefix(double value, std::string_view unit);

/// A number with perhaps `k`, `m`, `g` or `t` behind it, in any letter case and in 1000s: `1.5G`, `750 k`, `7e9`.
[[nodiscard]] std::optional<double> parse_with_prefix(std::string_view text);

/// A size up to 1e21: `1000000`, `1e6`, `1.5G`, `64 KiB`. As in Slurm, `K`, `M`, `G`, `T` and `P` count in 1024s.
[[nodiscard]] std::optional<double> parse_bytes(std::string_view text);

/// The same for the value of an option. Throws `Error`.
[[nodiscard]] double bytes_option(std::string_view option, std::string_view text);

}  // namespace gemello
