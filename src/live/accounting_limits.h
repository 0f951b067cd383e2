#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "machine/machine.h"

namespace gemello {

// The limits of a QOS or an association, as `sacctmgr` writes them.

/// Such as `GrpJobs`, `MaxTRESPerUser` and `MaxWall`, in the order in which `sacctmgr` repeats them.
[[nodiscard]] std::span<const std::string_view> limit_keys();

/// Empty if it is not set.
[[nodiscard]] std::string limit_text(Limits limits, std::string_view key, const Machine& machine);

/// -1 clears it, and resources that `text` does not name keep their limits. Returns whether `key` is a limit's.
/// Throws `Error` for a bad value.
bool set_limit(Limits& limits, std::string_view key, std::string_view text, const Machine& machine);

/// A number that is not negative, or `cleared` for -1. Throws `Error`.
[[nodiscard]] std::int64_t setting_number(std::string_view key, std::string_view text, std::int64_t cleared);

}  // namespace gemello
