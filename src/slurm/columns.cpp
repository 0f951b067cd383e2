#include "slurm/columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <ctime>
#include <utility>

#include "base/text.h"
#include "base/time.h"
#include "base/units.h"
#include "request/command_line.h"
#include "slurm/commands.h"

namespace gemello {
namespace {

constexpr std::size_t long_format_width = 20;

SlurmError unknown_field(std::string_view name) {
    return SlurmError(fmt::format("Invalid job format specification: {}", name));
}

std::size_t find_letter(std::span<const FieldName> fields, char letter) {
    const auto found = std::ranges::find(fields, letter, &FieldName::letter);
    if (letter == 0 || found == fields.end()) throw unknown_field(letter == 0 ? "%" : std::string(1, letter));
    return found - fields.begin();
}

/// Removes `[.][WIDTH]` from the start of `text`.
void take_width(std::string_view& text, Column& column) {
    column.right = text.starts_with('.');
    if (column.right) text.remove_prefix(1);
    const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    column.width = parse_number<std::uint16_t>(text.substr(0, digits)).value_or(0);
    text.remove_prefix(digits);
}

void append_row(const Layout& layout, const Cells& cells, std::string& text) {
    text += layout.prefix;
    for (std::size_t position = 0; position < layout.columns.size(); ++position) {
        const Column& column = layout.columns[position];
        const std::string_view cell =
            std::string_view(cells[position]).substr(0, column.width > 0 ? column.width : text.npos);
        const std::size_t padding = column.width > 0 ? column.width - cell.size() : 0;
        text.append(column.right ? padding : 0, ' ').append(cell).append(column.right ? 0 : padding, ' ');
        text += column.suffix;
    }
    text += '\n';
}

/// Text that `strverscmp` puts in the order of the sizes and durations that it stands for.
std::string sortable(const std::string& text) {
    if (const auto mib = parse_memory_mib(text)) return std::to_string(*mib);
    if (const auto duration = parse_slurm_duration(text)) return std::to_string(duration->count());
    return text;
}

}  // namespace

Layout parse_format(std::span<const FieldName> fields, std::string_view format) {
    Layout layout;
    if (format == "%all") {
        for (const FieldName& field : fields) {
            if (field.letter != 0)
                layout.columns.push_back({static_cast<std::size_t>(&field - fields.data()), 0, false, "|"});
        }
        layout.columns.back().suffix.clear();
        return layout;
    }
    const auto parts = split(format, '%');
    if (!parts.empty()) layout.prefix = parts.front();
    for (std::size_t position = 1; position < parts.size(); ++position) {
        std::string_view part = parts[position];
        Column& column = layout.columns.emplace_back();
        take_width(part, column);
        column.field = find_letter(fields, part.empty() ? '\0' : part.front());
        column.suffix = part.substr(1);
    }
    return layout;
}

Layout parse_long_format(std::span<const FieldName> fields, std::string_view format) {
    Layout layout;
    for (const std::string_view item : split(format, ',')) {
        const std::string_view name = trim(item.substr(0, item.find(':')));
        const auto found =
            std::ranges::find_if(fields, [&](const auto& field) { return equal_ignoring_case(field.name, name); });
        if (name.empty() || found == fields.end()) throw unknown_field(name);
        Column& column =
            layout.columns.emplace_back(Column{static_cast<std::size_t>(found - fields.begin()), long_format_width});
        if (item.find(':') == item.npos) continue;
        std::string_view rest = item.substr(item.find(':') + 1);
        take_width(rest, column);
        column.suffix = rest;
    }
    return layout;
}

std::vector<SortKey> parse_sort(std::span<const FieldName> fields, std::string_view keys) {
    std::vector<SortKey> order;
    bool descending = false;
    for (const char letter : keys) {
        if (letter == '+' || letter == '-' || letter == ',' || letter == '#') {
            descending = letter == '-';
        } else {
            order.push_back({find_letter(fields, letter), std::exchange(descending, false)});
        }
    }
    return order;
}

void print_table(std::span<const FieldName> fields, const Layout& layout, std::vector<Cells> rows, bool header) {
    const std::size_t first_key = layout.columns.size();
    for (Cells& cells : rows) {
        for (std::size_t key = first_key; key < cells.size(); ++key) cells[key] = sortable(cells[key]);
    }
    std::ranges::stable_sort(rows, [&](const Cells& a, const Cells& b) {
        for (std::size_t key = first_key; key < a.size(); ++key) {
            const int order = strverscmp(a[key].c_str(), b[key].c_str());
            if (order != 0) return (order < 0) != layout.order[key - first_key].descending;
        }
        return false;
    });
    std::string text;
    Cells titles;
    for (const Column& column : layout.columns) titles.emplace_back(fields[column.field].title);
    if (header) append_row(layout, titles, text);
    for (const Cells& cells : rows) append_row(layout, cells, text);
    print(text);
}

void print_date() {
    const std::time_t now = std::time(nullptr);
    print(std::ctime(&now));
}

}  // namespace gemello
