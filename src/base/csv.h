#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace gemello {

/// The most that `write_csv_field` writes for a text of this size.
[[nodiscard]] constexpr std::size_t csv_field_room(std::size_t size) {
    return 2 * size + 3;
}

/// Writes a field, quoted if need be, and returns its end. Text that a spreadsheet would take for a formula gets a
/// leading `'`.
[[nodiscard]] char* write_csv_field(std::string_view text, char* out);

[[nodiscard]] std::string csv_field(std::string_view text);

}  // namespace gemello
