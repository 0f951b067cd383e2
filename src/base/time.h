#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace gemello {

using Seconds = std::chrono::seconds;
using Instant = std::chrono::sys_seconds;

/// Slurm's UNLIMITED: longer than any duration that parses, yet safe to add up many times.
inline constexpr Seconds forever{std::int64_t{1} << 40};
/// Later than every instant that a schedule can name.
inline constexpr Instant never{Seconds{std::int64_t{1} << 62}};

/// Slurm's spellings: `M`, `M:S`, `H:M:S`, `D-H`, `D-H:M`, `D-H:M:S`; `UNLIMITED` and `INFINITE` give `forever`.
[[nodiscard]] std::optional<Seconds> parse_slurm_duration(std::string_view text);

/// Numbers with units, such as `90s`, `2h` or `1d12h`; or else one of Slurm's spellings that has a `:` or `-`.
[[nodiscard]] std::optional<Seconds> parse_duration(std::string_view text);

/// As `scontrol` and `sacct` print it: `[D-]HH:MM:SS`, or `UNLIMITED`.
[[nodiscard]] std::string format_duration(Seconds duration);

/// As `squeue` and `sinfo` print it: `M:SS`, `H:MM:SS`, `D-HH:MM:SS`, or `UNLIMITED`.
[[nodiscard]] std::string format_short_duration(Seconds duration);

/// `YYYY-MM-DDThh:mm:ss` in the local time zone, as Slurm prints it.
[[nodiscard]] std::string format_local_time(Instant when);
/// Likewise in UTC, as traces and machine files have it.
[[nodiscard]] std::string format_utc_time(Instant when);

}  // namespace gemello
