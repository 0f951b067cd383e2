#pragma once

#include <span>
#include <vector>

#include "sched/switch_tree.h"

namespace gemello {

/// Chooses a job's nodes among vacancies as Slurm's select/cons_tres does: the lightest first, and of those by the
/// switches, the least loaded, or else the smallest run of consecutive nodes that holds the job.
class Selector {
public:
    explicit Selector(const Machine& machine) : machine_(machine), tree_(machine) {}

    /// Whether any choice of them holds the job. More or larger vacancies never turn a yes into a no.
    [[nodiscard]] bool could_hold(const Shape& shape, std::span<const Vacancy> vacancies);
    /// If it succeeds, `taken` has the nodes. `switches` is the most leaves, or 0. It may drop vacancies.
    [[nodiscard]] bool select(const Shape& shape, const Partition& partition, std::int32_t switches,
                              std::vector<Vacancy>& vacancies);
    [[nodiscard]] std::span<const Offer> taken() const { return taken_; }
    /// Whether the switches can keep a job from nodes that would hold it.
    [[nodiscard]] bool has_islands() const { return machine_.scheduling.topology && tree_.has_islands(); }

private:
    /// Vacancies that touch, and weigh the same.
    struct Row {
        std::span<const Vacancy> vacancies;
        Supply supply;  ///< Without the required nodes.
        bool required = false;
    };

    [[nodiscard]] bool attempt(const Shape& shape, const Partition& partition, bool by_switches,
                               std::span<const Vacancy> vacancies);
    void pick_consecutive(std::span<const Vacancy> vacancies, Picks& picks);
    void pick_least_loaded(std::span<const Vacancy> vacancies, Picks& picks) const;

    const Machine& machine_;
    SwitchTree tree_;
    std::vector<Row> rows_;
    std::vector<Offer> taken_;
    std::vector<Offer> offers_;
};

}  // namespace gemello
