#pragma once

#include <span>
#include <vector>

#include "request/associations.h"

namespace gemello {

/// Turns usage into fair-share factors, from 0 to 1, by one of Slurm's algorithms.
///
/// Fair Tree ranks the users by walking the account tree, siblings in the order of shares over usage. The classic
/// factor is 2^(-U/S), where U is a user's part of all usage, drawn towards that of the accounts above, and S is its
/// part of all shares. As in Slurm, the idle user `root` holds one share of the root account.
class ShareTree {
public:
    /// What `sshare` shows of an association.
    struct Figures {
        double norm_shares = 0;
        double effective_usage = 0;
        double level = 0;
    };

    ShareTree(const Associations& associations, const Priority& settings)
        : associations_(associations), settings_(settings) {}

    /// `usage` is of the first so many associations, to any scale.
    void rank(const IdVector<AssociationId, double>& usage);

    [[nodiscard]] double factor(AssociationId id) const { return index(id) < factors_.size() ? factors_[id] : 1; }
    [[nodiscard]] IdVector<AssociationId, Figures> figures() const;

private:
    /// An association among those that it is compared with: accounts without shares of their own are passed through.
    struct Sibling {
        double level = 0;   ///< Its part of its siblings' shares over its part of their usage.
        double shares = 0;  ///< Its part of its siblings' shares.
        double norm_shares = 0;
        double effective_usage = 0;
        AssociationId id{};  ///< The root's own stands for the user `root`, too.
        std::uint32_t first_child = 0;
        std::uint32_t children = 0;
        bool user = false;
        bool inherits = false;
    };

    using Usage = IdVector<AssociationId, double>;

    void lay_out(std::size_t count);
    void sort_children(const Sibling& parent, const Usage& usage, bool from_scratch);
    void rank_children(const Sibling& parent, bool tied);
    void weigh_children(const Sibling& parent, const Usage& usage);
    [[nodiscard]] std::span<Sibling> children(const Sibling& parent) {
        return std::span(tree_).subspan(parent.first_child, parent.children);
    }

    const Associations& associations_;
    const Priority& settings_;
    /// Breadth first, from the root. Siblings stay nearly sorted from one ranking to the next.
    std::vector<Sibling> tree_;
    IdVector<AssociationId, double> factors_;
    double users_ = 0;
    double users_left_ = 0;
    double rank_ = 0;
};

}  // namespace gemello
