#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/line_reader.h"

namespace gemello {

/// The most that `write_csv_field` writes for a text of this size.
[[nodiscard]] constexpr std::size_t csv_field_room(std::size_t size) {
    return 2 * size + 3;
}

/// Writes a field, quoted if need be, and returns its end. Text that a spreadsheet would take for a formula gets a
/// leading `'`, and so does text that looks as if it had got one.
[[nodiscard]] char* write_csv_field(std::string_view text, char* out);

[[nodiscard]] std::string csv_field(std::string_view text);

/// The text that `write_csv_field` was given, from the cell that `CsvCutter` makes of the field.
[[nodiscard]] std::string_view original_text(std::string_view cell);

/// Whether a row starts with `#`, and not with a spreadsheet's error such as `#N/A`.
[[nodiscard]] bool is_comment_row(std::string_view row);

/// Cuts rows whose cells may be quoted.
class CsvCutter {
public:
    /// A quoted cell may go on in further `lines`; it returns the last that it read. `cells` last until the next call.
    std::string_view cut(std::string_view line, char delimiter, LineReader& lines,
                         std::vector<std::string_view>& cells);

private:
    std::string unquoted_;
    std::vector<std::size_t> ends_;  ///< Of the cells in `unquoted_`.
};

}  // namespace gemello
