#include <map>

#include "sched/plain_cluster.h"

// The parts of the plain cluster that name nodes.

namespace gemello::testing {

NodeSet PlainCluster::unbooked(NodeSet nodes, Instant from, Instant through) const {
    for (const Booking& booking : bookings_) {
        if (booking.end > from && booking.start <= through) nodes.remove_all(booking.nodes);
    }
    return nodes;
}

Vacancy PlainCluster::vacancy(const Shape& shape, NodeIndex node, Instant at) const {
    const Allocatable& type = machine_.type_of(node).slurm;
    const Resources free = state(node, at).free;
    Vacancy found = vacancy_of(shape, type, free, shape.room(type, free));
    found.nodes = {node, node + 1};
    found.required = shape.required.contains(node);
    return found;
}

bool PlainCluster::select(const Route& route, std::vector<Vacancy> vacancies) {
    std::erase_if(vacancies, [](const Vacancy& vacancy) { return vacancy.each.tasks == 0; });
    std::ranges::sort(vacancies, {}, [](const Vacancy& vacancy) { return vacancy.nodes.first; });
    return selector_.select(*route.shape, machine_.partitions[route.terms->partition], 0, vacancies);
}

// If the best choice has more of a pool's idle nodes than the promises leave, only its first so many are offered.
std::optional<Allocation> PlainCluster::select_in(const Route& route, const std::vector<Offer>& offers) {
    const NodeSet open = unbooked(route.shape->eligible, now_, now_ + route.time_limit);
    for (const bool strictly : {false, true}) {
        std::vector<Vacancy> vacancies;
        std::map<std::uint32_t, NodeCount> left;
        for (const Offer& offer : offers) {
            const bool idle = offer.node == Offer::any_idle;
            const NodeRange nodes = idle ? pool(offer.source) : NodeRange{offer.node, offer.node + 1};
            NodeCount allowed = offer.nodes > 0 && !strictly ? nodes.size() : offer.nodes;
            if (idle) left[offer.source] = offer.nodes;
            for (NodeIndex node = nodes.first; node < nodes.end; ++node) {
                if (!open.contains(node) || idle == state(node).release.has_value() || allowed-- <= 0) continue;
                vacancies.emplace_back(vacancy(*route.shape, node, Instant::min())).pool = offer.source;
            }
        }
        if (!select(route, vacancies)) break;
        const std::vector<Offer> taken(selector_.taken().begin(), selector_.taken().end());
        const auto is_one_too_many = [&](const Offer& one) {
            return !state(one.node).release && --left[one.source] < 0;
        };
        if (std::ranges::none_of(taken, is_one_too_many)) return allocate(*route.shape, taken);
    }
    return std::nullopt;
}

Instant PlainCluster::will_run(const Route& route, const NodeSet& among) {
    const auto fits_at = [&](Instant at) {
        std::vector<Vacancy> vacancies;
        for (NodeIndex node = 0; node < machine_.nodes.size(); ++node) {
            if (among.contains(node)) vacancies.push_back(vacancy(*route.shape, node, at));
        }
        return select(route, vacancies);
    };
    if (fits_at(Instant::min())) return now_;
    std::vector<const Job*> ending = running;
    std::ranges::stable_sort(ending, {}, &Job::deadline);
    Seconds reach(30);
    std::optional<Instant> base;
    const Job* last = nullptr;
    for (std::size_t at = 0; at < ending.size(); ++at) {
        const bool counts = !ending[at]->run.allocation.nodes().intersection(among).empty();
        if (counts) last = ending[at];
        if (counts && !base) base = last->deadline() - last->deadline().time_since_epoch() % reach + reach;
        const auto more_after = [&] { return at + 1 < ending.size() && ending[at + 1]->deadline() > *base + reach; };
        if (last == nullptr || (at + 1 < ending.size() && !(counts && more_after()))) continue;
        for (reach *= 2; more_after();) reach *= 2;
        if (fits_at(last->deadline())) return last->deadline();
    }
    return never;
}

void PlainCluster::reserve_by_name(const Route& route, Instant latest) {
    for (Instant from = now_; from <= latest;) {
        Instant later = never;
        for (const Booking& booking : bookings_) {
            if (booking.end > from && !booking.nodes.intersection(route.shape->eligible).empty())
                later = std::min(later, booking.end);
        }
        const Instant start =
            std::max(from, will_run(route, unbooked(route.shape->eligible, from, from + route.time_limit)));
        if (start == never || start > later) {
            from = later;
            continue;
        }
        Booking made{{}, rounded(start), rounded(start + route.time_limit)};
        for (const Offer& offer : selector_.taken()) made.nodes.add({offer.node, offer.node + 1});
        if (start > from && unbooked(made.nodes, made.start, made.end - Seconds(1)) != made.nodes) {
            from = start;
            continue;
        }
        made.end = std::max(made.end, made.start + resolution_);
        if (start <= latest) bookings_.push_back(made);
        return;
    }
}

}  // namespace gemello::testing
