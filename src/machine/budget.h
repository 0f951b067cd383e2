#pragma once

#include <chrono>
#include <string_view>

#include "machine/machine.h"

namespace gemello {

/// Null if the partition draws on none.
[[nodiscard]] const Budget* budget_of(const Machine& machine, PartitionId partition);

/// The core-hours that an account has for each term.
[[nodiscard]] double allowance(const Budget& budget, std::string_view account);

/// The calendar month, in UTC.
[[nodiscard]] std::chrono::year_month month_of(Instant time);

/// The first month of the budget's term that holds `now`. Terms follow one another from the month of `since`.
[[nodiscard]] std::chrono::year_month term_start(const Budget& budget, Instant since, Instant now);

}  // namespace gemello
