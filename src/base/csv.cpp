#include "base/csv.h"

#include <algorithm>
#include <array>

#include "base/text.h"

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

bool needs_apostrophe(std::string_view text) {
    while (text.starts_with('\'')) text.remove_prefix(1);
    return !text.empty() && starts_formula[static_cast<unsigned char>(text.front())];
}

}  // namespace

char* write_csv_field(std::string_view text, char* out) {
    const bool formula = needs_apostrophe(text);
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

std::string_view original_text(std::string_view cell) {
    return cell.starts_with('\'') && needs_apostrophe(cell) ? cell.substr(1) : cell;
}

bool is_comment_row(std::string_view row) {
    row = trim(row);
    if (!row.starts_with('#')) return false;
    // Each language has its own words, such as #DIV/0!, #NAME? or #WERT!.
    const std::string_view cell = row.substr(0, row.find_first_of(",;|\t "));
    const bool shouts = cell.size() > 3 && cell == to_upper(cell) && (cell.ends_with('!') || cell.ends_with('?'));
    return !shouts && cell != "#N/A" && cell != "#N/D" && cell != "#NV";
}

std::string_view CsvCutter::cut(std::string_view line, char delimiter, LineReader& lines,
                                std::vector<std::string_view>& cells) {
    const std::int64_t first_line = lines.line();
    unquoted_.clear();
    ends_.clear();
    bool inside = false;
    for (std::size_t at = 0; at < line.size() || inside;) {
        if (at == line.size()) {
            const auto more = unquoted_.size() < max_line_bytes ? lines.next() : std::nullopt;
            if (!more) throw Error(lines.file(), first_line, "a quote opens here and is never closed");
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
            if (c == delimiter && !inside) ends_.push_back(unquoted_.size());
            unquoted_ += c;
        }
    }
    ends_.push_back(unquoted_.size());
    cells.clear();
    std::size_t first = 0;
    for (const std::size_t end : ends_) {
        cells.emplace_back(unquoted_.data() + first, end - first);
        first = end + 1;
    }
    return line;
}

}  // namespace gemello
