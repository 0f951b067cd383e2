#include "slurm/field_table.h"

#include <fmt/core.h>

#include <cstdlib>

namespace gemello {

FieldTable::FieldTable(const QueryOptions& options, std::vector<Heading> headings)
    : headings_(std::move(headings)),
      titled_(!options.has("noheader")),
      style_(options.later_of("parsable", "parsable2")),
      delimiter_(options.value("delimiter").value_or("|")) {}

void FieldTable::header() const {
    if (!titled_) return;
    std::vector<std::string> titles;
    std::vector<std::string> rules;
    for (const auto& [title, width] : headings_) {
        titles.emplace_back(style_.empty() ? title.substr(0, std::abs(width)) : title);
        rules.emplace_back(std::abs(width), '-');
    }
    row(titles);
    if (style_.empty()) row(rules);
}

void FieldTable::row(std::span<const std::string> cells) const {
    std::string text;
    for (std::size_t column = 0; column < cells.size(); ++column) {
        const std::string& cell = cells[column];
        const std::size_t width = std::abs(headings_[column].width);
        if (!style_.empty()) {
            text += cell;
            if (style_ == "parsable" || column + 1 < cells.size()) text += delimiter_;
        } else if (cell.size() > width) {
            text.append(cell, 0, width - 1).append("+ ");
        } else if (headings_[column].width < 0) {
            text.append(cell).append(width - cell.size() + 1, ' ');
        } else {
            text.append(width - cell.size(), ' ').append(cell).push_back(' ');
        }
    }
    print(text += '\n');
}

std::vector<FormatItem> format_items(std::string_view format) {
    std::vector<FormatItem> items;
    for (const std::string_view item : split(format, ',')) {
        const std::size_t percent = item.find('%');
        const std::string_view name = trim(item.substr(0, percent));
        const auto width = parse_number<std::int16_t>(percent == item.npos ? "" : trim(item.substr(percent + 1)));
        if (!name.empty()) items.push_back({name, width.value_or(0)});
    }
    return items;
}

SlurmError invalid_field(std::string_view name) {
    return SlurmError(fmt::format("Invalid field requested: \"{}\"", name));
}

void print_field_names(std::span<const std::string_view> names, std::size_t width) {
    constexpr std::size_t per_line = 4;
    for (std::size_t count = 1; count <= names.size(); ++count) {
        print(fmt::format("{:<{}}{}", names[count - 1], width,
                          count % per_line == 0 || count == names.size() ? '\n' : ' '));
    }
}

bool lists(std::span<const std::string> items, std::string_view text) {
    return std::ranges::any_of(items, [&](const std::string& item) { return equal_ignoring_case(item, text); });
}

}  // namespace gemello
