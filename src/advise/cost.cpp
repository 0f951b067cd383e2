#include "advise/cost.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"
#include "machine/budget.h"

namespace gemello {

double weight_in_bill(const Machine& machine, const Run& run, std::size_t tres) {
    return machine.partitions[run.partition].billing.weights[tres] * static_cast<double>(run.allocation.total[tres]);
}

Cost cost_of(const Machine& machine, std::span<const Trial> components, std::optional<double> own_budget) {
    Cost cost{.jobs = std::max<std::int64_t>(std::ssize(components.front().options.request.array.tasks), 1),
              .core_hours = 0};
    double heaviest = 0;
    for (const Trial& trial : components) {
        const Run& run = trial.run.value();
        const double rate = billing(machine, machine.partitions[run.partition], run.allocation.total);
        cost.per_hour += rate;
        if (run.time_limit >= forever && rate > 0) cost.core_hours.reset();
        if (cost.core_hours)
            *cost.core_hours +=
                rate * static_cast<double>(cost.jobs) * static_cast<double>(run.time_limit.count()) / 3600;
        // Where they weigh alike, the GPUs are what the job came for.
        for (std::size_t tres = 0; tres < Tres::count; ++tres) {
            const double weight = weight_in_bill(machine, run, tres);
            if (weight <= heaviest * (tres == Tres::gpu ? 1 - 1e-9 : 1 + 1e-9)) continue;
            heaviest = weight;
            cost.driver = tres;
            cost.driver_amount = run.allocation.total[tres];
        }
    }
    if (const Budget* budget = budget_of(machine, components.front().run.value().partition)) {
        cost.budget = budget->name;
        cost.budget_hours = allowance(*budget, components.front().admitted.value().account);
    }
    if (own_budget) std::tie(cost.budget_hours, cost.is_own_budget) = std::pair(own_budget, true);
    return cost;
}

std::string hours_text(double core_hours) {
    const std::string number = rounded(core_hours);
    return number + (number == "1" ? " core-hour" : " core-hours");
}

std::string rounded(double number) {
    if (number >= 100) return with_commas(std::llround(std::min(number, 9e18)));
    return number >= 1 ? fmt::format("{:.3g}", number) : fmt::format("{:.2g}", number);
}

}  // namespace gemello
