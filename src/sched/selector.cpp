#include "sched/selector.h"

#include <algorithm>

namespace gemello {
namespace {

/// Upwards from the first required node, then downwards.
void pick_neighbours(std::span<const Vacancy> row, Picks& picks) {
    const auto first = std::ranges::find_if(row, &Vacancy::required);
    for (auto next = first; next != row.end(); ++next) {
        if (!next->required) picks.take(*next, picks.wanted_of(*next));
    }
    for (auto next = std::reverse_iterator(first); next != row.rend(); ++next)
        picks.take(*next, picks.wanted_of(*next), true);
}

/// The smallest node if one will do, else in order.
void pick_from_row(std::span<const Vacancy> row, Picks& picks) {
    const Vacancy* best = nullptr;
    for (const Vacancy& vacancy : picks.nodes_left() <= 1 ? row : std::span<const Vacancy>()) {
        if (picks.fits_in(vacancy.each) && (best == nullptr || vacancy.cpus < best->cpus)) best = &vacancy;
    }
    if (best != nullptr) return picks.take(*best, 1);
    for (auto next = row.begin(); next != row.end() && picks.wants_more(); ++next) {
        const NodeCount count = picks.wanted_of(*next);
        picks.take(*next, picks.would_fall_short(*next, count) ? count - 1 : count);
    }
}

/// Drops those that offer the least, unless the job requires them, while more than `fewest` nodes are left.
bool drop_smallest(std::vector<Vacancy>& vacancies, NodeCount fewest) {
    std::int64_t spare = -fewest;
    std::int64_t least = unlimited;
    for (const Vacancy& vacancy : vacancies) {
        spare += vacancy.nodes.size();
        if (!vacancy.required) least = std::min<std::int64_t>(least, vacancy.cpus + vacancy.each.gpus);
    }
    if (spare <= 0 || least == unlimited) return false;
    for (Vacancy& vacancy : vacancies) {
        if (vacancy.required || vacancy.cpus + vacancy.each.gpus > least) continue;
        const auto dropped = static_cast<NodeCount>(std::min<std::int64_t>(spare, vacancy.nodes.size()));
        vacancy.nodes.first += dropped;
        spare -= dropped;
    }
    std::erase_if(vacancies, [](const Vacancy& vacancy) { return vacancy.nodes.size() == 0; });
    return true;
}

}  // namespace

bool Selector::could_hold(const Shape& shape, std::span<const Vacancy> vacancies) {
    offers_.clear();
    for (const Vacancy& vacancy : vacancies)
        offers_.push_back({vacancy.pool, vacancy.nodes.first, vacancy.nodes.size(), vacancy.each, vacancy.required});
    return !offers_.empty() && choose(shape, offers_);
}

bool Selector::select(const Shape& shape, const Partition& partition, std::int32_t switches,
                      std::vector<Vacancy>& vacancies) {
    const Scheduling& settings = machine_.scheduling;
    const bool by_switches =
        settings.topology && !partition.least_loaded_first && (!settings.topology_optional || switches > 0);
    if (shape.max_nodes == 1)
        std::erase_if(vacancies, [&](const Vacancy& vacancy) { return vacancy.each.tasks < shape.tasks; });
    bool found = attempt(shape, partition, by_switches, vacancies);
    if (!found && !could_hold(shape, vacancies)) return false;
    // As Slurm does, when small nodes have used up the number that the job may have.
    while (!found && drop_smallest(vacancies, shape.min_nodes))
        found = attempt(shape, partition, by_switches, vacancies);
    if (!found && by_switches && tree_.has_islands()) return false;
    if (!found) {
        taken_ = offers_;
        std::erase_if(taken_, [](const Offer& offer) { return offer.taken == 0; });
    }
    return !by_switches || switches == 0 || tree_.leaves_under(taken_) <= switches;
}

bool Selector::attempt(const Shape& shape, const Partition& partition, bool by_switches,
                       std::span<const Vacancy> vacancies) {
    Picks picks(shape, taken_);
    Supply all;
    NodeCount required = 0;
    for (const Vacancy& vacancy : vacancies) {
        if (!vacancy.required) {
            all.add(vacancy);
            continue;
        }
        picks.take(vacancy, vacancy.nodes.size());
        required += vacancy.nodes.size();
    }
    if (required != shape.required.size() || !picks.is_met_by(all)) return false;
    if (!picks.wants_more()) return picks.suffices();
    if (partition.least_loaded_first) {
        pick_least_loaded(vacancies, picks);
    } else if (by_switches) {
        tree_.pick(vacancies, picks);
    } else {
        pick_consecutive(vacancies, picks);
    }
    return picks.suffices();
}

void Selector::pick_consecutive(std::span<const Vacancy> vacancies, Picks& picks) {
    rows_.clear();
    const Vacancy* last = nullptr;
    for (const Vacancy& vacancy : vacancies) {
        if (last == nullptr || last->nodes.end != vacancy.nodes.first || last->weight != vacancy.weight)
            rows_.push_back({{&vacancy, 0}});
        Row& row = rows_.back();
        row.vacancies = {row.vacancies.data(), row.vacancies.size() + 1};
        vacancy.required ? void(row.required = true) : row.supply.add(vacancy);
        last = &vacancy;
    }
    while (picks.wants_more()) {
        Row* best = nullptr;
        bool best_holds = false;
        for (Row& row : rows_) {
            if (row.supply.nodes == 0) continue;
            const bool holds = picks.is_met_by(row.supply);
            const std::int64_t lighter =
                best != nullptr ? best->vacancies.front().weight - row.vacancies.front().weight : 1;
            const bool better = lighter > 0 || (row.required && !best->required) ||
                                (lighter == 0 && (holds ? !best_holds || row.supply.cpus < best->supply.cpus
                                                        : row.supply.cpus > best->supply.cpus));
            if (!better) continue;
            best = &row;
            best_holds = holds;
        }
        if (best == nullptr) return;
        best->required ? pick_neighbours(best->vacancies, picks) : pick_from_row(best->vacancies, picks);
        best->supply = {};
    }
}

void Selector::pick_least_loaded(std::span<const Vacancy> vacancies, Picks& picks) const {
    std::vector<const Vacancy*> order;
    for (const Vacancy& vacancy : vacancies) {
        if (!vacancy.required) order.push_back(&vacancy);
    }
    std::ranges::stable_sort(order, {}, [this](const Vacancy* vacancy) {
        const auto all = static_cast<double>(machine_.type_of(vacancy->nodes.first).slurm.tres[Tres::cpu]);
        return std::pair(vacancy->weight, -vacancy->cpus / all);
    });
    for (const Vacancy* vacancy : order) picks.take(*vacancy, picks.wanted_of(*vacancy));
}

}  // namespace gemello
