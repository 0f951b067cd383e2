#include "machine/budget.h"

#include <algorithm>

namespace gemello {

const Budget* budget_of(const Machine& machine, PartitionId partition) {
    const auto found = std::ranges::find_if(
        machine.budgets, [&](const Budget& budget) { return std::ranges::count(budget.partitions, partition) > 0; });
    return found == machine.budgets.end() ? nullptr : &*found;
}

double allowance(const Budget& budget, std::string_view account) {
    const auto own = std::ranges::find_if(budget.accounts, [&](const auto& entry) { return entry.first == account; });
    return own == budget.accounts.end() ? budget.core_hours : own->second;
}

std::chrono::year_month month_of(Instant time) {
    const std::chrono::year_month_day date(std::chrono::floor<std::chrono::days>(time));
    return date.year() / date.month();
}

std::chrono::year_month term_start(const Budget& budget, Instant since, Instant now) {
    const std::chrono::months passed = month_of(std::max(now, since)) - month_of(since);
    return month_of(since) + passed - passed % budget.months;
}

}  // namespace gemello
