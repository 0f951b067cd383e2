#include "sched/accrual.h"

namespace gemello {

bool Accrual::take_place(Job& job) {
    const Terms& terms = *job.routes.front().terms;
    Entered& entered = entered_[&job] = {&terms, nullptr, job.turn};
    for (const Bound& bound : terms.bounds) {
        if (!bound.spans_jobs() || places(bound).taken < bound.quota.accruing_jobs) continue;
        places(bound).waiting.emplace(job.turn, &job);
        entered.held_by = &bound;
        return false;
    }
    for (const Bound& bound : terms.bounds) {
        if (bound.spans_jobs()) ++places(bound).taken;
    }
    return true;
}

void Accrual::give_up_place(Job& job, std::vector<Job*>& next) {
    const auto found = entered_.find(&job);
    if (found == entered_.end()) return;
    const Entered entered = found->second;
    entered_.erase(found);
    if (entered.held_by != nullptr) {
        places(*entered.held_by).waiting.erase(entered.turn);
        return;
    }
    for (const Bound& bound : entered.terms->bounds) {
        if (bound.spans_jobs()) --places(bound).taken;
    }
    for (const Bound& bound : entered.terms->bounds) {
        if (!bound.spans_jobs()) continue;
        Places& freed = places(bound);
        while (!freed.waiting.empty()) {
            Job& first = *freed.waiting.begin()->second;
            if (freed.taken >= entered_.at(&first).held_by->quota.accruing_jobs) break;
            freed.waiting.erase(freed.waiting.begin());
            if (take_place(first)) next.push_back(&first);
        }
    }
}

}  // namespace gemello
