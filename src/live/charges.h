#pragma once

#include <map>
#include <string>
#include <vector>

#include "live/protocol.h"

namespace gemello {

/// What one user's jobs have cost in one partition and month.
struct Charge {
    std::string user;
    std::string partition;
    std::int32_t year = 0;
    std::uint32_t month = 0;
    double core_hours = 0;

    GEMELLO_FIELDS(user, partition, year, month, core_hours)
};

/// A job's resources, by their names.
[[nodiscard]] Resources resources_of(const Machine& machine, const TresCounts& counts);

/// The core-hours that an hour costs; 0 if the machine has no such partition.
[[nodiscard]] double hourly_charge(const Machine& machine, std::string_view partition, const TresCounts& counts);

/// A run so far, by its partition's billing weights. It counts in the month of `now`.
[[nodiscard]] Charge charge_for(const Machine& machine, const std::string& user, const JobRecord& job, Instant now);

/// What the runs that have ended cost. They name partitions, so they keep their meaning when budgets change.
struct Charges {
    std::map<std::string, std::vector<Charge>> by_account;

    void add(const std::string& account, const Charge& charge);
    GEMELLO_FIELDS(by_account)
};

/// Adds the charge to `spent`, if it is of this budget and of its present term.
void count_charge(const Charge& charge, const Machine& machine, const Budget& budget, Instant since, Instant now,
                  Spent& spent);

}  // namespace gemello
