#include "trace/dates.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <string>

#include "base/text.h"
#include "trace/digits.h"

namespace gemello {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view needs_the_day =
    "has no year; give the day on which sacct ran with --dumped, or run it with SLURM_TIME_FORMAT=standard";

Seconds clock_of(const std::tm& parts) {
    return std::chrono::hours(parts.tm_hour) + std::chrono::minutes(parts.tm_min) + Seconds(parts.tm_sec);
}

inline std::optional<Instant> midnight(int year, int month, int day) {
    const auto date = std::chrono::year(year) / month / day;
    if (year < 1970 || !date.ok()) return std::nullopt;
    return std::chrono::sys_days(date);
}

/// sacct's own `2025-01-31T23:59:59`, which is worth a fast path.
std::optional<Instant> read_standard(std::string_view text) {
    if (text.size() != 19 || text[4] != '-' || text[7] != '-' || (text[10] != 'T' && text[10] != ' ') ||
        text[13] != ':' || text[16] != ':') {
        return std::nullopt;
    }
    int faults = 0;
    const auto pair = [&](std::size_t at, int end) {
        const int value = two_digits(text.data() + at, end);
        faults |= value;
        return value;
    };
    const auto day = midnight(pair(0, 100) * 100 + pair(2, 100), pair(5, 13), pair(8, 32));
    const Seconds clock = std::chrono::hours(pair(11, 24)) + std::chrono::minutes(pair(14, 60)) + Seconds(pair(17, 60));
    if (faults < 0 || !day) return std::nullopt;
    return *day + clock;
}

/// Removes what `format` matches from the start of `text`.
bool take(std::string_view& text, const char* format, std::tm& parts) {
    const std::string terminated(text.substr(0, 64));
    parts = {};
    const char* end = strptime(terminated.c_str(), format, &parts);
    if (end != nullptr) text.remove_prefix(end - terminated.c_str());
    return end != nullptr;
}

std::optional<Instant> take_day_as(std::string_view& text, const char* format) {
    std::string_view rest = text;
    std::tm parts{};
    if (!take(rest, format, parts)) return std::nullopt;
    const auto day = midnight(parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
    if (day) text = rest;
    return day;
}

/// What follows a day: nothing, or a time of day with perhaps a zone.
std::optional<Seconds> read_clock(std::string_view text) {
    if (text.empty()) return Seconds(0);
    if (std::string_view("T ,_-").find(text.front()) == std::string_view::npos) return std::nullopt;
    text.remove_prefix(1);
    std::tm parts{};
    if (!take(text, "%I:%M:%S %p", parts) && !take(text, "%I:%M %p", parts) && !take(text, "%H:%M:%S", parts) &&
        !take(text, "%H:%M", parts)) {
        return std::nullopt;
    }
    const Seconds clock = clock_of(parts);
    if (text.starts_with('.')) text.remove_prefix(std::min(text.find_first_not_of(digits, 1), text.size()));
    text = trim(text);
    if (text.empty() || text == "UTC" || text == "GMT") return clock;
    if (!take(text, "%z", parts) || !text.empty()) return std::nullopt;
    return clock - Seconds(parts.tm_gmtoff);
}

}  // namespace

std::optional<Instant> DateReader::read(std::string_view text) {
    if (style_.format.find('%') != std::string::npos) {
        fault_ = "is not a date in the given --time-format";
        return read_whole(text, style_.format.c_str());
    }
    if (const auto standard = read_standard(text)) return standard;
    fault_ = "is not a date; write it as 2025-01-31T23:59:59, or give its --time-format";
    if (const auto number = parse_number<double>(text)) {
        const auto compact = text.size() == 14 ? read_whole(text, "%Y%m%d%H%M%S") : std::nullopt;
        return compact ? compact : read_number(*number);
    }
    std::string_view rest = text;
    if (const auto day = take_day(rest)) {
        if (const auto clock = read_clock(rest)) return *day + *clock;
    }
    for (const char* format : {"%a %b %d %T %Y", "%a %b %d %T UTC %Y", "%b %d %T %Y", "%Y%m%dT%H%M%S", "%Y%m%d-%H%M%S",
                               "%Y%m%d_%H%M%S", "%Y%m%d %T", "%a %b %d %T", "%b %d %T", "%d %b %R"}) {
        if (const auto when = read_whole(text, format)) return when;
    }
    return read_relative(text);
}

std::optional<Instant> DateReader::read_whole(std::string_view text, const char* format) {
    if (std::string_view(format) == "%s") {
        const auto number = parse_number<double>(text);
        return number ? read_number(*number) : std::nullopt;
    }
    std::tm parts{};
    if (!take(text, format, parts) || !text.empty()) return std::nullopt;
    const Seconds clock = clock_of(parts) - Seconds(parts.tm_gmtoff);
    if (parts.tm_mday == 0) {
        fault_ = "has no day; run sacct with SLURM_TIME_FORMAT=standard";
        return std::nullopt;
    }
    if (parts.tm_year != 0) {
        const auto day = midnight(parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
        return day ? std::optional(*day + clock) : std::nullopt;
    }
    if (!style_.dumped) {
        fault_ = needs_the_day;
        return std::nullopt;
    }
    // The last such day. One more is allowed for, since the day given may be that of another time zone.
    const auto latest = std::chrono::floor<std::chrono::days>(*style_.dumped) + std::chrono::days(1);
    for (int year = int{std::chrono::year_month_day(latest).year()}, tries = 8; tries > 0; --year, --tries) {
        const auto day = midnight(year, parts.tm_mon + 1, parts.tm_mday);
        if (day && *day <= latest) return *day + clock;
    }
    return std::nullopt;
}

/// `SLURM_TIME_FORMAT=relative` has words for the days around the one on which sacct ran.
std::optional<Instant> DateReader::read_relative(std::string_view text) {
    using std::chrono::days;
    const auto today = std::chrono::floor<days>(style_.dumped.value_or(Instant()));
    constexpr std::array<std::pair<const char*, int>, 4> forms{
        {{"%T", 0}, {"Ystday %R", -1}, {"Tomorr %R", 1}, {"%a %R", 2}}};
    for (const auto& [format, ahead] : forms) {
        std::string_view rest = text;
        std::tm parts{};
        if (!take(rest, format, parts) || !rest.empty()) continue;
        fault_ = needs_the_day;
        if (!style_.dumped) break;
        const days day = ahead < 2 ? days(ahead) : std::chrono::weekday(parts.tm_wday) - std::chrono::weekday(today);
        return today + day + clock_of(parts);
    }
    return std::nullopt;
}

std::optional<Instant> DateReader::read_number(double number) {
    if (!std::isfinite(number) || number < 0) return std::nullopt;
    if (number >= 1e11) {
        fault_ = "is too large for seconds since 1970; write seconds, or a date such as 2025-01-31T23:59:59";
    } else if (number < 1e6 && number != std::floor(number)) {
        fault_ = "may be a spreadsheet's count of days; format the column as 2025-01-31T23:59:59";
    } else {
        return Instant(Seconds(static_cast<std::int64_t>(number)));
    }
    return std::nullopt;
}

std::optional<Instant> DateReader::take_day(std::string_view& text) {
    for (const char* format : {"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%b %d %Y",
                               "%b %d, %Y", "%a %d %b %Y", "%a, %d %b %Y"}) {
        if (const auto day = take_day_as(text, format)) return day;
    }
    return take_day_or_month_first(text);
}

std::optional<Instant> DateReader::take_day_or_month_first(std::string_view& text) {
    const bool slashes = text.find('/') != std::string_view::npos;
    const std::string_view whole = text;
    std::optional<Instant> day_first;
    std::optional<Instant> month_first;
    if (order_ != Order::month_first) day_first = take_day_as(text, slashes ? "%d/%m/%Y" : "%d-%m-%Y");
    if (order_ != Order::day_first) {
        std::string_view rest = whole;
        month_first = take_day_as(rest, slashes ? "%m/%d/%Y" : "%m-%d-%Y");
        if (month_first) text = rest;
    }
    // With a year of two digits, any part may be the year. Only `%D` is usual.
    if (!day_first && !month_first && order_ != Order::day_first) {
        std::string_view rest = whole;
        month_first = take_day_as(text, "%m/%d/%y");
        if (month_first && order_ == Order::unknown) day_first = take_day_as(rest, "%d/%m/%y");
    }
    if (day_first == month_first) return day_first;
    if (day_first && month_first) {
        fault_ = "may have the day or the month first; say which, as with --time-format '%d/%m/%Y %H:%M:%S'";
        return std::nullopt;
    }
    order_ = day_first ? Order::day_first : Order::month_first;
    return day_first ? day_first : month_first;
}

}  // namespace gemello
