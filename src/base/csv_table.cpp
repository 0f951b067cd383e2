#include "base/csv_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/replace.h"
#include "base/text.h"

namespace gemello {
namespace {

constexpr std::int64_t max_title_lines = 100;

}  // namespace

CsvTable::CsvTable(const std::filesystem::path& path, Layout layout) : layout_(std::move(layout)), lines_(path) {
    while (const auto text = lines_.line() < max_title_lines ? lines_.next() : std::nullopt) {
        if (text->find('\0') != std::string_view::npos) throw error("this is not UTF-8 text; save it as CSV in UTF-8");
        if (std::ranges::count(*text, '"') % 2 == 1 || trim(*text).starts_with("# ")) continue;
        // A title in plain words may hold the columns' names, so blanks part cells only where nothing else does.
        const bool has_marks = text->find_first_of(",;\t|") != std::string_view::npos;
        for (const char delimiter : has_marks ? std::string_view(",;\t|") : " ") {
            delimiter_ = delimiter;
            cut(*text);
            if (take_as_header()) return;
        }
    }
    throw Error(file(), 0, fmt::format("no header names {}", layout_.needs));
}

void CsvTable::cut(std::string_view line) {
    static_cast<void>(cutter_.cut(line, delimiter_, lines_, cells_));
    for (std::string_view& each : cells_) each = trim(each);
    if (delimiter_ == ' ') std::erase(cells_, "");
}

bool CsvTable::take_as_header() {
    const std::vector<std::string_view>& names = layout_.columns;
    std::vector<std::string> headings;
    std::vector<std::size_t> places(names.size(), SIZE_MAX);
    std::optional<std::size_t> twice;
    for (const std::string_view each : cells_) {
        const std::string& lower = headings.emplace_back(to_lower(each));
        const std::size_t column = layout_.column_of ? layout_.column_of(lower).value_or(names.size())
                                                     : std::ranges::find(names, lower) - names.begin();
        if (column < names.size() && std::exchange(places[column], headings.size() - 1) != SIZE_MAX) twice = column;
    }
    headings_.swap(headings);
    places_.swap(places);
    if (!layout_.is_header(*this)) {
        headings_.swap(headings);
        places_.swap(places);
        return false;
    }
    if (twice) throw error(fmt::format("two columns are named {}", names[*twice]));
    return true;
}

bool CsvTable::next() {
    while (const auto text = lines_.next()) {
        if (is_comment_row(*text)) continue;
        cut(*text);
        if (std::ranges::all_of(cells_, &std::string_view::empty)) continue;
        const auto is_figure = [](std::string_view each) { return each.find_first_of("0123456789") == 0; };
        if (std::ranges::none_of(cells_, is_figure) && take_as_header()) continue;
        if (std::any_of(cells_.begin() + std::min(headings_.size(), cells_.size()), cells_.end(),
                        std::not_fn(&std::string_view::empty)))
            throw error(fmt::format("it has {} cells, but the header {}", cells_.size(), headings_.size()));
        return true;
    }
    settle_doubts();
    return false;
}

void CsvTable::settle_doubts() const {
    // Spreadsheets part cells by semicolons where the comma parts decimals.
    const char usual = delimiter_ == ';' ? ',' : '.';
    for (const auto& [mark, other] : {std::pair('.', ','), {',', '.'}}) {
        const bool is_settled = (seen(mark).is_decimal || mark == usual) && !seen(other).is_decimal;
        if (const auto& doubt = seen(mark).doubt; doubt && !is_settled) throw Error(*doubt);
    }
}

std::string_view CsvTable::cell(std::size_t column) const {
    return places_[column] < cells_.size() ? cells_[places_[column]] : "";
}

std::string CsvTable::numeral(std::size_t column, bool mostly_whole) const {
    // A spreadsheet saves a number as it shows it.
    std::string text =
        replaced(cell(column), {{"\u00a0", ""}, {"\u202f", ""}, {"€", ""}, {"£", ""}, {"$", ""}, {"\u2212", "-"}});
    const auto is_gap = [&](std::size_t at) {
        const auto digits = [&](std::size_t from, std::size_t count) {
            return std::min(text.find_first_not_of("0123456789", from), text.size()) - from == count;
        };
        return (text[at] == ' ' || text[at] == '\'') && digits(at - 1, 1) && digits(at + 1, 3);
    };
    for (std::size_t at = 1; at < std::min<std::size_t>(text.size(), 30); ++at) {
        if (is_gap(at)) text.erase(at, 1);
    }
    text = trim(text);
    const std::size_t last = text.find_last_of(",.");
    if (last == std::string::npos) return text;
    const char mark = text[last];
    const char other = mark == ',' ? '.' : ',';
    const auto is_grouped = [](std::string_view digits, char by) {
        const std::vector<std::string_view> groups = split(digits, by);
        const auto has_three = [](std::string_view group) { return group.size() == 3 && parse_number(group); };
        return groups.size() > 1 && groups.front().size() <= 3 && parse_number(groups.front()) > 0 &&
               std::all_of(groups.begin() + 1, groups.end(), has_three);
    };
    const bool grouped = is_grouped(text, mark);
    if (grouped && (text.find(mark) < last || (mostly_whole && mark == delimiter_))) {
        seen(other).is_decimal = true;
        std::erase(text, mark);
        return text;
    }
    const auto doubt = [&] {
        return error(fmt::format(
            "in {} {}, the \"{}\" may part thousands or decimals; write it without, or with one more decimal",
            layout_.columns[column], text, mark));
    };
    if (grouped && (mostly_whole || mark == delimiter_)) throw doubt();
    if (grouped && !seen(mark).doubt) seen(mark).doubt = doubt();
    std::string whole = text.substr(0, last);
    if (is_grouped(whole, other)) std::erase(whole, other);
    whole += '.' + text.substr(last + 1);
    if (!grouped && parse_number<double>(whole)) seen(mark).is_decimal = true;
    return whole;
}

double CsvTable::number(std::size_t column, bool mostly_whole) const {
    if (cell(column).empty()) throw error(fmt::format("it has no {}", layout_.columns[column]));
    const auto value = parse_number<double>(numeral(column, mostly_whole));
    if (value && std::isfinite(*value)) return *value;
    throw error(fmt::format("{} \"{:.100}\" is not a number", layout_.columns[column], legible(cell(column))));
}

}  // namespace gemello
