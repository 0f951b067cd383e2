#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "slurm/commands.h"

namespace gemello {

// The tables of `squeue` and `sinfo`, which share their ways of choosing and sorting fields.

/// How users name a field: `%i` after `-o`, `JobID` after `-O`. It may lack either.
struct FieldName {
    char letter = 0;
    std::string_view name;
    std::string_view title;
};

template <class Row>
struct Field {
    FieldName name;
    std::string (*text)(const Row&);
};

struct Column {
    std::size_t field = 0;  ///< Its position in the table of fields.
    std::size_t width = 0;  ///< 0 is as wide as the text.
    bool right = false;
    std::string suffix;

    /// Adds `cell` to a line, cut or padded to the width.
    void append(std::string_view cell, std::string& line) const;
};

struct Layout {
    std::string prefix;
    std::vector<Column> columns;
    /// What names no field. Slurm complains of each, and prints the table all the same.
    std::vector<std::string> unknown;
};

/// `%.18i %j`, or `%all`.
[[nodiscard]] Layout parse_format(std::span<const FieldName> fields, std::string_view format);
/// `JobID:.18,Name`.
[[nodiscard]] Layout parse_long_format(std::span<const FieldName> fields, std::string_view format);

struct SortKey {
    char letter = 0;
    bool descending = false;
    bool as_configured = false;  ///< It had a `#`.
};

/// `P,-p`. The keys come last first, to be applied in turn by `sort_by`.
[[nodiscard]] std::vector<SortKey> parse_sort(std::string_view keys);

/// A stable sort that computes each row's key once.
template <class Row, class KeyOf>
void sort_by(std::vector<Row>& rows, bool descending, KeyOf key_of) {
    std::vector<std::pair<std::decay_t<std::invoke_result_t<KeyOf, const Row&>>, Row*>> keys;
    keys.reserve(rows.size());
    for (Row& row : rows) keys.emplace_back(key_of(row), &row);
    const auto before = [&](const auto& a, const auto& b) {
        return descending ? b.first < a.first : a.first < b.first;
    };
    if (std::is_sorted(keys.begin(), keys.end(), before)) return;
    std::stable_sort(keys.begin(), keys.end(), before);
    std::vector<Row> sorted;
    sorted.reserve(rows.size());
    for (const auto& key : keys) sorted.push_back(std::move(*key.second));
    rows = std::move(sorted);
}

/// Text that sorts a host list by its first name, with `n9` before `n10`, and an empty list last.
[[nodiscard]] std::string host_order(std::string_view hostlist);

/// The order of names in a sorted host list: by what precedes the closing digits, then by their count and value.
[[nodiscard]] bool in_hostlist_order(std::string_view a, std::string_view b);

template <class Row>
[[nodiscard]] std::vector<FieldName> names_of(std::span<const Field<Row>> fields) {
    std::vector<FieldName> names;
    for (const Field<Row>& field : fields) names.push_back(field.name);
    return names;
}

template <class Row>
void print_table(std::span<const Field<Row>> fields, const Layout& layout, const std::vector<Row>& rows, bool header) {
    std::string line;
    const auto print_line = [&](const auto& cell_of) {
        line = layout.prefix;
        for (const Column& column : layout.columns) column.append(cell_of(fields[column.field]), line);
        print(line += '\n');
    };
    if (header) print_line([](const Field<Row>& field) { return field.name.title; });
    for (const Row& row : rows) print_line([&](const Field<Row>& field) { return field.text(row); });
}

/// A field that is the same for every row of a twin.
template <std::size_t Size>
struct Constant {
    char text[Size]{};

    constexpr Constant(const char (&from)[Size]) { std::char_traits<char>::copy(text, from, Size); }
};

template <Constant Text, class Row>
std::string always(const Row& /*row*/) {
    return Text.text;
}

/// The date line of `--long`.
void print_date();

/// For `--iterate`: with an empty line after each report, and for ever. With 0 seconds, it reports once.
void report_every(unsigned seconds, const std::function<void()>& report);

}  // namespace gemello
