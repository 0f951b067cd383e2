#include "slurm/columns.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <ctime>

#include "base/error.h"
#include "base/hostlist.h"
#include "base/text.h"
#include "live/clock.h"
#include "machine/node_names.h"

namespace gemello {
namespace {

constexpr std::size_t long_format_width = 20;
constexpr std::string_view decimal_digits = "0123456789";

/// Removes `[.][WIDTH]` from the start of `text`.
void take_width(std::string_view& text, Column& column) {
    column.right = text.starts_with('.');
    if (column.right) text.remove_prefix(1);
    const std::size_t digits = std::min(text.find_first_not_of(decimal_digits), text.size());
    column.width = parse_number<std::uint16_t>(text.substr(0, digits)).value_or(0);
    text.remove_prefix(digits);
}

}  // namespace

void Column::append(std::string_view cell, std::string& line) const {
    if (width > 0) cell = cell.substr(0, width);
    const std::size_t padding = width > 0 ? width - cell.size() : 0;
    line.append(right ? padding : 0, ' ').append(cell).append(right ? 0 : padding, ' ').append(suffix);
}

Layout parse_format(std::span<const FieldName> fields, std::string_view format) {
    Layout layout{.prefix = std::string(format.substr(0, format.find('%')))};
    format.remove_prefix(layout.prefix.size());
    if (equal_ignoring_case(format, "%all")) {
        for (std::size_t field = 0; field < fields.size(); ++field) {
            if (fields[field].letter != 0) layout.columns.push_back({field, 0, false, "|"});
        }
        layout.columns.back().suffix.clear();
        return layout;
    }
    for (const std::string_view part : split(format, '%')) {
        if (part.empty()) continue;
        std::string_view rest = part;
        Column column;
        take_width(rest, column);
        const auto found = rest.empty() ? fields.end() : std::ranges::find(fields, rest.front(), &FieldName::letter);
        if (found == fields.end()) {
            layout.unknown.emplace_back(rest.substr(0, 1));
            (layout.columns.empty() ? layout.prefix : layout.columns.back().suffix).append("%").append(part);
            continue;
        }
        column.field = found - fields.begin();
        column.suffix = rest.substr(1);
        layout.columns.push_back(std::move(column));
    }
    return layout;
}

Layout parse_long_format(std::span<const FieldName> fields, std::string_view format) {
    Layout layout;
    for (const std::string_view item : split(format, ',')) {
        if (item.empty()) continue;
        const std::string_view name = item.substr(0, item.find(':'));
        const auto found =
            std::ranges::find_if(fields, [&](const auto& field) { return equal_ignoring_case(field.name, name); });
        if (name.empty() || found == fields.end()) {
            layout.unknown.emplace_back(name);
            continue;
        }
        Column& column =
            layout.columns.emplace_back(Column{static_cast<std::size_t>(found - fields.begin()), long_format_width});
        if (name.size() == item.size()) continue;
        std::string_view rest = item.substr(name.size() + 1);
        take_width(rest, column);
        column.suffix = rest;
    }
    return layout;
}

std::vector<SortKey> parse_sort(std::string_view keys) {
    std::vector<SortKey> order;
    SortKey key;
    for (const char letter : keys) {
        if (letter == '-') {
            key.descending = true;
        } else if (letter == '#') {
            key.as_configured = true;
        } else if (letter != '+' && letter != ',') {
            key.letter = letter;
            order.push_back(std::exchange(key, {}));
        }
    }
    std::ranges::reverse(order);
    return order;
}

bool in_hostlist_order(std::string_view a, std::string_view b) {
    const HostName one(a);
    const HostName other(b);
    if (one.prefix != other.prefix) return in_natural_order(one.prefix, other.prefix);
    return std::pair(one.digits.size(), one.number) < std::pair(other.digits.size(), other.number);
}

std::string host_order(std::string_view hostlist) {
    if (hostlist.empty()) return "\x7f";
    const std::size_t first = std::min(hostlist.find_first_of("[,0123456789"), hostlist.size());
    std::string_view number = hostlist.substr(first);
    if (number.starts_with('[')) number.remove_prefix(1);
    const std::size_t digits = std::min(number.find_first_not_of(decimal_digits), number.size());
    const std::string_view rest = number.substr(digits);
    return fmt::format("{}{:0>20}{}", hostlist.substr(0, first), number.substr(0, digits),
                       rest.substr(0, rest.find_first_of(",-]")));
}

void print_date() {
    const std::time_t now = twin_time().time_since_epoch().count();
    print(std::ctime(&now));
}

void report_every(unsigned seconds, const std::function<void()>& report) {
    for (;; sleep(seconds)) {
        report();
        if (seconds == 0) return;
        print("\n");
        if (std::fflush(stdout) != 0) throw system_error("cannot write the output");
    }
}

}  // namespace gemello
