#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gemello {

using TableRow = std::vector<std::string>;

/// Lines with their columns padded to one width. `alignment` has `l` or `r` for each column; the default is `l`.
[[nodiscard]] std::string format_table(const std::vector<TableRow>& rows, std::string_view alignment = "",
                                       std::string_view indent = "");

}  // namespace gemello
