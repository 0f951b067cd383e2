#include "base/csv.h"

#include <algorithm>

namespace gemello {

void append_csv_field(std::string_view text, std::string& line) {
    const auto needs_quotes = [](char c) {
        return c == ',' || c == '"' || c == '\n' || c == '\r' || c == ';' || c == '\t';
    };
    const auto starts_formula = [](char c) {
        return c == '=' || c == '+' || c == '-' || c == '@' || c == '\t' || c == '\r';
    };
    const bool quoted = std::ranges::any_of(text, needs_quotes);
    if (quoted) line += '"';
    if (!text.empty() && starts_formula(text.front())) line += '\'';
    if (!quoted) {
        line += text;
        return;
    }
    for (const char c : text) line.append(c == '"' ? 2 : 1, c);
    line += '"';
}

}  // namespace gemello
