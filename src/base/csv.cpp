#include "base/csv.h"

#include <algorithm>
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

char* write_csv_field(std::string_view text, char* out) {
    const bool formula = !text.empty() && starts_formula[static_cast<unsigned char>(text.front())];
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at)
        quoted |= needs_quotes[static_cast<unsigned char>(out[at] = text[at])];
    if (!quoted && !formula) return out + text.size();

    if (quoted) *out++ = '"';
    if (formula) *out++ = '\'';
    for (const char c : text) out = std::fill_n(out, c == '"' ? 2 : 1, c);
    if (quoted) *out++ = '"';
    return out;
}

std::string csv_field(std::string_view text) {
    std::string field(csv_field_room(text.size()), '\0');
    field.resize(write_csv_field(text, field.data()) - field.data());
    return field;
}

}  // namespace gemello
