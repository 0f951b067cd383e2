#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sched/fair_share.h"
#include "sched/job.h"
#include "sched/standing.h"

namespace gemello {

/// Slurm's multifactor priority. Age and fair share are taken at the last multiple of the priority period.
class Multifactor {
public:
    /// Usage is kept if fair share has a weight, or if it may be `shown`.
    Multifactor(const Machine& machine, const Associations& associations, Instant now, bool shown = false);

    /// Returns whether a new period has begun, and so priorities may have changed.
    bool advance(Instant now);
    [[nodiscard]] Instant next_period() const { return period_start_ + weights_.period; }
    [[nodiscard]] const Priority& settings() const { return weights_; }

    /// Charges a job's run to its association from `when` on, or stops if `jobs` is -1.
    void charge(const Terms& terms, const Run& run, int jobs, Instant when);
    /// Counts all charges so far, without waiting for the next period.
    void settle(Instant now) { fair_share_.snapshot(now); }

    /// The points that never change: all but those of age and fair share.
    [[nodiscard]] double fixed_points(const Job& job, const Route& route) const;
    [[nodiscard]] double share_points(AssociationId association) {
        return weights_.weight_fair_share == 0
                   ? 0
                   : static_cast<double>(weights_.weight_fair_share) * fair_share_.factor(association);
    }
    /// From the sum of the two above, and the time from which the job's age counts.
    [[nodiscard]] std::uint32_t priority(double points, Instant accrued) const {
        const double sum = points + static_cast<double>(age(accrued).count()) * points_a_second_;
        // A sum that is whole must not fall below it by rounding.
        return static_cast<std::uint32_t>(std::clamp(sum + 1e-6, 1.0, 4294967294.0));
    }
    [[nodiscard]] std::uint32_t priority(const Job& job, const Route& route) {
        return std::max(route.highest_priority,
                        priority(fixed_points(job, route) + share_points(route.terms->association), job.accrued));
    }

    /// The whole tree, parents before their children.
    [[nodiscard]] std::vector<ShareRow> shares(Instant now);
    [[nodiscard]] PriorityFactors factors(const Job& job, const Route& route);

private:
    struct TresWeight {
        Meter meter;
        double weight = 0;
        IdVector<PartitionId, double> whole;  ///< What a job's amount is divided by.
    };

    [[nodiscard]] Seconds age(Instant accrued) const {
        return std::clamp(period_start_ - accrued, Seconds(0), weights_.max_age);
    }
    [[nodiscard]] TresWeight weigh(const std::string& tres, double weight) const;
    [[nodiscard]] double size_factor(const Route& route) const;
    [[nodiscard]] double partition_factor(const Route& route) const;
    [[nodiscard]] double qos_factor(const Route& route) const;
    [[nodiscard]] double association_factor(const Route& route) const;
    [[nodiscard]] static double tres_factor(const TresWeight& tres, const Route& route);

    const Machine& machine_;
    const Associations& associations_;
    const Priority& weights_;
    bool keeps_usage_;
    double points_a_second_;
    std::int64_t top_qos_ = 1;
    std::int64_t top_partition_ = 1;
    std::int64_t top_association_ = 1;
    Resources whole_machine_;
    std::vector<TresWeight> tres_;
    Instant period_start_;
    Instant last_reset_;
    FairShare fair_share_;
};

}  // namespace gemello
