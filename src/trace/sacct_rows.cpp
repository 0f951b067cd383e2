#include "trace/sacct_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <span>

#include "trace/byte_mask.h"
#include "trace/dates.h"
#include "trace/digits.h"
#include "trace/file_trace.h"
#include "trace/sacct_values.h"

namespace gemello {
namespace {

using Cells = std::vector<std::string_view>;

void split_plain(std::string_view line, char delimiter, Cells& cells) {
    cells.clear();
    std::size_t first = 0;
    const auto cut = [&](std::size_t end) {
        cells.emplace_back(line.data() + first, end - first);
        first = end + 1;
    };
    const auto wanted = static_cast<signed char>(delimiter);
    for (std::size_t block = 0; block < line.size(); block += 64) {
        const std::size_t size = std::min<std::size_t>(64, line.size() - block);
        const char* bytes = line.data() + block;
        std::uint64_t found = 0;
        std::size_t at = 0;
        for (; at + 16 <= size; at += 16) found |= mask_of(load_bytes(bytes + at) == wanted) << at;
        for (; at < size; ++at) found |= std::uint64_t{bytes[at] == delimiter} << at;
        for (; found != 0; found &= found - 1) cut(block + std::countr_zero(found));
    }
    cut(line.size());
}

bool starts_with_digit(std::string_view text) {
    return !text.empty() && is_digit(text.front());
}

bool is_free_text(SacctColumn column) {
    return column == SacctColumn::job_name || column == SacctColumn::constraints || column == SacctColumn::remark;
}

/// Whether `cell` has the looks of a value of `column`.
bool suits(SacctColumn column, std::string_view cell) {
    using enum SacctColumn;
    cell = trim(cell);
    const bool word = !cell.empty() && std::isalpha(static_cast<unsigned char>(cell.front())) != 0;
    switch (column) {
        case job_id:
        case job_id_raw: return starts_with_digit(cell);
        case submit: return cell.size() > 8 && DateReader().read(cell);
        case start:
        case end: return cell == "Unknown" || cell == "None" || (cell.size() > 8 && DateReader().read(cell));
        case other_duration:
        case elapsed: return parse_sacct_duration(cell, std::nullopt).has_value();
        case time_limit: return cell.empty() || word || parse_sacct_duration(cell, std::nullopt);
        case state: return parse_state(cell.substr(0, cell.find(' '))) || (word && cell == to_upper(cell));
        case elapsed_raw:
        case nodes:
        case alloc_nodes:
        case cpus:
        case alloc_cpus: return parse_sacct_count(cell).has_value();
        case alloc_tres:
        case req_tres: return JobTotals().add_tres(cell, false);
        default: return true;
    }
}

/// sacct prints a name such as `a|b` as it is, which makes a row of too many cells. This finds the ways to give the
/// surplus to free-text columns that leave every other column a cell that suits it.
class Rejoining {
public:
    Rejoining(std::span<const SacctColumn> columns, const Cells& cells) : columns_(columns), cells_(cells) {}

    /// Each has a cell for each column. There are none if the search grows too long.
    [[nodiscard]] std::vector<Cells> readings() && {
        // A value seldom starts or ends with the delimiter, which tells `a|b` beside an empty cell from `a` and `b|`.
        search(0, true);
        if (readings_.empty()) search(0, false);
        return steps_left_ > 0 ? std::move(readings_) : std::vector<Cells>();
    }

private:
    /// Extends `joined_` from the cell `first`, and then restores it.
    void search(std::size_t first, bool tidy) {
        const std::size_t known = joined_.size();
        for (; joined_.size() < columns_.size() && !is_free_text(columns_[joined_.size()]); ++first) {
            if (!suits(columns_[joined_.size()], cells_[first])) break;
            joined_.push_back(cells_[first]);
        }
        if (joined_.size() == columns_.size()) {
            if (first == cells_.size()) readings_.push_back(joined_);
        } else if (is_free_text(columns_[joined_.size()])) {
            const std::size_t end = cells_.size() - (columns_.size() - joined_.size()) + 1;
            for (std::size_t last = first; last < end && --steps_left_ > 0; ++last) {
                if (tidy && last > first && (cells_[first].empty() || cells_[last].empty())) continue;
                joined_.emplace_back(cells_[first].data(), cells_[last].data() + cells_[last].size());
                search(last + 1, tidy);
                joined_.pop_back();
            }
        }
        joined_.resize(known);
    }

