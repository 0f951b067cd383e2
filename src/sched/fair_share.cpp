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

void FairShare::rank() {
    ranked_ = true;
    children_.resize(snapshot_.size());
    factors_.resize(snapshot_.size());
    while (shares_.size() < snapshot_.size()) {
        const Association& added = associations_[static_cast<AssociationId>(shares_.size())];
        const AssociationId id = shares_.add(static_cast<double>(added.shares));
        if (id != Associations::root) children_[added.parent].push_back({0, id, added.user.has_value()});
        if (added.user) ++users_;
    }
    users_left_ = users_;
    sort_children(Associations::root);
    rank_siblings(children_[Associations::root]);
}

void FairShare::sort_children(AssociationId parent) {
    std::vector<Sibling>& children = children_[parent];
    double shares = 0;
    for (const Sibling& child : children) shares += shares_[child.id];
    // The root's children are compared with no others, so its usage may stand at any positive value.
    const double scale = (parent == Associations::root ? 1 : snapshot_[parent]) / shares;
    for (auto next = children.begin(); next != children.end(); ++next) {
        Sibling child = *next;
        const double used = snapshot_[child.id];
        child.level = shares_[child.id] == 0 ? 0
                      : used == 0            ? std::numeric_limits<double>::infinity()
                                             : shares_[child.id] / used * scale;
        auto place = next;
        for (; place != children.begin() && (place - 1)->level < child.level; --place) *place = *(place - 1);
        *place = child;
    }
}

// Users that tie have one rank, and the children of accounts that tie are ranked together.
void FairShare::rank_siblings(const std::vector<Sibling>& siblings) {
    std::vector<Sibling> merged;
    for (auto tie = siblings.begin(); tie != siblings.end();) {
        const double level = tie->level;
        const double factor = users_left_ / users_;
        const std::vector<Sibling>* below = nullptr;
        for (; tie != siblings.end() && tie->level == level; ++tie) {
            if (tie->user) {
                factors_[tie->id] = factor;
                --users_left_;
                continue;
            }
            sort_children(tie->id);
            const std::vector<Sibling>& children = children_[tie->id];
            if (below != nullptr && below != &merged) merged = *below;
            if (below != nullptr) merged.insert(merged.end(), children.begin(), children.end());
            below = below == nullptr ? &children : &merged;
        }
        if (below == &merged) std::ranges::sort(merged, std::greater(), &Sibling::level);
        if (below != nullptr) rank_siblings(*below);
    }
}

}  // namespace gemello
