#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gemello {

// The tables of `squeue` and `sinfo`, which share their ways of choosing and sorting fields.

/// How users name a field: `%i` after `-o`, `JobID` after `-O`.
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
};

struct SortKey {
    std::size_t field = 0;
    bool descending = false;
};

struct Layout {
    std::string prefix;
    std::vector<Column> columns;
    std::vector<SortKey> order;
};

// These throw `SlurmError` for an unknown field.

/// `%.18i %j`.
[[nodiscard]] Layout parse_format(std::span<const FieldName> fields, std::string_view format);
/// `JobID:.18,Name`.
[[nodiscard]] Layout parse_long_format(std::span<const FieldName> fields, std::string_view format);
/// `P,-p`.
[[nodiscard]] std::vector<SortKey> parse_sort(std::span<const FieldName> fields, std::string_view keys);

/// The texts of a row's columns, and then of its sort keys.
using Cells = std::vector<std::string>;

/// Sorts the rows, numbers and durations by their size, and prints them.
void print_table(std::span<const FieldName> fields, const Layout& layout, std::vector<Cells> rows, bool header);

template <class Row>
[[nodiscard]] std::vector<FieldName> names_of(std::span<const Field<Row>> fields) {
    std::vector<FieldName> names;
    for (const Field<Row>& field : fields) names.push_back(field.name);
    return names;
}

template <class Row>
void print_table(std::span<const Field<Row>> fields, const Layout& layout, const std::vector<Row>& rows, bool header) {
    std::vector<Cells> all;
    for (const Row& row : rows) {
        Cells& cells = all.emplace_back();
        for (const Column& column : layout.columns) cells.push_back(fields[column.field].text(row));
        for (const SortKey& key : layout.order) cells.push_back(fields[key.field].text(row));
    }
    print_table(names_of(fields), layout, std::move(all), header);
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

}  // namespace gemello
