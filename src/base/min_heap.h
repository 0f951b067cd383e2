#pragma once

#include <cstddef>
#include <vector>

namespace gemello {

/// A queue whose top is the entry with the least `at`. Unlike `std::priority_queue`, it finds its way down without a
/// branch for the processor to mispredict, which is most of what a small heap costs.
template <class Entry>
class MinHeap {
public:
    [[nodiscard]] bool empty() const { return entries_.empty(); }
    [[nodiscard]] const Entry& top() const { return entries_.front(); }

    void push(const Entry& entry) {
        entries_.push_back(entry);
        settle(entries_.size() - 1, entry);
    }

    void pop() {
        const std::size_t last = entries_.size() - 1;
        std::size_t hole = 0;
        for (std::size_t child = 1; child < last; child = 2 * hole + 1) {
            child += static_cast<std::size_t>(entries_[child + 1].at < entries_[child].at);
            entries_[hole] = entries_[child];
            hole = child;
        }
        settle(hole, entries_[last]);
        entries_.pop_back();
    }

private:
    void settle(std::size_t hole, Entry entry) {
        for (; hole > 0 && entry.at < entries_[(hole - 1) / 2].at; hole = (hole - 1) / 2)
            entries_[hole] = entries_[(hole - 1) / 2];
        entries_[hole] = entry;
    }

    std::vector<Entry> entries_;
};

}  // namespace gemello
