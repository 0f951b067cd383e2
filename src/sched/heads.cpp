#include "sched/heads.h"

#include <algorithm>

namespace gemello {

void Heads::clear() {
    all_.clear();
    closers_.clear();
    searches_ = in_positions_ = in_arrays_ = 0;
    if (!positions_.empty()) positions_.clear();
    if (!by_array_.empty()) by_array_.clear();
}

std::optional<std::size_t> Heads::position_of(const Job& job) const {
    constexpr std::size_t searches_worth_an_index = 32;
    std::size_t position = all_.size();
    if (++searches_ < searches_worth_an_index) {
        position = std::ranges::find(all_, &job, &Head::job) - all_.begin();
    } else {
        for (; in_positions_ < all_.size(); ++in_positions_)
            positions_.try_emplace(all_[in_positions_].job, in_positions_);
        if (const auto found = positions_.find(&job); found != positions_.end()) position = found->second;
    }
    return position < all_.size() && all_[position].lasts() ? std::optional(position) : std::nullopt;
}

bool Heads::has_task_of(JobId array) const {
    for (; in_arrays_ < all_.size(); ++in_arrays_) {
        if (const auto own = all_[in_arrays_].job->array) by_array_[*own].push_back(all_[in_arrays_]);
    }
    const auto found = by_array_.find(array);
    if (found == by_array_.end()) return false;
    std::vector<Head>& tasks = found->second;
    while (!tasks.empty() && !tasks.back().lasts()) tasks.pop_back();
    return !tasks.empty();
}

bool Heads::is_shut_out(const Job& job, const Machine& machine) const {
    const auto own = position_of(job);
    if (!own) return false;
    NodeSet left = machine.partitions[all_[*own].partition].nodes;
    for (const std::size_t closer : closers_) {
        if (closer < *own) left.remove_all(machine.partitions[all_[closer].partition].nodes);
    }
    return left.size() < job.routes.front().shape->asked.tres[Tres::node];
}

}  // namespace gemello
