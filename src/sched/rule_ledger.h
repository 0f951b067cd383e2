#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <string_view>
#include <vector>

#include "request/allocation.h"
#include "request/terms.h"
#include "sched/timeline.h"

namespace gemello {

/// Counts jobs against the `Rule`s that span jobs, and against the machine's licences.
///
/// As in Slurm, the minutes that running jobs have used, and have left, are brought up to date once in each priority
/// period. So within a period only the end of a job can lift a limit.
class RuleLedger {
public:
    RuleLedger(const Machine& machine, Instant now);

    /// Returns whether limits on minutes may have eased.
    bool advance(Instant now);
    /// When minutes next change so as to matter.
    [[nodiscard]] Instant next_wake(bool any_waiting, bool any_running) const;

    [[nodiscard]] std::string_view stops(const Terms& terms, const Resources& job, Seconds time_limit);
    /// Counts a job in (1) or out (-1). `booked` is from when it is counted in up to its time limit.
    void count(const Terms& terms, const Allocation& allocation, Interval booked, int sign);
    /// Adds the minutes of a run, or a part of one, that was never counted in.
    void recall(const Terms& terms, const Allocation& allocation, Interval ran);

    [[nodiscard]] bool counts_minutes_used() const { return !of_minutes_used_.empty(); }
    /// Terms share a count if they have the same address here.
    [[nodiscard]] std::vector<const void*> addresses(const Terms& terms);

    /// Whether a limit on minutes used ends running jobs now: any at all, and this one.
    [[nodiscard]] bool any_spent();
    [[nodiscard]] bool spent(const Terms& terms, const Allocation& allocation);

private:
    /// Amounts are weighted by the usage factor if they are of minutes. Times are seconds from `origin_`.
    struct Count {
        bool decays = true;
        std::int64_t most_minutes = unlimited;  ///< If it is a limit on minutes used.
        std::int64_t jobs = 0;
        double held = 0;
        double until_limits = 0;  ///< The sum of each job's amount times the end of its limit.
        double late = 0;          ///< Likewise for the time by which a job came after `period`.
        double used = 0;
        Instant period;
    };

    const std::vector<Count*>& counts(const Terms& terms);
    Count& current(Count& count) const;
    /// What one unit, held for an interval, still counts for in this period.
    [[nodiscard]] double decayed(const Count& count, Interval when) const;
    [[nodiscard]] double weight(const Terms& terms, const Rule& rule, const Allocation& allocation) const;
    [[nodiscard]] bool passes(const Rule& rule, Count& count, double amount, Seconds time_limit, double factor) const;
    [[nodiscard]] double seconds(Instant when) const { return static_cast<double>((when - origin_).count()); }

    const Machine& machine_;
    Instant origin_;
    Instant now_;
    Instant period_;
    Instant reset_;
    bool timed_ = false;
    std::deque<Count> all_;
    std::vector<Count*> of_minutes_used_;
    absl::flat_hash_map<std::tuple<Allowance::Kind, std::string, std::int64_t, std::uint32_t>, Count*> index_;
    IdVector<TermsId, std::vector<Count*>> by_terms_;  ///< One for each rule; null if it is of one job.
    std::vector<std::int64_t> licenses_used_;
};

}  // namespace gemello
