#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/csv.h"
#include "base/ids.h"
#include "base/line_reader.h"
#include "base/text.h"
#include "trace/dates.h"
#include "trace/sacct_header.h"

namespace gemello {

/// Cuts the lines below a header into cells. It passes over empty rows and comments, and follows a further header.
class SacctRows {
public:
    SacctRows(LineReader& lines, SacctHeader header, DateStyle dates) : lines_(lines), dates_(std::move(dates)) {
        adopt(std::move(header));
    }

    /// Moves to the next row. False at the end.
    [[nodiscard]] bool next();
    [[nodiscard]] bool has(SacctColumn column) const { return position_[index(column)] != absent; }
    /// Whether a further header has followed a row.
    [[nodiscard]] bool joined() const { return joined_; }
    /// Without blanks at either end; empty if the column is absent.
    [[nodiscard]] std::string_view operator[](SacctColumn column) const {
        if (!has(column)) return {};
        return trimmed(cells_[position_[index(column)]]);
    }

private:
    static constexpr std::size_t absent = ~std::size_t{0};

    [[nodiscard]] static std::string_view trimmed(std::string_view cell) {
        return cell.empty() || (cell.front() > ' ' && cell.back() > ' ') ? cell : trim(cell);
    }

    void cut(std::string_view line);
    void adopt(SacctHeader header);
    [[nodiscard]] bool is_job_row(std::string_view line);
    void mend_broken_row(std::string_view line);
    void fit_to_header();
    void require_agreement(const std::vector<std::string_view>& one, const std::vector<std::string_view>& other) const;
    [[nodiscard]] Error width_fault(std::size_t found) const;

    LineReader& lines_;
    DateStyle dates_;
    bool any_row_ = false;
    bool joined_ = false;
    SacctHeader header_;
    std::array<std::size_t, index(SacctColumn::other) + 1> position_{};
    std::vector<std::string_view> cells_;
    CsvCutter quoted_;
    std::string mended_;
};

}  // namespace gemello
