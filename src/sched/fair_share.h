#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "request/associations.h"

namespace gemello {

/// Slurm's Fair Tree: users are ranked by walking the account tree, siblings in the order of shares over usage.
///
/// Usage halves every half-life H. Rather than shrink old usage, a second at time t counts 2^(t/H): that keeps every
/// ratio, and needs no work as time passes. With G the integral of 2^(t/H), an association's usage is
/// `settled + rate * G(t)`, and a job that starts or ends only moves value between the two terms.
class FairShare {
public:
    FairShare(const Associations& associations, Seconds half_life, Instant now);

    /// From `when` on, the association is charged `rate` more each second; less, if `jobs` is -1.
    void charge(AssociationId association, double rate, int jobs, Instant when);
    /// Fixes the usage from which `factor` is computed. No charge may have been made for a later time.
    void snapshot(Instant when);
    /// From below 1 for the best placed user down towards 0: in Slurm the idle user `root` always has the first rank.
    /// An association newer than the snapshot has the next.
    [[nodiscard]] double factor(AssociationId association) {
        if (!ranked_) rank();
        return index(association) < factors_.size() ? factors_[association] : 1 - 1 / (std::max(users_, 1.0) + 1);
    }
    /// Decayed as of `when`. No charge may have been made for a later time.
    [[nodiscard]] double usage(AssociationId association, Instant when);
    /// As the snapshot has it, to a scale that is the same for all but the root.
    [[nodiscard]] double ranked_usage(AssociationId association) const {
        return index(association) < snapshot_.size() ? snapshot_[association] : 0;
    }

private:
    struct Usage {
        double settled = 0;
        double rate = 0;
        int jobs = 0;
    };

    /// An association among those that it is compared with.
    struct Sibling {
        double level = 0;   ///< Its part of its siblings' shares over its part of their usage.
        double shares = 0;  ///< Its part of its siblings' shares.
        AssociationId id{};
        std::uint32_t first_child = 0;
        std::uint32_t children = 0;
        bool user = false;
    };

    [[nodiscard]] double integral(Instant when) const;
    void move_origin(Instant when);
    void rank();
    void lay_out_tree();
    void sort_children(const Sibling& parent, bool from_scratch);
    void rank_siblings(std::span<const Sibling> siblings);
    [[nodiscard]] std::span<Sibling> children(const Sibling& parent) {
        return std::span(tree_).subspan(parent.first_child, parent.children);
    }

    const Associations& associations_;
    Seconds half_life_;
    Instant origin_;
    IdVector<AssociationId, Usage> usage_;
    IdVector<AssociationId, double> snapshot_;

    bool ranked_ = true;
    /// Breadth first, from the root. Siblings stay nearly sorted from one ranking to the next.
    std::vector<Sibling> tree_;
    IdVector<AssociationId, double> factors_;
    double users_ = 0;
    double users_left_ = 0;
};

}  // namespace gemello
