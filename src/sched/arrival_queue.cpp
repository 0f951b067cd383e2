#include "sched/arrival_queue.h"

namespace gemello {

void ArrivalQueue::push(Job& job, const Route& route) {
    if (gaps_ * 2 >= end()) close_gaps();
    entries_.push_back({&job, &route, job.sequence});
    sizes_.push_back({route.shape->idle_nodes_needed(), route.time_limit});
}

void ArrivalQueue::remove(const Job& job) {
    std::size_t at = std::ranges::lower_bound(entries_, job.sequence, {}, &Entry::sequence) - entries_.begin();
    for (; at < end() && entries_[at].sequence == job.sequence; ++at) remove_at(at);
}

void ArrivalQueue::remove_at(std::size_t at) {
    if (std::exchange(sizes_[at].idle_nodes, gap) == gap) return;
    ++gaps_;
    first_ = next(first_);
    if (at / block_size < smallest_.size()) smallest_[at / block_size].clear();
}

std::size_t ArrivalQueue::next_within(std::size_t at, NodeCount idle, const Shadow& shadow) {
    const NodeCount spare = std::min(idle, shadow.spare_nodes);
    const auto within = [&](const Size& size) {
        return size.idle_nodes <= (size.time_limit <= shadow.after ? idle : spare);
    };
    while (at < end()) {
        const std::size_t block_end = (at / block_size + 1) * block_size;
        const bool whole_block = at % block_size == 0 && block_end <= end();
        if (whole_block && std::ranges::none_of(smallest_of(at / block_size), within)) at = block_end;
        for (const std::size_t stop = std::min(block_end, end()); at < stop; ++at) {
            if (within(sizes_[at])) return at;
        }
    }
    return end();
}

const std::vector<ArrivalQueue::Size>& ArrivalQueue::smallest_of(std::size_t block) {
    if (block >= smallest_.size()) smallest_.resize(block + 1);
    std::vector<Size>& smallest = smallest_[block];
    if (!smallest.empty()) return smallest;
    const auto within = [](const Size& a, const Size& b) {
        return a.idle_nodes <= b.idle_nodes && a.time_limit <= b.time_limit;
    };
    for (const Size& size : std::span(sizes_).subspan(block * block_size, block_size)) {
        if (std::ranges::any_of(smallest, [&](const Size& kept) { return within(kept, size); })) continue;
        std::erase_if(smallest, [&](const Size& kept) { return within(size, kept); });
        smallest.push_back(size);
    }
    return smallest;
}

void ArrivalQueue::close_gaps() {
    std::size_t kept = 0;
    for (std::size_t at = next(0); at < end(); at = next(at + 1), ++kept) {
        entries_[kept] = entries_[at];
        sizes_[kept] = sizes_[at];
    }
    entries_.resize(kept);
    sizes_.resize(kept);
    smallest_.clear();
    first_ = gaps_ = 0;
}

}  // namespace gemello
