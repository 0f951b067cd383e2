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
    Multifactor(const Machine& machine, const Associations& associations, Instant now);

    /// Returns whether a new period has begun, and so priorities may have changed.
    bool advance(Instant now);
    [[nodiscard]] Instant next_period() const { return period_start_ + weights_.period; }

    /// Charges a job's run to its association from `when` on, or stops if `jobs` is -1.
    void charge(const Terms& terms, const Run& run, int jobs, Instant when);
    /// Counts all charges so far, without waiting for the next period.
    void settle(Instant now) { fair_share_.snapshot(now); }

    /// The points that never change: QOS, partition, size and nice.
    [[nodiscard]] double fixed_points(const Job& job, const Route& route) const;
    [[nodiscard]] double share_points(AssociationId association) {
        return weights_.weight_fair_share == 0
                   ? 0
                   : static_cast<double>(weights_.weight_fair_share) * fair_share_.factor(association);
    }
    /// From the sum of the two above, and the time at which the job became eligible.
    [[nodiscard]] std::uint32_t priority(double points, Instant eligible) const {
        const Seconds age = std::clamp(period_start_ - eligible, Seconds(0), weights_.max_age);
        const double sum = points + static_cast<double>(age.count()) * points_a_second_;
        // A sum that is whole must not fall below it by rounding.
        return static_cast<std::uint32_t>(std::clamp(sum + 1e-6, 1.0, 4294967294.0));
    }

    /// The whole tree, parents before their children.
    [[nodiscard]] std::vector<ShareRow> shares(Instant now);
    [[nodiscard]] PriorityFactors factors(const Job& job, const Route& route, Instant eligible);

private:
    [[nodiscard]] double size_factor(const Route& route) const;
    [[nodiscard]] double partition_factor(const Route& route) const;
    [[nodiscard]] double qos_factor(const Route& route) const;

    const Machine& machine_;
    const Associations& associations_;
    const Priority& weights_;
    double points_a_second_;
    std::int64_t top_qos_ = 1;
    std::int64_t top_partition_ = 1;
    Resources whole_machine_;
    Instant period_start_ = Instant::min() + forever;
    FairShare fair_share_;
};

}  // namespace gemello
