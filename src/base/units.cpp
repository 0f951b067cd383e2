#include "base/units.h"

#include <cctype>

#include "base/text.h"

namespace gemello {
namespace {

constexpr std::string_view prefixes = "KMGTP";
/// Leaves room to add up amounts without overflow.
constexpr std::int64_t largest = std::int64_t{1} << 60;

/// `bare_power` is the power of 1024 that a number without a unit has.
std::optional<std::int64_t> parse_scaled(std::string_view text, std::size_t bare_power) {
    const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    const auto number = parse_number(text.substr(0, digits));
    const std::string unit = to_upper(text.substr(digits));
    std::size_t power = bare_power;
    if (!unit.empty()) {
        power = prefixes.find(unit.front()) + 1;
        if (power == 0 || (unit.size() > 1 && unit.substr(1) != "B")) return std::nullopt;
    }
    if (!number || *number > largest >> (10 * power)) return std::nullopt;
    return *number << (10 * power);
}

std::string format_scaled(std::int64_t number, std::size_t power) {
    if (number == 0) return "0";
    for (; number % 1024 == 0 && power < prefixes.size(); ++power) number /= 1024;
    return power == 0 ? std::to_string(number) : std::to_string(number) + prefixes[power - 1];
}

}  // namespace

std::optional<std::int64_t> parse_memory_mib(std::string_view text) {
    const auto bytes = parse_scaled(text, 2);
    if (!bytes) return std::nullopt;
    return divide_rounding_up<std::int64_t>(*bytes, 1 << 20);
}

std::optional<std::int64_t> parse_count(std::string_view text) {
    return parse_scaled(text, 0);
}

std::string format_memory_mib(std::int64_t mib) {
    return format_scaled(mib, 2);
}

std::string format_count(std::int64_t count) {
    return format_scaled(count, 0);
}

}  // namespace gemello
