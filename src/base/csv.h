#pragma once

#include <string>
#include <string_view>

namespace gemello {

/// Appends a CSV field, quoted if need be. Text that a spreadsheet would take for a formula gets a leading `'`.
void append_csv_field(std::string_view text, std::string& line);

}  // namespace gemello
