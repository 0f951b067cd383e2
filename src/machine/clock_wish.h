#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/fields.h"

namespace gemello {

/// What `--cpu-freq` and `--gpu-freq` ask for: MHz, one of the named clocks, or 0 for nothing.
struct ClockWish {
    static constexpr std::int32_t low = -1;
    static constexpr std::int32_t medium = -2;
    static constexpr std::int32_t below_high = -3;
    static constexpr std::int32_t high = -4;

    std::int32_t cpu = 0;
    std::int32_t gpu = 0;

    /// With the other's, where this one asks for nothing.
    [[nodiscard]] ClockWish or_else(ClockWish other) const {
        return {cpu != 0 ? cpu : other.cpu, gpu != 0 ? gpu : other.gpu};
    }
    bool operator==(const ClockWish&) const = default;
    GEMELLO_FIELDS(cpu, gpu)
};

/// These take Slurm's spellings, in which a bare number is kHz for a CPU and MHz for a GPU, or a number with its unit.
/// Of a range the upper end counts, since a busy processor stays there.
[[nodiscard]] std::optional<std::int32_t> parse_cpu_clock(std::string_view text);
[[nodiscard]] std::optional<std::int32_t> parse_gpu_clock(std::string_view text);
/// As Slurm spells it, with `per_mhz` of its units to a MHz. Empty for 0.
[[nodiscard]] std::string clock_spelling(std::int32_t clock, std::int64_t per_mhz);

}  // namespace gemello
