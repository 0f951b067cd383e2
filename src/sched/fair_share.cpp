#include "sched/fair_share.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace gemello {

FairShare::FairShare(const Associations& associations, Seconds half_life, Instant now)
    : associations_(associations), half_life_(half_life), origin_(now) {}

double FairShare::integral(Instant when) const {
    const auto elapsed = static_cast<double>((when - origin_).count());
    if (half_life_ == Seconds(0)) return elapsed;
    const auto half_life = static_cast<double>(half_life_.count());
    return std::exp2(elapsed / half_life) * half_life / std::numbers::ln2;
}

// Keeps the numbers finite. Scaling by a power of two is exact, so it changes no ranking.
void FairShare::move_origin(Instant when) {
    constexpr std::int64_t half_lives_a_move = 64;
    if (half_life_ == Seconds(0)) return;
    const std::int64_t half_lives = (when - origin_) / half_life_ / half_lives_a_move * half_lives_a_move;
    if (half_lives <= 0) return;
    origin_ += half_lives * half_life_;
    for (Usage& usage : usage_)
        usage.settled = std::ldexp(usage.settled, -static_cast<int>(std::min<std::int64_t>(half_lives, 4096)));
}

void FairShare::charge(AssociationId association, double rate, int jobs, Instant when) {
    move_origin(when);
    usage_.resize(associations_.size());
    const double past = rate * integral(when);
    for (AssociationId id = association; id != Associations::root; id = associations_[id].parent) {
        Usage& usage = usage_[id];
        usage.settled -= jobs * past;
        usage.jobs += jobs;
        usage.rate = usage.jobs == 0 ? 0 : usage.rate + jobs * rate;
    }
}

void FairShare::snapshot(Instant when) {
    move_origin(when);
    usage_.resize(associations_.size());
    snapshot_.resize(usage_.size());
    const double now = integral(when);
    std::ranges::transform(usage_, snapshot_.begin(),
                           [now](const Usage& usage) { return std::max(0.0, usage.settled + usage.rate * now); });
    ranked_ = false;
}

double FairShare::usage(AssociationId association, Instant when) {
    if (index(association) >= usage_.size()) return 0;
    move_origin(when);
    const double swollen = std::max(0.0, usage_[association].settled + usage_[association].rate * integral(when));
    if (half_life_ == Seconds(0)) return swollen;
    return swollen / std::exp2(static_cast<double>((when - origin_).count()) / static_cast<double>(half_life_.count()));
}

void FairShare::rank() {
    ranked_ = true;
    const bool grown = tree_.size() != snapshot_.size();
    if (grown) lay_out_tree();
    // The root's children are compared with no others, so its usage may stand at any positive value.
    snapshot_[Associations::root] = 1;
    for (const Sibling& parent : tree_) {
        if (parent.children > 0) sort_children(parent, grown);
    }
    users_left_ = users_;
    rank_siblings(children(tree_.front()));
}

void FairShare::lay_out_tree() {
    IdVector<AssociationId, std::vector<AssociationId>> below(snapshot_.size());
    for (std::size_t id = 1; id < below.size(); ++id) {
        below[associations_[static_cast<AssociationId>(id)].parent].push_back(static_cast<AssociationId>(id));
    }
    factors_.resize(below.size());
    users_ = 0;
    tree_.assign(1, {});
    for (std::size_t parent = 0; parent < tree_.size(); ++parent) {
        const std::vector<AssociationId>& ids = below[tree_[parent].id];
        tree_[parent].first_child = static_cast<std::uint32_t>(tree_.size());
        tree_[parent].children = static_cast<std::uint32_t>(ids.size());
        double shares = 0;
        for (const AssociationId id : ids) shares += static_cast<double>(associations_[id].shares);
        for (const AssociationId id : ids) {
            const Association& child = associations_[id];
            tree_.push_back({.shares = static_cast<double>(child.shares) / std::max(shares, 1.0),
                             .id = id,
                             .user = child.user.has_value()});
            if (child.user) ++users_;
        }
    }
}

void FairShare::sort_children(const Sibling& parent, bool from_scratch) {
    constexpr double unused = std::numeric_limits<double>::infinity();
    const std::span<Sibling> siblings = children(parent);
    for (Sibling& child : siblings) {
        const double used = snapshot_[child.id];
        child.level = child.shares == 0 ? 0 : used == 0 ? unused : child.shares * snapshot_[parent.id] / used;
    }
    if (from_scratch) std::ranges::sort(siblings, std::greater(), &Sibling::level);
    for (auto next = siblings.begin() + 1; next != siblings.end(); ++next) {
        if ((next - 1)->level >= next->level) continue;
        const Sibling risen = *next;
        auto place = next;
        for (; place != siblings.begin() && (place - 1)->level < risen.level; --place) *place = *(place - 1);
        *place = risen;
    }
}

// Users that tie have one rank, and the children of accounts that tie are ranked together.
void FairShare::rank_siblings(std::span<const Sibling> siblings) {
    for (auto tie = siblings.begin(), end = tie; tie != siblings.end(); tie = end) {
        const double factor = users_left_ / (users_ + 1);
        bool accounts = false;
        for (; end != siblings.end() && end->level == tie->level; ++end) {
            factors_[end->id] = factor;
            users_left_ -= end->user ? 1 : 0;
            accounts |= !end->user;
        }
        if (!accounts) continue;
        if (end - tie == 1) {
            rank_siblings(children(*tie));
            continue;
        }
        std::vector<Sibling> merged;
        for (const Sibling& account : std::span(tie, end))
            std::ranges::copy(children(account), std::back_inserter(merged));
        std::ranges::sort(merged, std::greater(), &Sibling::level);
        rank_siblings(merged);
    }
}

}  // namespace gemello
