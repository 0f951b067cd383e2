#include "base/table.h"

#include <fmt/core.h>

#include <algorithm>

namespace gemello {

std::string format_table(const std::vector<TableRow>& rows, std::string_view alignment, std::string_view indent) {
    std::vector<std::size_t> widths;
    for (const TableRow& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            const auto letters = std::ranges::count_if(row[column], [](char c) { return (c & 0xC0) != 0x80; });
            widths[column] = std::max<std::size_t>(widths[column], letters);
        }
    }
    std::string text;
    for (const TableRow& row : rows) {
        std::string line(indent);
        for (std::size_t column = 0; column < row.size(); ++column) {
            const bool right = column < alignment.size() && alignment[column] == 'r';
            line += fmt::format(fmt::runtime(right ? "{:>{}}  " : "{:<{}}  "), row[column], widths[column]);
        }
        line.erase(line.find_last_not_of(' ') + 1);
        (text += line) += '\n';
    }
    return text;
}

}  // namespace gemello
