#include "trace/dates.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <string>

#include "base/text.h"
#include "trace/digits.h"

namespace gemello {
namespace {

constexpr std::string_view digits = "0123456789";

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
    const Seconds clock =
        std::chrono::hours(parts.tm_hour) + std::chrono::minutes(parts.tm_min) + Seconds(parts.tm_sec);
    if (text.starts_with('.')) text.remove_prefix(std::min(text.find_first_not_of(digits, 1), text.size()));
    text = trim(text);
    if (text.empty() || text == "UTC" || text == "GMT") return clock;
    if (!take(text, "%z", parts) || !text.empty()) return std::nullopt;
    return clock - Seconds(parts.tm_gmtoff);
}

}  // namespace

std::optional<Instant> DateReader::read(std::string_view text) {
    if (const auto standard = read_standard(text)) return standard;
    fault_ = "is not a date; write it as 2025-01-31T23:59:59";
    if (const auto number = parse_number<double>(text)) return read_number(*number);
    const auto day = take_day(text);
    const auto clock = day ? read_clock(text) : std::nullopt;
    if (!day || !clock) return std::nullopt;
    return *day + *clock;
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
    if (day_first == month_first) return day_first;
    if (day_first && month_first) {
        fault_ = "may have the day or the month first; write it as 2025-01-31T23:59:59";
        return std::nullopt;
    }
    order_ = day_first ? Order::day_first : Order::month_first;
    return day_first ? day_first : month_first;
}

}  // namespace gemello
