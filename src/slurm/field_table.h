#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "slurm/query_options.h"

namespace gemello {

// The tables of the accounting commands, which share their ways of choosing and printing fields.

struct Heading {
    std::string_view title;
    int width = 10;  ///< Negative aligns to the left.
};

/// Prints lines of fields: padded, or as the options `parsable`, `parsable2`, `delimiter` and `noheader` ask.
class FieldTable {
public:
    FieldTable(const QueryOptions& options, std::vector<Heading> headings);

    void header() const;
    void row(std::span<const std::string> cells) const;

private:
    std::vector<Heading> headings_;
    bool titled_;
    std::string_view style_;
    std::string delimiter_;
};

/// One field of a format: `JobName%30`.
struct FormatItem {
    std::string_view name;
    int width = 0;  ///< 0 leaves the field's own.

    [[nodiscard]] Heading heading(std::string_view title, int usual) const {
        return {title, width != 0 ? width : usual};
    }
};

[[nodiscard]] std::vector<FormatItem> format_items(std::string_view format);

/// The entry whose `name` is `word`, else the first that it abbreviates, else null.
template <class Table>
[[nodiscard]] auto* find_abbreviated(const Table& table, std::string_view word) {
    auto found = std::ranges::find_if(table, [&](const auto& entry) { return equal_ignoring_case(word, entry.name); });
    if (found == std::end(table))
        found = std::ranges::find_if(table, [&](const auto& entry) { return abbreviates(word, entry.name); });
    return found == std::end(table) ? nullptr : &*found;
}

[[nodiscard]] SlurmError invalid_field(std::string_view name);

template <class Table>
[[nodiscard]] std::vector<std::string_view> field_names_of(const Table& table) {
    std::vector<std::string_view> names;
    names.reserve(std::size(table));
    for (const auto& entry : table) names.push_back(entry.name);
    return names;
}

/// What `--helpformat` prints: four names to a line.
void print_field_names(std::span<const std::string_view> names, std::size_t width);

/// Whether `items` has `text`, in any letter case.
[[nodiscard]] bool lists(std::span<const std::string> items, std::string_view text);

}  // namespace gemello
