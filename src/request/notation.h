#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "request/job_request.h"

namespace gemello {

// Slurm's small notations, which several of its commands share.

/// Which day a time of day without a date is on.
enum class Leaning : std::uint8_t { future, today };

/// `now+1hour`, `16:00`, `tomorrow`, `2030-01-20T12:34` and the like, in the local time zone.
[[nodiscard]] std::optional<Instant> parse_time_point(std::string_view text, Instant now, Leaning leaning);

/// For a text that is no point in time, the line in which Slurm's commands say where it goes wrong.
[[nodiscard]] std::string time_point_complaint(std::string_view text);

/// `10`, `USR1` or `SIGUSR1`.
[[nodiscard]] std::optional<int> parse_signal(std::string_view text);

/// `0-15:4,20%2`.
[[nodiscard]] std::optional<ArrayRequest> parse_array(std::string_view text);

/// `afterok:7:8_1,singleton`.
[[nodiscard]] std::optional<std::vector<Dependency>> parse_dependencies(std::string_view text);

/// Ascending numbers as `0-2,4`.
[[nodiscard]] std::string format_ranges(std::span<const std::int32_t> numbers);

/// The distance between the ascending tasks of an array, if it is always the same; else 1.
[[nodiscard]] std::int32_t array_step(std::span<const std::int32_t> tasks);

/// A count for each node, as `4(x2),1`.
[[nodiscard]] std::string format_counts(std::span<const std::int32_t> counts);

/// What the `%` codes of a file name pattern stand for.
struct FileNameFacts {
    JobId job{};
    JobId array{};
    std::optional<std::int32_t> array_task;
    std::optional<std::int32_t> step;  ///< None for the batch script.
    std::int32_t task = 0;
    std::int32_t node_number = 0;
    std::string_view node;
    std::string_view user;
    std::string_view name;
};

/// `slurm-%j.out` as `slurm-7.out`.
[[nodiscard]] std::string expand_file_pattern(std::string_view pattern, const FileNameFacts& facts);

}  // namespace gemello
