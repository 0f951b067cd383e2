#include "live/charges.h"

#include <algorithm>

#include "machine/budget.h"

namespace gemello {

Resources resources_of(const Machine& machine, const TresCounts& counts) {
    Resources held;
    for (std::size_t tres = 0; tres < resource_count(machine); ++tres)
        held[tres] = amount(counts, tres_name(machine, tres));
    return held;
}

double hourly_charge(const Machine& machine, std::string_view partition, const TresCounts& counts) {
    const auto id = machine.partitions.find(partition);
    // The job's own `billing` is rounded down, as Slurm shows it.
    return id ? billing(machine, machine.partitions[*id], resources_of(machine, counts)) : 0;
}

Charge charge_for(const Machine& machine, const std::string& user, const JobRecord& job, Instant now) {
    const std::chrono::year_month month = month_of(now);
    const std::chrono::duration<double, std::ratio<3600>> hours = job.time_run(now);
    return {user, job.partition, static_cast<int>(month.year()), static_cast<unsigned>(month.month()),
            hourly_charge(machine, job.partition, job.tres) * hours.count()};
}

void Charges::add(const std::string& account, const Charge& charge) {
    std::vector<Charge>& charges = by_account[account];
    const auto like = std::ranges::find_if(charges, [&](const Charge& other) {
        return other.month == charge.month && other.year == charge.year && other.user == charge.user &&
               other.partition == charge.partition;
    });
    if (like == charges.end()) return charges.push_back(charge);
    like->core_hours += charge.core_hours;
}

void count_charge(const Charge& charge, const Machine& machine, const Budget& budget, Instant since, Instant now,
                  Spent& spent) {
    const auto month = std::chrono::year(charge.year) / std::chrono::month(charge.month);
    const auto is_its = [&](PartitionId id) { return machine.partitions[id].name == charge.partition; };
    if (month < term_start(budget, since, now) || std::ranges::none_of(budget.partitions, is_its)) return;
    spent.in_all += charge.core_hours;
    if (month == month_of(now)) spent.this_month += charge.core_hours;
}

}  // namespace gemello
