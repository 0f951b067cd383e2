#pragma once

#include <algorithm>
#include <vector>

#include "base/units.h"
#include "sched/outlook.h"

namespace gemello {

/// What some vacancies offer a job together.
struct Supply {
    std::int64_t nodes = 0;
    std::int64_t cpus = 0;
    std::int64_t tasks = 0;
    std::int64_t gpus = 0;

    void add(const Vacancy& vacancy) {
        const std::int64_t count = vacancy.nodes.size();
        nodes += count;
        cpus += count * vacancy.cpus;
        tasks += count * vacancy.each.tasks;
        gpus += count * vacancy.each.gpus;
    }
};

/// The nodes that a job has been given so far, and what it still lacks.
class Picks {
public:
    Picks(const Shape& shape, std::vector<Offer>& taken)
        : taken_(taken),
          nodes_(shape.wanted_nodes),
          tasks_(shape.tasks),
          gpus_(shape.gpus),
          spare_(shape.wanted_nodes - shape.min_nodes),
          allowed_(shape.max_nodes) {
        taken_.clear();
    }

    [[nodiscard]] std::int64_t nodes_left() const { return nodes_; }
    [[nodiscard]] bool wants_more() const { return allowed_ > 0 && (nodes_ > 0 || tasks_ > 0 || gpus_ > 0); }
    /// Whether it could run, if on fewer nodes than it would like.
    [[nodiscard]] bool suffices() const { return allowed_ >= 0 && is_met_by({}); }
    [[nodiscard]] bool has_nodes_enough(std::int64_t more) const { return more >= nodes_ - spare_; }
    [[nodiscard]] bool is_met_by(const Supply& more) const {
        return has_nodes_enough(more.nodes) && more.tasks >= tasks_ && more.gpus >= gpus_;
    }
    [[nodiscard]] bool fits_in(Room one_node) const { return one_node.tasks >= tasks_ && one_node.gpus >= gpus_; }

    /// As many of its nodes as the job lacks, and may have.
    [[nodiscard]] NodeCount wanted_of(const Vacancy& vacancy) const {
        const auto nodes_for = [](std::int64_t left, std::int64_t each) {
            return left <= 0 ? 0 : each <= 0 ? unlimited : left <= each ? 1 : divide_rounding_up(left, each);
        };
        const std::int64_t lacking =
            std::max({nodes_, nodes_for(tasks_, vacancy.each.tasks), nodes_for(gpus_, vacancy.each.gpus)});
        return static_cast<NodeCount>(std::min({lacking, allowed_, std::int64_t{vacancy.nodes.size()}}));
    }
    /// Whether so many of its nodes would be the last that the job may have, and yet too small.
    [[nodiscard]] bool would_fall_short(const Vacancy& vacancy, NodeCount count) const {
        return count == allowed_ && (std::int64_t{count} * vacancy.each.tasks < tasks_);
    }

    /// Takes its first nodes, or its last.
    void take(const Vacancy& vacancy, NodeCount count, bool last = false) {
        if (count <= 0) return;
        taken_.push_back({vacancy.pool, last ? vacancy.nodes.end - count : vacancy.nodes.first, count, vacancy.each,
                          vacancy.required, 0, count});
        nodes_ -= count;
        allowed_ -= count;
        tasks_ -= std::int64_t{count} * vacancy.each.tasks;
        gpus_ -= std::int64_t{count} * vacancy.each.gpus;
    }

private:
    std::vector<Offer>& taken_;
    std::int64_t nodes_;
    std::int64_t tasks_;
    std::int64_t gpus_;
    std::int64_t spare_;
    std::int64_t allowed_;
};

}  // namespace gemello
