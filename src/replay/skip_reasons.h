#pragma once

#include <string_view>

namespace gemello {

/// A sentence on one job that was skipped for this reason of `summary.json`.
[[nodiscard]] std::string_view skip_meaning(std::string_view reason);

}  // namespace gemello