    std::span<const SacctColumn> columns_;
    const Cells& cells_;
    Cells joined_;
    std::vector<Cells> readings_;
    int steps_left_ = 2000;
};

}  // namespace

void SacctRows::adopt(SacctHeader header) {
    header_ = std::move(header);
    position_.fill(absent);
    for (std::size_t at = header_.columns.size(); at-- > 0;) position_[index(header_.columns[at])] = at;
}

bool SacctRows::next() {
    while (auto line = lines_.next()) {
        if (header_.quoting && line->find('"') != std::string_view::npos) {
            line = quoted_.cut(*line, header_.delimiter, lines_, cells_);
        } else {
            split_plain(*line, header_.delimiter, cells_);
        }
        if (cells_.size() == header_.columns.size() && starts_with_digit((*this)[SacctColumn::submit])) return true;
        if (!is_job_row(*line)) continue;
        if (!header_.quoting) mend_broken_row(*line);
        fit_to_header();
        return true;
    }
    return false;
}

bool SacctRows::is_job_row(std::string_view line) {
    if (std::ranges::all_of(cells_, [](std::string_view cell) { return trim(cell).empty(); })) return false;
    if (line.starts_with('#') && cells_.size() < header_.named) return false;
    auto header = SacctHeader::read(line);
    if (!header) return true;
    if (const std::string fault = header->fault(); !fault.empty()) throw lines_.error(fault);
    adopt(std::move(*header));
    return false;
}

/// sacct prints a line end in a name or a comment as it is. Only a perfect fit is taken for that, since a row that was
/// cut short must not swallow the next.
void SacctRows::mend_broken_row(std::string_view line) {
    const auto is_broken = [&](std::size_t cells) {
        return cells < header_.named && is_free_text(header_.columns[cells - 1]);
    };
    if (!is_broken(cells_.size())) return;
    const Error fault = width_fault(cells_.size());
    mended_ = line;
    for (std::size_t cells = cells_.size(); is_broken(cells);) {
        const auto more = lines_.next();
        if (!more || mended_.size() > max_line_bytes) throw Error(fault);
        mended_.append("\n").append(*more);
        cells += std::ranges::count(*more, header_.delimiter);
    }
    split_plain(mended_, header_.delimiter, cells_);
    if (cells_.size() != header_.columns.size() || !std::ranges::equal(header_.columns, cells_, suits))
        throw Error(fault);
}

void SacctRows::fit_to_header() {
    const std::size_t width = header_.columns.size();
    const std::size_t found = cells_.size();
    // Lists of nodes, partitions and TRES hold commas too, so nothing can be told from a surplus of those.
    if (found > width && header_.delimiter != ',') {
        const std::vector<Cells> readings = Rejoining(header_.columns, cells_).readings();
        for (const Cells& other : readings) require_agreement(readings.front(), other);
        if (!readings.empty()) cells_ = readings.front();
    }
    while (cells_.size() > width && trim(cells_.back()).empty()) cells_.pop_back();
    if (cells_.size() < header_.named || cells_.size() > width) throw width_fault(found);
}

void SacctRows::require_agreement(const Cells& one, const Cells& other) const {
    for (std::size_t at = 0; at < one.size(); ++at) {
        const SacctColumn column = header_.columns[at];
        if (one[at] == other[at] || column == SacctColumn::job_name || column >= SacctColumn::remark) continue;
        throw lines_.error(fmt::format("a value holds '{}', so {} may be {} or {}; export with another --delimiter",
                                       header_.delimiter, column_name(column), shown(one[at]), shown(other[at])));
    }
}

Error SacctRows::width_fault(std::size_t found) const {
    const std::size_t width = header_.columns.size();
    return lines_.error(fmt::format(
        "the header has {} columns, but this row has {}{}", width, found,
        found > width ? "; quote the values that hold the delimiter, or export with another --delimiter" : ""));
}

}  // namespace gemello
