#include "sched/ledger.h"

namespace gemello {

inline std::string_view Ledger::Cap::test(const Resources& extra, std::int64_t nodes_held) const {
    if (counter->running >= max_running) return words(bound->scope).running_jobs;
    for (const auto [tres, most] : std::span(limits).first(limit_count)) {
        if (counter->used[tres] + extra[tres] - (tres == Tres::node ? nodes_held : 0) > most)
            return words(bound->scope).tres(tres);
    }
    return {};
}

const std::vector<Ledger::Cap>& Ledger::add_caps(const Terms& terms) {
    if (index(terms.id) >= caps_.size()) caps_.resize(index(terms.id) + 1);
    Caps& caps = caps_[terms.id];
    caps.known = true;
    for (const Bound& bound : terms.bounds) {
        if (!bound.spans_jobs()) continue;
        Counter*& counter = counter_index_[std::tuple(bound.scope, bound.qos, bound.holder)];
        if (counter == nullptr) counter = &counters_.emplace_back();
        Cap& cap = caps.all.emplace_back(Cap{counter, &bound, bound.quota.running_jobs});
        for (std::size_t tres = 0; tres < Tres::count; ++tres) {
            if (bound.quota.tres[tres] != unlimited) cap.limits[cap.limit_count++] = {tres, bound.quota.tres[tres]};
        }
    }
    return caps.all;
}

template <class Visit>
void Ledger::for_each_shared_node(const Allocation& allocation, Visit visit) const {
    for (const Share& share : allocation.shares) {
        if (share.cpus == machine_.type_of(share.nodes.first).slurm.tres[Tres::cpu]) continue;
        for (NodeIndex node = share.nodes.first; node < share.nodes.end; ++node) visit(node);
    }
}

std::string_view Ledger::stops_submission(const Terms& terms, std::int64_t jobs) {
    if (terms.bounds.empty()) return {};
    for (const Cap& cap : caps(terms)) {
        if (cap.counter->submitted + jobs > cap.bound->quota.submitted_jobs)
            return words(cap.bound->scope).submitted_jobs;
    }
    return {};
}

std::string_view Ledger::test_shape(const Terms& terms, const Shape& shape) {
    for (const Cap& cap : caps(terms)) {
        const auto shared =
            static_cast<std::int64_t>(shape.fits_beside_others ? cap.counter->jobs_on_shared_node.size() : 0);
        if (const auto limit = cap.test(shape.least, std::min(shared, shape.least[Tres::node])); !limit.empty())
            return limit;
    }
    return {};
}

std::string_view Ledger::stops(const Terms& terms, const Allocation& allocation) {
    for (const Cap& cap : caps(terms)) {
        std::int64_t held = 0;
        for_each_shared_node(allocation,
                             [&](NodeIndex node) { held += cap.counter->jobs_on_shared_node.contains(node) ? 1 : 0; });
        if (const auto limit = cap.test(allocation.total, held); !limit.empty()) return limit;
    }
    return {};
}

void Ledger::count_running(const Terms& terms, const Allocation& allocation, std::int64_t sign) {
    for (const Cap& cap : caps(terms)) {
        Counter& counter = *cap.counter;
        counter.running += sign;
        sign > 0 ? counter.used += allocation.total : counter.used -= allocation.total;
        for_each_shared_node(allocation, [&](NodeIndex node) {
            const std::int64_t jobs = counter.jobs_on_shared_node[node] += sign;
            if (jobs > (sign > 0 ? 1 : 0)) counter.used[Tres::node] -= sign;
            if (jobs == 0) counter.jobs_on_shared_node.erase(node);
        });
    }
}

}  // namespace gemello
