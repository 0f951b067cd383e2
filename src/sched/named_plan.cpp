#include "sched/named_plan.h"

#include <algorithm>

#include "sched/decay.h"

namespace gemello {

void NamedPlan::reset(Instant latest) {
    latest_ = latest;
    bookings_.clear();
}

const NodeSet& NamedPlan::reserved(Instant from, Instant through) {
    reserved_ = {};
    for (const Booking& booking : bookings_) {
        if (booking.when.end > from && booking.when.start <= through) reserved_.add_all(booking.nodes);
    }
    return reserved_;
}

void NamedPlan::reserve(const Job& job, const Route& route) {
    const Seconds resolution = dispatcher_.machine().scheduling.backfill_resolution;
    const Shape& shape = *route.shape;
    for (Instant from = dispatcher_.now(), later; from <= latest_; from = later) {
        later = never;
        for (const Booking& booking : bookings_) {
            if (booking.when.end > from && booking.when.end < later && overlap(booking.nodes, shape.eligible))
                later = booking.when.end;
        }
        NodeSet among = shape.eligible;
        among.remove_all(reserved(from, from + route.time_limit));
        if (among.size() < shape.least[Tres::node]) continue;
        const Instant start = std::max(from, earliest_start(job, route, among));
        if (start == never || start > later) continue;
        if (start > latest_) return;
        Booking made{dispatcher_.selected(),
                     {round_down(start, resolution), round_down(start + route.time_limit, resolution)}};
        if (start > from && overlap(made.nodes, reserved(made.when.start, made.when.end - Seconds(1)))) {
            later = start;
            continue;
        }
        // A job that is shorter than the resolution still has its turn.
        made.when.end = std::max(made.when.end, made.when.start + resolution);
        bookings_.push_back(std::move(made));
        return;
    }
}

// Slurm lets the running jobs end in batches, each of which reaches twice as far as the last, and takes the end of a
// batch's last job for the start.
Instant NamedPlan::earliest_start(const Job& job, const Route& route, const NodeSet& among) {
    const Instant now = dispatcher_.now();
    Outlook& outlook = dispatcher_.outlook();
    if (dispatcher_.select(job, route, among)) return now;
    const std::vector<Job*>& victims = preemptor_.candidates(route);
    for (const Job* victim : victims) outlook.release(*victim->taken->shape, victim->run.allocation);
    if (!victims.empty() && dispatcher_.select(job, route, among)) return now;

    Seconds reach(30);
    std::optional<Instant> base;
    const Job* last = nullptr;
    const auto running = dispatcher_.by_release();
    for (auto next = running.begin(); next != running.end();) {
        const Job& ending = *next->job;
        const bool counts = next->domain == dispatcher_.domain(route) && holds_any(ending.run.allocation, among) &&
                            std::ranges::count(victims, &ending) == 0;
        ++next;
        if (counts) {
            if (!base) base = round_down(ending.release, reach) + reach;
            outlook.release(*ending.taken->shape, ending.run.allocation);
            last = &ending;
        }
        if (last == nullptr || (next != running.end() && (!counts || next->at <= *base + reach))) continue;
        do {
            reach *= 2;
        } while (next != running.end() && next->at > *base + reach);
        if (dispatcher_.select(job, route, among)) return std::max(last->release, now + Seconds(1));
        last = nullptr;
    }
    return never;
}

}  // namespace gemello
