#include "sched/ledger.h"

#include <algorithm>

namespace gemello {

inline std::string_view Ledger::Cap::test(const Resources& extra, std::int64_t nodes_held) const {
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
    std::ranges::stable_sort(caps.all, {}, [&](const Cap& cap) {
        const Bound& bound = *cap.bound;
        const auto scope = static_cast<int>(bound.scope);
        if (bound.scope < Scope::association_group) return std::pair(bound.qos == terms.bounds[0].qos ? 0 : 1, -scope);
        return std::pair(bound.holder == index(terms.association) ? 2 : 3, scope);
    });
    const auto share = [&](const void* count, bool is_tested) {
        std::vector<TermsId>& sharers = sharers_[count];
        if (is_tested) sharers.push_back(terms.id);
        caps.sharers.push_back(&sharers);
    };
    for (const void* count : rules_.addresses(terms)) share(count, true);
    for (const Cap& cap : caps.all) share(cap.counter, cap.limit_count > 0 || cap.max_running != unlimited);
    versions_.resize(caps_.size());
    return caps.all;
}

void Ledger::note_change(const Terms& terms) {
    constexpr std::size_t many = 64;
    for (const std::vector<TermsId>* sharers : caps_[terms.id].sharers) {
        if (sharers->size() > many) return void(++version_);
        for (const TermsId id : *sharers) ++versions_[id];
    }
}

bool Ledger::advance(Instant now) {
    const bool changed = rules_.advance(now);
    // Of the limits on minutes, only those on minutes used can tighten with time.
    if (changed && rules_.counts_minutes_used()) ++version_;
    return changed;
}

void Ledger::recall(const Terms& terms, const Allocation& allocation, Interval ran) {
    rules_.recall(terms, allocation, ran);
    ++version_;
}

inline std::string_view Ledger::test_job_counts(const std::vector<Cap>& caps) {
    for (const Cap& cap : caps) {
        if (cap.counter->running >= cap.max_running) return words(cap.bound->scope).running_jobs;
    }
    return {};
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
    const Bound* first = nullptr;
    for (const Cap& cap : caps(terms)) {
        const bool passed = cap.counter->submitted + jobs > cap.bound->quota.submitted_jobs;
        if (passed && (first == nullptr || cap.bound < first)) first = cap.bound;
    }
    return first != nullptr ? words(first->scope).submitted_jobs : std::string_view();
}

std::string_view Ledger::test_shape(const Terms& terms, const Shape& shape, Seconds time_limit) {
    const std::vector<Cap>& all = caps(terms);
    if (const auto limit = test_job_counts(all); !limit.empty()) return limit;
    for (const Cap& cap : all) {
        const auto shared =
            static_cast<std::int64_t>(shape.fits_beside_others ? cap.counter->jobs_on_shared_node.size() : 0);
        if (const auto limit = cap.test(shape.least, std::min(shared, shape.least[Tres::node])); !limit.empty())
            return limit;
    }
    if (terms.rules.empty() && terms.extras.licenses.empty()) return {};
    return rules_.stops(terms, shape.least, time_limit);
}

std::string_view Ledger::stops(const Terms& terms, const Allocation& allocation, Seconds time_limit) {
    if (const auto limit = terms.breach(allocation.total, time_limit, true); !limit.empty()) return limit;
    if (const auto limit = test_job_counts(caps(terms)); !limit.empty()) return limit;
    for (const Cap& cap : caps(terms)) {
        std::int64_t held = 0;
        for_each_shared_node(allocation,
                             [&](NodeIndex node) { held += cap.counter->jobs_on_shared_node.contains(node) ? 1 : 0; });
        if (const auto limit = cap.test(allocation.total, held); !limit.empty()) return limit;
    }
    return rules_.stops(terms, allocation.total, time_limit);
}

void Ledger::count_running(const Terms& terms, const Allocation& allocation, Interval booked, int sign) {
    rules_.count(terms, allocation, booked, sign);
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
    note_change(terms);
}

}  // namespace gemello
