#include "sched/backfill.h"

namespace gemello {

std::size_t named_reservations(const Machine& machine) {
    constexpr std::int64_t most = 32;
    constexpr std::int64_t nodes_in_all = 1024;
    const std::int64_t usual = std::min(most, nodes_in_all / std::max(scheduled_nodes(machine).size(), 1));
    return machine.scheduling.backfill_named.value_or(usual);
}

Backfill::Backfill(Dispatcher& dispatcher, Preemptor& preemptor)
    : dispatcher_(dispatcher), preemptor_(preemptor), most_named_(named_reservations(dispatcher.machine())) {
    while (postponed_.size() < dispatcher.domain_count()) postponed_.push_back({NamedPlan(dispatcher, preemptor)});
    if (most_named_ > 0) dispatcher.keep_release_order();
}

void Backfill::begin() {
    const Scheduling& settings = dispatcher_.machine().scheduling;
    dispatcher_.begin_pass(settings.backfill_resolution);
    latest_ = dispatcher_.now() + settings.backfill_window;
    ++epoch_;
    for (Postponed& postponed : postponed_) {
        postponed.plan.reset(latest_);
        postponed.jobs.clear();
        postponed.counted = postponed.named = 0;
    }
}

Instant Backfill::count_next(Postponed& postponed) {
    const auto left = std::span(postponed.jobs).subspan(postponed.counted);
    const Turn& first = left.front();
    const auto differs = [&](const Turn& turn) {
        return turn.shape != first.shape || turn.time_limit != first.time_limit;
    };
    const auto alike = static_cast<std::int32_t>(std::ranges::find_if(left, differs) - left.begin());
    const Promise& promise = dispatcher_.plan().reserve(*first.shape, first.time_limit, latest_, alike);
    postponed.counted += promise.when.start == never ? alike : promise.jobs;
    return promise.when.start;
}

bool Backfill::clears_counted(const Route& route, Seconds length, Postponed& postponed) {
    const Instant end = dispatcher_.now() + length;
    // A job that has outlasted many reservations is likely to outlast more, so it is tested ever less often.
    for (std::size_t batch = 1; dispatcher_.plan().find_room(*route.shape, end); batch += batch / 2 + 1) {
        if (postponed.jobs.size() <= most_named_) return true;
        std::size_t in_the_way = 0;
        while (in_the_way < batch && postponed.counted < postponed.jobs.size())
            in_the_way += count_next(postponed) < end ? 1 : 0;
        if (in_the_way == 0) return true;
    }
    return false;
}

void Backfill::name_next(Postponed& postponed) {
    const Turn earlier = postponed.jobs[postponed.named++];
    postponed.plan.reserve(*earlier.job, *earlier.route);
}

bool Backfill::clears_named(const Route& route, Seconds length, Postponed& postponed) {
    const Instant now = dispatcher_.now();
    for (NodeCount tested = 0;; name_next(postponed)) {
        const NodeSet& reserved = postponed.plan.reserved(now, now + length);
        if (std::exchange(tested, reserved.size()) != reserved.size() && !dispatcher_.could_hold(route, reserved))
            return false;
        if (postponed.named == std::min(postponed.jobs.size(), most_named_)) return true;
    }
}

Seconds Backfill::longest_fit(const Route& route, Seconds least, Postponed& postponed) {
    const auto clears = [&](Seconds length) {
        return clears_counted(route, length, postponed) && clears_named(route, length, postponed);
    };
    if (clears(route.time_limit)) return route.time_limit;
    for (Seconds too_long = route.time_limit; too_long - least > Seconds(60);) {
        const Seconds middle = least + std::chrono::ceil<std::chrono::minutes>((too_long - least) / 2);
        (clears(middle) ? least : too_long) = middle;
    }
    return least;
}

bool Backfill::try_start(Job& job, const Route& route, Postponed& postponed) {
    const Machine& machine = dispatcher_.machine();
    const Instant now = dispatcher_.now();
    // Slurm takes a job that reserves nothing, and can be preempted, for one of a minute.
    const bool fleeting = machine.preemption.by != PreemptBy::none && machine.qos[route.terms->qos].no_reserve;
    const bool shrinks = !fleeting && job.least_time < route.time_limit;
    const Seconds length = fleeting  ? std::min(route.time_limit, Seconds(60))
                           : shrinks ? longest_fit(route, job.least_time, postponed)
                                     : route.time_limit;
    const auto start = [&] {
        ++epoch_;
        const auto attempt = dispatcher_.try_start(job, route, length, postponed.plan.reserved(now, now + length));
        if (shrinks && attempt == Dispatcher::Attempt::started) dispatcher_.set_time_limit(job, length);
        return attempt != Dispatcher::Attempt::no_room;
    };
    const Shape* shape = route.shape.get();
    if (!has_failed(shape, length)) {
        if (!clears_counted(route, length, postponed) || !clears_named(route, length, postponed)) {
            failure_of(shape) = {shape, length, epoch_};
        } else if (start()) {
            return true;
        }
    }
    // Counted reservations cannot tell which jobs are in the way.
    if (postponed.jobs.size() > most_named_ || !preemptor_.may_preempt(route)) return false;
    while (postponed.named < postponed.jobs.size()) name_next(postponed);
    return preemptor_.make_room(job, route, postponed.plan.reserved(now, now + length)) && start();
}

}  // namespace gemello
