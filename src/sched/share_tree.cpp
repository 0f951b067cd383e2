#include "sched/share_tree.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace gemello {

void ShareTree::rank(const Usage& usage) {
    const bool grown = factors_.size() != usage.size();
    if (grown) lay_out(usage.size());
    tree_.front().effective_usage = usage[Associations::root] > 0 ? 1 : 0;
    for (const Sibling& parent : tree_) {
        if (parent.children == 0) continue;
        settings_.fair_share == ShareAlgorithm::fair_tree ? sort_children(parent, usage, grown)
                                                          : weigh_children(parent, usage);
    }
    // The root account's, in place of that of the user `root`.
    factors_[Associations::root] = std::exp2(-tree_.front().effective_usage / static_cast<double>(settings_.dampening));
    if (settings_.fair_share != ShareAlgorithm::fair_tree) return;
    users_left_ = rank_ = users_;
    rank_children(tree_.front(), false);
}

void ShareTree::lay_out(std::size_t count) {
    IdVector<AssociationId, std::vector<AssociationId>> below(count);
    bool root_is_listed = false;
    for (std::size_t position = 1; position < count; ++position) {
        const Association& association = associations_[static_cast<AssociationId>(position)];
        AssociationId above = association.parent;
        root_is_listed |=
            above == Associations::root && association.user && associations_.name_of(*association.user) == "root";
        while (above != Associations::root && associations_[above].shares == parents_shares)
            above = associations_[above].parent;
        below[above].push_back(static_cast<AssociationId>(position));
    }
    if (!root_is_listed) below[Associations::root].push_back(Associations::root);
    factors_.resize(count);
    users_ = 0;
    tree_.assign(1, {.norm_shares = 1});
    const auto shares_of = [&](AssociationId id) {
        return static_cast<double>(std::max<std::int64_t>(associations_[id].shares, 0));
    };
    for (std::size_t at = 0; at < tree_.size(); ++at) {
        if (tree_[at].user) continue;
        const std::vector<AssociationId>& ids = below[tree_[at].id];
        tree_[at].first_child = static_cast<std::uint32_t>(tree_.size());
        tree_[at].children = static_cast<std::uint32_t>(ids.size());
        const Sibling parent = tree_[at];
        double shares = 0;
        for (const AssociationId id : ids) shares += shares_of(id);
        for (const AssociationId id : ids) {
            Sibling child{.shares = shares_of(id) / std::max(shares, 1.0),
                          .id = id,
                          .user = associations_[id].user || id == Associations::root,
                          .inherits = associations_[id].shares == parents_shares};
            const double above = settings_.fair_share == ShareAlgorithm::fair_tree ? 1 : parent.norm_shares;
            child.norm_shares = child.inherits ? parent.norm_shares : child.shares * above;
            if (child.user) ++users_;
            tree_.push_back(child);
        }
    }
}

void ShareTree::sort_children(const Sibling& parent, const Usage& usage, bool from_scratch) {
    constexpr double unused = std::numeric_limits<double>::infinity();
    const std::span<Sibling> siblings = children(parent);
    const double per_usage = usage[parent.id] > 0 ? 1 / usage[parent.id] : 0;
    for (Sibling& child : siblings) {
        child.effective_usage = child.id == Associations::root ? 0 : usage[child.id] * per_usage;
        child.level = child.inherits               ? unused
                      : child.shares == 0          ? 0
                      : child.effective_usage == 0 ? unused
                                                   : child.shares / child.effective_usage;
    }
    // Of equals, users come first.
    const auto before = [](const Sibling& one, const Sibling& other) {
        if (one.level != other.level) return one.level > other.level;
        return one.user != other.user ? one.user : one.id < other.id;
    };
    if (from_scratch) std::ranges::sort(siblings, before);
    for (auto next = siblings.begin() + 1; next != siblings.end(); ++next) {
        if (!before(*next, *(next - 1))) continue;
        const Sibling risen = *next;
        auto place = next;
        for (; place != siblings.begin() && before(risen, *(place - 1)); --place) *place = *(place - 1);
        *place = risen;
    }
}

// Users that tie have one rank. Of an account that ties with the sibling before it, the first user does.
void ShareTree::rank_children(const Sibling& parent, bool tied) {
    const Sibling* previous = nullptr;
    for (const Sibling& child : children(parent)) {
        if (previous != nullptr) tied = previous->level == child.level;
        previous = &child;
        if (!child.user) {
            rank_children(child, tied);
            continue;
        }
        if (!tied) rank_ = users_left_;
        factors_[child.id] = rank_ / users_;
        --users_left_;
    }
}

void ShareTree::weigh_children(const Sibling& parent, const Usage& usage) {
    const double per_usage = usage[Associations::root] > 0 ? 1 / usage[Associations::root] : 0;
    const auto part_of = [&](const Sibling& child) {
        return child.id == Associations::root ? 0 : usage[child.id] * per_usage;
    };
    double siblings_part = 0;
    for (const Sibling& child : children(parent)) siblings_part += child.inherits ? 0 : part_of(child);
    for (Sibling& child : children(parent)) {
        const double part = part_of(child);
        double& effective = child.effective_usage = part;
        const bool on_top = &parent == &tree_.front();
        if (child.inherits && !on_top) {
            effective = parent.effective_usage;
        } else if (!on_top && settings_.fair_share == ShareAlgorithm::classic) {
            effective += (parent.effective_usage - part) * child.shares;
        } else if (!on_top && part * child.norm_shares * parent.effective_usage > 0) {
            // Depth oblivious: where a child errs the other way than its parent, the parent's error counts for more.
            const double above = parent.effective_usage / parent.norm_shares;
            const double local = part / child.norm_shares / (siblings_part / parent.norm_shares);
            const double power =
                std::log(above) * std::log(local) >= 0 ? 1 : 1 / (1 + std::pow(5 * std::log(above), 2));
            effective = above * std::pow(local, power) * child.norm_shares;
        }
        const double counted = child.inherits ? parent.effective_usage : effective;
        factors_[child.id] = child.norm_shares > 0
                                 ? std::exp2(-counted / child.norm_shares / static_cast<double>(settings_.dampening))
                                 : 0;
    }
}

IdVector<AssociationId, ShareTree::Figures> ShareTree::figures() const {
    IdVector<AssociationId, Figures> all(factors_.size());
    for (const Sibling& each : tree_) {
        if (each.id != Associations::root || !each.user)
            all[each.id] = {each.norm_shares, each.effective_usage, each.level};
    }
    return all;
}

}  // namespace gemello
