#include "base/si.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "base/text.h"

namespace gemello {

std::string with_prefix(double value, std::string_view unit) {
    constexpr std::array<std::string_view, 10> prefixes{"n", "µ", "m", "", "k", "M", "G", "T", "P", "E"};
    constexpr int plain = 3;
    constexpr int largest = 6;
    if (value == 0 || !std::isfinite(value)) return fmt::format("{} {}", value, unit);
    const bool time = unit == "s";
    const int thousands = std::clamp(static_cast<int>(std::floor(std::log10(std::abs(value) * 1.00005) / 3)),
                                     time ? -plain : 0, time ? 0 : largest);
    const double scaled = value / std::pow(1000, thousands);
    return fmt::format("{:.{}g} {}{}", scaled, scaled < 1e4 ? 4 : 9, prefixes[plain + thousands], unit);
}

std::optional<double> parse_with_prefix(std::string_view text) {
    std::string lower = to_lower(text);
    const std::size_t thousands = lower.empty() ? 0 : std::string_view("kmgt").find(lower.back()) + 1;
    if (thousands > 0) lower.pop_back();
    const auto number = parse_number<double>(trim(lower));
    return number ? std::optional(*number * std::pow(1000, thousands)) : std::nullopt;
}

std::optional<double> parse_bytes(std::string_view text) {
    const std::string lower = to_lower(trim(text));
    const std::size_t digits = lower.find_last_of("0123456789.") + 1;
    const std::string_view unit = trim(std::string_view(lower).substr(digits));
    const std::size_t power = unit.empty() ? 0 : std::string_view("kmgtp").find(unit.front()) + 1;
    const std::string_view rest = unit.substr(power > 0 ? 1 : 0);
    const auto number = parse_number<double>(std::string_view(lower).substr(0, digits));
    if (!number || !(rest.empty() || rest == "b" || (rest == "ib" && power > 0))) return std::nullopt;
    const double bytes = *number * std::pow(1024, power);
    return bytes >= 0 && bytes <= 1e21 ? std::optional(bytes) : std::nullopt;
}

double bytes_option(std::string_view option, std::string_view text) {
    if (const auto bytes = parse_bytes(text)) return *bytes;
    throw Error(fmt::format("{}: \"{:.100}\" is not a size, such as 1000000, 1e6 or 64K", option, legible(text)));
}

}  // namespace gemello
