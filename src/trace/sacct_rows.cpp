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
    using enum SacctColumn;
    return column == job_name || column == constraints || column == submit_line || column == remark;
}

/// Whether sacct's own spelling of a column has the delimiter, as a list has a comma and a time a colon.
bool may_hold(SacctColumn column, std::string_view delimiter) {
    using enum SacctColumn;
    const auto is_among = [&](std::string_view signs) { return signs.find(delimiter) != signs.npos; };
    switch (column) {
        case job_id: return is_among(",-:_");
        case submit:
        case eligible:
        case start:
        case end:
        case elapsed:
        case time_limit:
        case other_duration: return is_among(":- ");
        case state: return is_among(" _");
        case alloc_tres:
        case req_tres: return is_among(",:/=");
        case node_list: return is_among(",- ");
        case partition: return is_among(",");
        case dependency: return is_among(",:");
        default: return is_free_text(column);
    }
}

/// `cpu=8`.
bool is_tres_item(std::string_view cell) {
    const std::size_t equals = cell.find('=');
    return equals != cell.npos && cell.find(' ') == cell.npos && parse_sacct_count(cell.substr(equals + 1));
}

/// A list names nothing twice, which tells where one ends and the next begins.
bool is_tres_list(std::string_view cell) {
    Cells items = split(cell, ',');
    if (!std::ranges::all_of(items, is_tres_item)) return false;
    for (std::string_view& item : items) item = item.substr(0, item.find('='));
    std::ranges::sort(items);
    return std::ranges::adjacent_find(items) == items.end();
}

/// Whether `cell` has the looks of a value of `column`.
bool suits(SacctColumn column, std::string_view cell, std::string_view delimiter, const DateStyle& dates) {
    using enum SacctColumn;
    cell = trim(cell);
    const bool word = !cell.empty() && std::isalpha(static_cast<unsigned char>(cell.front())) != 0;
    const bool closed = std::ranges::count(cell, '[') == std::ranges::count(cell, ']');
    const auto colons = std::ranges::count(cell, ':');
    const bool whole_clock = delimiter != ":" || colons == 2;
    const auto is_date = [&] { return whole_clock && cell.size() >= 8 && DateReader(dates).read(cell); };
    const auto is_duration = [&] { return whole_clock && parse_sacct_duration(cell, std::nullopt); };
    const auto lacks = [&](std::string_view signs) { return cell.find_first_of(signs) == cell.npos; };
    switch (column) {
        case job_id:
        case job_id_raw: return starts_with_digit(cell) && closed && (cell.ends_with(']') || lacks(",:"));
        case submit: return is_date();
        case eligible:
        case start:
        case end: return cell == "Unknown" || cell == "None" || is_date();
        case other_duration:
        case elapsed: return is_duration();
        case time_limit: return cell.empty() || (word && lacks(" :-")) || is_duration();
        case state:
            return word && (lacks(" :") ? parse_state(cell) || cell == to_upper(cell)
                                        : std::ranges::count(cell, ' ') == 2 && cell.find(" by ") != cell.npos);
        case elapsed_raw:
        case nodes:
        case alloc_nodes:
        case cpus:
        case alloc_cpus: return parse_sacct_count(cell).has_value();
        case alloc_tres:
        case req_tres: return is_tres_list(cell);
        case node_list: return cell.empty() || cell == "None assigned" || (word && closed && lacks("= "));
        case user:
        case account:
        case partition:
        case qos:
        case reservation: return lacks("=");
        default: return true;
    }
}

