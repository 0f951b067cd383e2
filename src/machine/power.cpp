#include "machine/power.h"

#include <algorithm>
#include <cmath>

#include "base/si.h"
#include "base/text.h"

namespace gemello {
namespace {

/// From `ClockWish::low` downwards.
constexpr std::array<std::string_view, 4> named_clocks{"low", "medium", "highm1", "high"};

/// A positive number and its unit, in the unit of which a bare number has `bare`.
std::optional<double> parse_measure(std::string_view lower, std::string_view unit, double bare) {
    const double value = lower.ends_with(unit)
                             ? parse_with_prefix(lower.substr(0, lower.size() - unit.size())).value_or(-1)
                             : parse_number<double>(trim(lower)).value_or(-1) * bare;
    return value >= 0 && value <= 1e15 ? std::optional(value) : std::nullopt;
}

std::optional<std::int32_t> parse_clock(std::string_view lower, double bare_hz) {
    if (const auto* named = std::ranges::find(named_clocks, lower); named != named_clocks.end())
        return ClockWish::low - static_cast<std::int32_t>(named - named_clocks.begin());
    const auto hertz = parse_measure(lower, "hz", bare_hz);
    if (!hertz) return std::nullopt;
    return std::max(1, static_cast<std::int32_t>(std::lround(*hertz / 1e6)));
}

}  // namespace

std::optional<std::int32_t> parse_cpu_clock(std::string_view text) {
    const std::string lower = to_lower(trim(text));
    if (lower == "powersave") return ClockWish::low;
    for (const std::string_view governor : {"performance", "ondemand", "conservative", "schedutil", "userspace"}) {
        if (lower == governor) return ClockWish::high;
    }
    const std::string_view range = std::string_view(lower).substr(0, lower.find(':'));
    return parse_clock(
        lower.ends_with(":powersave") ? range.substr(0, range.find('-')) : range.substr(range.find('-') + 1), 1e3);
}

std::optional<std::int32_t> parse_gpu_clock(std::string_view text) {
    const std::string lower = to_lower(trim(text));
    std::optional<std::int32_t> clock = 0;
    for (const std::string_view item : split(lower, ',')) {
        if (clock && item != "verbose" && !item.starts_with("memory=")) clock = parse_clock(item, 1e6);
    }
    return clock;
}

std::string clock_spelling(std::int32_t clock, std::int64_t per_mhz) {
    if (clock == 0) return "";
    return clock > 0 ? std::to_string(clock * per_mhz) : std::string(named_clocks[ClockWish::low - clock]);
}

std::optional<double> parse_watts(std::string_view text) {
    return parse_measure(to_lower(trim(text)), "w", 1);
}

}  // namespace gemello
