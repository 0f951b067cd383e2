#include "sched/fair_share.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace gemello {

FairShare::FairShare(const Associations& associations, const Priority& settings, Instant now)
    : associations_(associations),
      half_life_(settings.decay_half_life),
      origin_(now),
      usage_(associations.size()),
      tree_(associations, settings) {
    for (std::size_t position = 1; position < associations.size(); ++position) {
        const auto used = static_cast<double>(associations[static_cast<AssociationId>(position)].usage);
        for (auto id = static_cast<AssociationId>(position); used > 0; id = associations[id].parent) {
            usage_[id].settled += used;
            if (id == Associations::root) break;
        }
    }
}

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
    for (AssociationId id = association;; id = associations_[id].parent) {
        Usage& usage = usage_[id];
        usage.settled -= jobs * past;
        usage.jobs += jobs;
        usage.rate = usage.jobs == 0 ? 0 : usage.rate + jobs * rate;
        if (id == Associations::root) break;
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

void FairShare::reset(Instant when) {
    move_origin(when);
    const double past = integral(when);
    for (Usage& usage : usage_) usage.settled = -usage.rate * past;
}

void FairShare::include_newcomers() {
    if (snapshot_.size() == associations_.size()) return;
    snapshot_.resize(associations_.size());
    ranked_ = false;
}

}  // namespace gemello