/// sacct prints a name such as `a|b` as it is, which makes a row of too many cells. This finds the ways to give the
/// surplus to columns that may hold the delimiter which leave every column a cell that suits it.
class Rejoining {
public:
    Rejoining(const SacctHeader& header, const DateStyle& dates, const Cells& cells)
        : columns_(header.columns), delimiter_(header.delimiter), dates_(dates), cells_(cells) {}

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
        for (; joined_.size() < columns_.size() && !may_hold(columns_[joined_.size()], delimiter_); ++first) {
            if (!suits(columns_[joined_.size()], cells_[first], delimiter_, dates_)) break;
            joined_.push_back(cells_[first]);
        }
        if (joined_.size() == columns_.size()) {
            if (first == cells_.size()) readings_.push_back(joined_);
        } else if (const SacctColumn column = columns_[joined_.size()]; may_hold(column, delimiter_)) {
            const std::size_t end = cells_.size() - (columns_.size() - joined_.size()) + 1;
            for (std::size_t last = first; last < end && --steps_left_ > 0; ++last) {
                if (tidy && last > first && (is_foreign(column, first) || is_foreign(column, last))) continue;
                joined_.emplace_back(cells_[first].data(), cells_[last].data() + cells_[last].size());
                if (suits(column, joined_.back(), delimiter_, dates_)) search(last + 1, tidy);
                joined_.pop_back();
            }
        }
        joined_.resize(known);
    }

    /// Whether a cell is more likely a neighbour's than an end of this column's value.
    [[nodiscard]] bool is_foreign(SacctColumn column, std::size_t cell) const {
        return cells_[cell].empty() || (delimiter_ == "," && is_free_text(column) && is_tres_item(cells_[cell]));
    }

    std::span<const SacctColumn> columns_;
    std::string_view delimiter_;
    const DateStyle& dates_;
    const Cells& cells_;
    Cells joined_;
    std::vector<Cells> readings_;
    int steps_left_ = 20000;
};

}  // namespace

void SacctRows::adopt(SacctHeader header) {
    header_ = std::move(header);
    position_.fill(absent);
    for (std::size_t at = header_.columns.size(); at-- > 0;) position_[index(header_.columns[at])] = at;
}

inline void SacctRows::cut(std::string_view line) {
    const std::string& delimiter = header_.delimiter;
    delimiter.size() == 1 ? split_plain(line, delimiter.front(), cells_) : split_at(line, delimiter, cells_);
}

bool SacctRows::next() {
    while (auto line = lines_.next()) {
        if (header_.quoting && line->find('"') != std::string_view::npos) {
            line = quoted_.cut(*line, header_.delimiter.front(), lines_, cells_);
        } else {
            cut(*line);
        }
        if (cells_.size() == header_.columns.size() &&
            (starts_with_digit((*this)[SacctColumn::submit]) || starts_with_digit((*this)[SacctColumn::job_id])))
            return any_row_ = true;
        if (!is_job_row(*line)) continue;
        if (!header_.quoting) mend_broken_row(*line);
        fit_to_header();
        return any_row_ = true;
    }
    return false;
}

bool SacctRows::is_job_row(std::string_view line) {
    if (std::ranges::all_of(cells_, [](std::string_view cell) { return trim(cell).empty(); })) return false;
    if (line.starts_with('#') && cells_.size() < header_.named) return false;
    auto header = SacctHeader::read(line);
    if (!header || (header->delimiter == " " && !header->fault().empty())) return true;
    if (const std::string fault = header->fault(); !fault.empty()) throw lines_.error(fault);
    adopt(std::move(*header));
    joined_ = any_row_;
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
        cut(*more);
        cells += cells_.size() - 1;
    }
    cut(mended_);
    const auto fits = [&](SacctColumn column, std::string_view cell) {
        return suits(column, cell, header_.delimiter, dates_);
    };
    if (cells_.size() != header_.columns.size() || !std::ranges::equal(header_.columns, cells_, fits))
        throw Error(fault);
}

void SacctRows::fit_to_header() {
    const std::size_t width = header_.columns.size();
    const std::size_t found = cells_.size();
    if (found > width) {
        const std::vector<Cells> readings = Rejoining(header_, dates_, cells_).readings();
        for (const Cells& other : readings) require_agreement(readings.front(), other);
        if (!readings.empty()) cells_ = readings.front();
    }
    while (cells_.size() > width && trim(cells_.back()).empty()) cells_.pop_back();
    if (cells_.size() < header_.named || cells_.size() > width) throw width_fault(found);
}

void SacctRows::require_agreement(const Cells& one, const Cells& other) const {
    for (std::size_t at = 0; at < one.size(); ++at) {
        const SacctColumn column = header_.columns[at];
        if (one[at] == other[at] || column == SacctColumn::job_name || column == SacctColumn::submit_line ||
            column >= SacctColumn::remark)
            continue;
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
