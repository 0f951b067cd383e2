#include "sched/backfill_quota.h"

namespace gemello {

BackfillQuota::BackfillQuota(const Scheduling& settings, const Associations& associations)
    : associations_(associations),
      most_{{Per::user, settings.backfill_per_user},
            {Per::association, settings.backfill_per_association},
            {Per::partition, settings.backfill_per_partition},
            {Per::user_partition, settings.backfill_per_user_partition}} {
    std::erase_if(most_, [](const Most& most) { return most.jobs == 0; });
}

void BackfillQuota::expect(const Terms& terms) {
    if (most_.empty()) return;
    const std::size_t first = index(terms.id) * most_.size();
    if (first >= places_.size()) places_.resize(first + most_.size());
    if (places_[first] != 0) return;
    const std::size_t user = index(associations_[terms.association].user.value_or(UserId{}));
    for (std::size_t kind = 0; kind < most_.size(); ++kind) {
        const Per per = most_[kind].per;
        const std::size_t holder = per == Per::association ? index(terms.association)
                                   : per == Per::partition ? 0
                                                           : user;
        const std::size_t partition = per >= Per::partition ? index(terms.partition) : 0;
        const auto next = static_cast<std::uint32_t>(index_.size() + 1);
        places_[first + kind] = index_.try_emplace({kind, holder, partition}, next).first->second;
    }
    tested_.resize(index_.size() + 1);
}

}  // namespace gemello
