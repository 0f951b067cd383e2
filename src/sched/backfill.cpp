#include "sched/backfill.h"

namespace gemello {

void Backfill::begin(Instant latest) {
    dispatcher_.begin_pass();
    latest_ = latest;
    ++epoch_;
    for (Postponed& postponed : postponed_) {
        postponed.routes.clear();
        postponed.reserved = 0;
    }
}

bool Backfill::try_start(Job& job, const Route& route, Postponed& postponed) {
    const Shape* shape = route.shape.get();
    Failure& failure = failures_[reinterpret_cast<std::uintptr_t>(shape) % failures_.size()];
    if (failure.epoch == epoch_ && failure.shape == shape && failure.time_limit <= route.time_limit) return false;
    for (bool room = dispatcher_.has_room(route); room;) {
        if (postponed.reserved == postponed.routes.size()) {
            dispatcher_.try_start(job, route);
            ++epoch_;
            return true;
        }
        const Route& earlier = *postponed.routes[postponed.reserved++];
        const Instant start = dispatcher_.plan().reserve(*earlier.shape, earlier.time_limit, latest_).when.start;
        if (start < dispatcher_.now() + route.time_limit) room = dispatcher_.has_room(route);
    }
    failure = {shape, route.time_limit, epoch_};
    return false;
}

}  // namespace gemello
