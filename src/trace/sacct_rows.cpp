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

/// sacct prints a name such as `a|b` as it is, which makes a row of too many cells. This finds the free-text columns
/// that the surplus belongs to, from where the columns between them find cells that suit them.
class Rejoining {
public:
    Rejoining(std::span<const SacctColumn> columns, const Cells& cells) : columns_(columns), cells_(cells) {
        for (std::size_t column = 0; column < columns.size(); ++column) {
            if (is_free_text(columns[column])) free_.push_back(column);
        }
    }

    /// A cell for each column, with the surplus as far to the right or left as it can be. Empty if nothing suits.
    [[nodiscard]] Cells cells(bool rightmost) const {
        // The columns before the first free one have no surplus cell to their left, and those after the last have all.
        std::vector<std::size_t> shifts(free_.size() + 1);
        const std::size_t surplus = shifts.back() = cells_.size() - columns_.size();
        if (free_.empty() || !run_suits(0, 0) || !run_suits(free_.size(), surplus)) return {};
        for (std::size_t step = 1; step < free_.size(); ++step) {
            const std::size_t run = rightmost ? step : free_.size() - step;
            std::size_t& shift = shifts[run] = shifts[rightmost ? run - 1 : run + 1];
            for (; !run_suits(run, shift); rightmost ? ++shift : --shift) {
                if (shift == (rightmost ? surplus : 0)) return {};
            }
        }
        Cells joined;
        for (std::size_t column = 0, run = 0; column < columns_.size(); ++column) {
            const std::string_view first = cells_[column + shifts[run]];
            if (is_free_text(columns_[column])) ++run;
            const std::string_view last = cells_[column + shifts[run]];
            joined.emplace_back(first.data(), last.data() + last.size());
        }
        return joined;
    }

private:
    /// A run is the columns between two free ones.
    [[nodiscard]] bool run_suits(std::size_t run, std::size_t shift) const {
        const std::size_t end = run < free_.size() ? free_[run] : columns_.size();
        for (std::size_t column = run == 0 ? 0 : free_[run - 1] + 1; column < end; ++column) {
            if (!suits(columns_[column], cells_[column + shift])) return false;
        }
        return true;
    }

    std::span<const SacctColumn> columns_;
    const Cells& cells_;
    std::vector<std::size_t> free_;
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
            line = split_quoted(*line);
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

std::string_view SacctRows::split_quoted(std::string_view line) {
    const std::int64_t first_line = lines_.line();
    unquoted_.clear();
    ends_.clear();
    bool inside = false;
    for (std::size_t at = 0; at < line.size() || inside;) {
        if (at == line.size()) {
            const auto more = unquoted_.size() < max_line_bytes ? lines_.next() : std::nullopt;
            if (!more) throw Error(lines_.file(), first_line, "a quote opens here and is never closed");
            line = *more;
            at = 0;
            unquoted_ += '\n';
            continue;
        }
        const char c = line[at++];
        const std::size_t first = ends_.empty() ? 0 : ends_.back() + 1;
        if (c == '"' && inside) {
            inside = line.substr(at).starts_with('"');
            if (inside) unquoted_ += line[at++];
        } else if (c == '"' && trim(std::string_view(unquoted_).substr(first)).empty()) {
            inside = true;
        } else {
            if (c == header_.delimiter && !inside) ends_.push_back(unquoted_.size());
            unquoted_ += c;
        }
    }
    ends_.push_back(unquoted_.size());
    cells_.clear();
    std::size_t first = 0;
    for (const std::size_t end : ends_) {
        cells_.emplace_back(unquoted_.data() + first, end - first);
        first = end + 1;
    }
    return line;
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
    unquoted_ = line;
    for (std::size_t cells = cells_.size(); is_broken(cells);) {
        const auto more = lines_.next();
        if (!more || unquoted_.size() > max_line_bytes) throw Error(fault);
        unquoted_.append("\n").append(*more);
        cells += std::ranges::count(*more, header_.delimiter);
    }
    split_plain(unquoted_, header_.delimiter, cells_);
    if (cells_.size() != header_.columns.size() || !std::ranges::equal(header_.columns, cells_, suits))
        throw Error(fault);
}

void SacctRows::fit_to_header() {
    const std::size_t width = header_.columns.size();
    const std::size_t found = cells_.size();
    // Lists of nodes, partitions and TRES hold commas too, so nothing can be told from a surplus of those.
    if (found > width && header_.delimiter != ',') {
        const Rejoining rejoining(header_.columns, cells_);
        Cells one = rejoining.cells(true);
        const Cells other = rejoining.cells(false);
        for (std::size_t at = 0; at < std::min(one.size(), other.size()); ++at) {
            const SacctColumn column = header_.columns[at];
            if (one[at] == other[at] || column == SacctColumn::job_name || column >= SacctColumn::remark) continue;
            throw lines_.error(fmt::format("a value holds '{}', so {} may be {} or {}; export with another --delimiter",
                                           header_.delimiter, column_name(column), shown(one[at]), shown(other[at])));
        }
        if (!one.empty()) cells_ = std::move(one);
    }
    while (cells_.size() > width && trim(cells_.back()).empty()) cells_.pop_back();
    if (cells_.size() < header_.named || cells_.size() > width) throw width_fault(found);
}

Error SacctRows::width_fault(std::size_t found) const {
    const std::size_t width = header_.columns.size();
    return lines_.error(fmt::format("the header has {} columns, but this row has {}{}", width, found,
                                    found > width ? "; quote the values that hold the delimiter" : ""));
}

}  // namespace gemello
