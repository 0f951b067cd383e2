#include "sched/waiting_lines.h"

namespace gemello {

WaitingLines::WaitingLines(Dispatcher& dispatcher, Multifactor& priorities)
    : dispatcher_(dispatcher), priorities_(priorities), kind_of_(dispatcher.machine().qos.size()) {
    const Machine& machine = dispatcher.machine();
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    for (const Qos& qos : machine.qos) {
        const QosId own = machine.qos.id_of(qos);
        for (const QosId other : qos.preempts) {
            if (machine.preemption.by != PreemptBy::qos || other == own) continue;
            for (const QosId id : {own, other}) {
                if (kind_of_[id] == 0) kind_of_[id] = kinds_++;
            }
            pairs.emplace_back(kind_of_[own], kind_of_[other]);
        }
    }
    leads_.resize(kinds_ * kinds_);
    for (const auto& [above, below] : pairs) leads_[below * kinds_ + above] = -1;
    for (const auto& [above, below] : pairs) leads_[above * kinds_ + below] = 1;
    index_.resize(2 * kinds_ * machine.partitions.size());
}

PriorityQueue& WaitingLines::queue_for(const Route& route) {
    const Terms& terms = *route.terms;
    const bool reserved = route.reserved_until.has_value();
    Line*& line = index_[2 * (index(terms.partition) * kinds_ + kind_of_[terms.qos]) + (reserved ? 1 : 0)];
    if (line == nullptr) {
        constexpr int above_all_tiers = 1 << 16;
        line = &lines_.emplace_back(
            Line{PriorityQueue(priorities_, dispatcher_.ledger()), terms.partition, dispatcher_.domain(route), reserved,
                 static_cast<int>(dispatcher_.machine().partitions[terms.partition].priority_tier) +
                     (reserved ? above_all_tiers : 0),
                 kind_of_[terms.qos]});
    }
    return line->queue;
}

void WaitingLines::add(Job& job) {
    for (Route& route : job.routes) {
        if (!route.barred.empty()) continue;
        queue_for(route).push(job, route);
        ++waiting_;
    }
}

void WaitingLines::remove(const Job& job) {
    for (const Route& route : job.routes) {
        if (!route.barred.empty()) continue;
        queue_for(route).remove(job, route);
        --waiting_;
    }
}

}  // namespace gemello
