#pragma once

#include <optional>
#include <string>

#include "machine/policy.h"

namespace gemello {

/// `2025-03-01`, with or without `T08:00` or `T08:00:00`, as UTC.
[[nodiscard]] std::optional<Instant> parse_date(const std::string& text);

/// `2025-03-01T08:00:00`, or `1-00:00:00 after the start`.
[[nodiscard]] std::string moment_text(const Moment& moment);

}  // namespace gemello
