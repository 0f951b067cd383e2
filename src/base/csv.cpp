#include "base/csv.h"

#include <array>

namespace gemello {
namespace {

using CharSet = std::array<bool, 256>;

constexpr CharSet set_of(std::string_view chars) {
    CharSet set{};
    for (const unsigned char c : chars) set[c] = true;
    return set;
}

constexpr CharSet needs_quotes = set_of(",;\"\t\r\n");
constexpr CharSet starts_formula = set_of("=+-@\t\r");

}  // namespace

void append_csv_field(std::string_view text, std::string& line) {
    if (text.empty()) return;
    bool quoted = false;
    for (const unsigned char c : text) quoted |= needs_quotes[c];
    if (quoted) line += '"';
    if (starts_formula[static_cast<unsigned char>(text.front())]) line += '\'';
    if (!quoted) {
        line += text;
        return;
    }
    for (const char c : text) line.append(c == '"' ? 2 : 1, c);
    line += '"';
}

}  // namespace gemello
