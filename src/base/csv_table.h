#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/csv.h"

namespace gemello {

/// Reads a table as people and spreadsheets save it: with any usual separator, a title above the header, comments and
/// empty rows. A header that comes again counts for the rows below it. Faults throw `Error`.
class CsvTable {
public:
    struct Layout {
        std::vector<std::string_view> columns;  ///< Their names in messages.
        /// The column that a heading in lower case names. Without it, headings must be the names.
        std::function<std::optional<std::size_t>(std::string_view heading)> column_of;
        /// Whether the columns that a row names make it a header.
        std::function<bool(const CsvTable&)> is_header;
        std::string_view needs;  ///< To follow "no header names".
    };

    CsvTable(const std::filesystem::path& path, Layout layout);

    /// Moves to the next row, if there is one.
    [[nodiscard]] bool next();

    [[nodiscard]] bool has(std::size_t column) const { return places_[column] < headings_.size(); }
    /// These two are in lower case.
    [[nodiscard]] const std::string& heading(std::size_t column) const { return headings_[places_[column]]; }
    [[nodiscard]] const std::vector<std::string>& headings() const { return headings_; }
    /// Empty if the table or the row lacks it.
    [[nodiscard]] std::string_view cell(std::size_t column) const;
    /// With a decimal comma made a point. A mark that could part either thousands or decimals is refused: here, or by
    /// the last `next`, if the table's other numbers and its separator do not show it to be the decimal one.
    [[nodiscard]] std::string numeral(std::size_t column, bool mostly_whole = false) const;
    /// A finite one.
    [[nodiscard]] double number(std::size_t column, bool mostly_whole = false) const;

    [[nodiscard]] Error error(std::string_view cause) const { return lines_.error(cause); }
    [[nodiscard]] const std::string& file() const { return lines_.file(); }
    [[nodiscard]] std::int64_t line() const { return lines_.line(); }

private:
    /// What the numbers so far show of a point, or of a comma.
    struct Mark {
        bool is_decimal = false;     ///< It has parted decimals, or the other mark thousands.
        std::optional<Error> doubt;  ///< For the first number in which it might part either.
    };

    [[nodiscard]] Mark& seen(char mark) const { return mark == ',' ? comma_ : point_; }
    void settle_doubts() const;
    void cut(std::string_view line);
    [[nodiscard]] bool take_as_header();

    Layout layout_;
    LineReader lines_;
    CsvCutter cutter_;
    char delimiter_ = ',';
    std::vector<std::string_view> cells_;
    std::vector<std::string> headings_;
    std::vector<std::size_t> places_;  ///< Past the headings for a column that it lacks.
    mutable Mark point_;
    mutable Mark comma_;
};

}  // namespace gemello
