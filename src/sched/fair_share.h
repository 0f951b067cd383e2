#pragma once

#include <utility>
#include <vector>

#include "request/associations.h"
#include "sched/share_tree.h"

namespace gemello {

/// The associations' usage, and the fair-share factors that follow from it.
///
/// Usage halves every half-life H. Rather than shrink old usage, a second at time t counts 2^(t/H): that keeps every
/// ratio, and needs no work as time passes. With G the integral of 2^(t/H), an association's usage is
/// `settled + rate * G(t)`, and a job that starts or ends only moves value between the two terms.
class FairShare {
public:
    FairShare(const Associations& associations, const Priority& settings, Instant now);

    /// From `when` on, the association is charged `rate` more each second; less, if `jobs` is -1.
    void charge(AssociationId association, double rate, int jobs, Instant when);
    /// Fixes the usage from which `factor` is computed. No charge may have been made for a later time.
    void snapshot(Instant when);
    /// Forgets all usage from before `when`.
    void reset(Instant when);
    /// As of the snapshot. An association that is newer stands as one without usage.
    [[nodiscard]] double factor(AssociationId association) { return tree().factor(association); }
    [[nodiscard]] const ShareTree& tree() {
        if (!std::exchange(ranked_, true)) tree_.rank(snapshot_);
        return tree_;
    }
    /// Ranks the associations that are newer than the snapshot, too.
    void include_newcomers();
    /// Decayed as of `when`. No charge may have been made for a later time.
    [[nodiscard]] double usage(AssociationId association, Instant when);

private:
    struct Usage {
        double settled = 0;
        double rate = 0;
        int jobs = 0;
    };

    [[nodiscard]] double integral(Instant when) const;
    void move_origin(Instant when);

    const Associations& associations_;
    Seconds half_life_;
    Instant origin_;
    IdVector<AssociationId, Usage> usage_;
    IdVector<AssociationId, double> snapshot_;

    bool ranked_ = true;
    ShareTree tree_;
};

}  // namespace gemello
