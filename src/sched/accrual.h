#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <vector>

#include "sched/job.h"

namespace gemello {

/// Lets only so many eligible jobs gain priority with age as the limits on accruing jobs allow. The others get their
/// turn in the order of submission.
class Accrual {
public:
    /// Whether the job, which is now eligible, ages from now on. If not, `leave` names it later.
    [[nodiscard]] bool enter(Job& job) { return !job.routes.front().terms->limits_accrual || take_place(job); }
    /// For a job that is no longer eligible. Adds those that take its place to `next`.
    void leave(Job& job, std::vector<Job*>& next) {
        if (!entered_.empty()) give_up_place(job, next);
    }

private:
    struct Places {
        std::int64_t taken = 0;
        std::map<std::uint32_t, Job*> waiting;
    };

    struct Entered {
        const Terms* terms = nullptr;
        const Bound* held_by = nullptr;
        std::uint32_t turn = 0;
    };

    bool take_place(Job& job);
    void give_up_place(Job& job, std::vector<Job*>& next);
    Places& places(const Bound& bound) { return places_[std::tuple(bound.scope, bound.qos, bound.holder)]; }

    std::map<std::tuple<Scope, std::uint32_t, std::uint32_t>, Places> places_;
    absl::flat_hash_map<const Job*, Entered> entered_;
};

}  // namespace gemello
