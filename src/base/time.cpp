#include "base/time.h"

#include <fmt/chrono.h>

#include <array>
#include <cstdint>

#include "base/text.h"

namespace gemello {
namespace {

/// Removes the digits that `text` starts with.
std::optional<std::int64_t> take_number(std::string_view& text) {
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc()) return std::nullopt;
    text.remove_prefix(end - text.data());
    return value;
}

std::optional<Seconds> finite(std::int64_t seconds) {
    if (seconds >= forever.count()) return std::nullopt;
    return Seconds(seconds);
}

}  // namespace

std::optional<Seconds> parse_slurm_duration(std::string_view text) {
    if (equal_ignoring_case(text, "unlimited") || equal_ignoring_case(text, "infinite")) return forever;
    auto number = take_number(text);
    std::optional<std::int64_t> days;
    if (number && text.starts_with('-')) {
        days = number;
        text.remove_prefix(1);
        number = take_number(text);
    }
    std::array<std::int64_t, 3> parts{};
    std::size_t count = 0;
    for (;; number = take_number(text)) {
        if (!number || count == parts.size()) return std::nullopt;
        parts[count++] = *number;
        if (text.empty()) break;
        if (!text.starts_with(':')) return std::nullopt;
        text.remove_prefix(1);
    }
    if (!days && count < 3) return finite(parts[0] * 60 + parts[1]);
    return finite(((days.value_or(0) * 24 + parts[0]) * 60 + parts[1]) * 60 + parts[2]);
}

std::optional<Seconds> parse_duration(std::string_view text) {
    if (text.empty() || parse_number(text)) return text == "0" ? finite(0) : std::nullopt;
    if (const auto slurm = parse_slurm_duration(text)) return slurm;
    constexpr std::string_view units = "smhdw";
    constexpr std::array<std::int64_t, 5> unit_seconds{1, 60, 3600, 86400, 604800};
    std::int64_t total = 0;
    while (!text.empty() && total < forever.count()) {
        const auto number = take_number(text);
        const std::size_t unit = text.empty() ? std::string_view::npos : units.find(text.front());
        if (!number || unit == std::string_view::npos) return std::nullopt;
        total += *number * unit_seconds[unit];
        text.remove_prefix(1);
    }
    return finite(total);
}

std::string format_duration(Seconds duration) {
    if (duration >= forever) return "UNLIMITED";
    const std::int64_t s = duration.count();
    const std::string clock = fmt::format("{:02}:{:02}:{:02}", s / 3600 % 24, s / 60 % 60, s % 60);
    return s >= 86400 ? fmt::format("{}-{}", s / 86400, clock) : clock;
}

std::string format_short_duration(Seconds duration) {
    const std::int64_t s = duration.count();
    if (s >= 86400) return format_duration(duration);
    if (s >= 3600) return fmt::format("{}:{:02}:{:02}", s / 3600, s / 60 % 60, s % 60);
    return fmt::format("{}:{:02}", s / 60, s % 60);
}

std::string format_local_time(Instant when) {
    return fmt::format("{:%Y-%m-%dT%H:%M:%S}", fmt::localtime(when.time_since_epoch().count()));
}

std::string format_utc_time(Instant when) {
    return fmt::format("{:%Y-%m-%dT%H:%M:%S}", fmt::gmtime(when.time_since_epoch().count()));
}

}  // namespace gemello
