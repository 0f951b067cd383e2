#pragma once

#include <span>
#include <vector>

#include "sched/picks.h"

namespace gemello {

/// Chooses a job's nodes as Slurm's topology/tree does.
///
/// Below the highest switch with nodes enough, it takes all that it needs of the lighter nodes and fills up their
/// leaves. Then it adds leaves one by one: of those nearest to the leaves so far, the fullest that holds the rest of
/// the job, or else the emptiest, by way of the smallest subtree that does.
class SwitchTree {
public:
    explicit SwitchTree(const Machine& machine);

    /// Whether some nodes of the partitions have no switch above them in common.
    [[nodiscard]] bool has_islands() const { return has_islands_; }
    /// `picks` has the required nodes already.
    void pick(std::span<const Vacancy> vacancies, Picks& picks);
    [[nodiscard]] std::int32_t leaves_under(std::span<const Offer> taken) const;

private:
    struct Stretch {
        NodeRange nodes;
        std::uint32_t leaf = 0;
    };

    struct Part {
        Vacancy vacancy;
        std::uint32_t leaf = 0;
        bool taken = false;
    };

    struct Branch {
        std::uint32_t parent = 0;  ///< Itself, at the top.
        std::int32_t level = 0;
        // These are for the job at hand.
        NodeCount nodes = 0;
        std::int64_t lightest = 0;
        bool used = false;
        std::int64_t distance = 0;  ///< The sum of the hops to the leaves that are used.
    };

    template <class Visit>
    void for_each_leaf(NodeRange nodes, Visit visit) const;
    void count_nodes();
    [[nodiscard]] bool keep_top_switch(const Picks& picks);
    [[nodiscard]] bool take_lighter_nodes(Picks& picks);
    void fill_leaf(std::uint32_t leaf, Picks& picks);
    void add_distances(std::uint32_t from);
    [[nodiscard]] std::uint32_t top_of(std::uint32_t branch) const;
    [[nodiscard]] int compare(std::uint32_t one, std::uint32_t other, std::int64_t nodes) const;

    std::vector<Branch> branches_;
    std::vector<Stretch> stretches_;  ///< Ascending.
    bool has_islands_ = false;
    std::vector<Part> parts_;
    std::vector<std::uint32_t> counted_;  ///< The branches that have `nodes`.
    std::vector<std::uint32_t> leaves_;   ///< Those of them that are leaves, ascending.
};

}  // namespace gemello
