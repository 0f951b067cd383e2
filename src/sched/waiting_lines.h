#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "sched/dispatcher.h"
#include "sched/priority_queue.h"

namespace gemello {

/// All the waiting jobs, in Slurm's order: a job before those whose QOS it can preempt, then those in a reservation,
/// then by their partition's tier, and then by priority. Jobs that differ only in priority share a queue.
class WaitingLines {
public:
    using Entry = PriorityQueue::Entry;
    /// `next_partition` still visits that partition's jobs which have a reservation.
    enum class Step : std::uint8_t { next_job, next_partition, stop };

    WaitingLines(Dispatcher& dispatcher, Multifactor& priorities);

    void add(Job& job);
    void remove(const Job& job);
    [[nodiscard]] bool empty() const { return waiting_ == 0; }

    template <class Change>
    void for_each_queue(Change change) {
        for (Line& line : lines_) std::invoke(change, line.queue);
    }

    /// Visits the jobs that no limit holds back, best first. The caller removes those that start, afterwards.
    template <class Visit>
    void walk(Visit visit) {
        walkers_.clear();
        for (Line& line : lines_) {
            Entry* first = line.queue.empty() ? nullptr : line.queue.at(0);
            if (first != nullptr) walkers_.push_back({&line, first, 0, line.precedence, line.kind});
        }
        while (!walkers_.empty() && !dispatcher_.full()) {
            const auto best = std::ranges::min_element(
                walkers_, [this](const Walker& one, const Walker& other) { return comes_before(one, other); });
            Line& line = *best->line;
            const std::uint64_t rival = rival_of(*best);
            Entry* entry = best->entry;
            Step step{};
            do {
                // A job for several partitions may have started in another.
                const bool gone = entry->has_other_routes && entry->job->phase != Job::Phase::queued;
                step = gone || line.queue.held_back(*entry) ? Step::next_job : visit(*entry, line.domain);
            } while (step == Step::next_job && (entry = line.queue.at(++best->position)) != nullptr &&
                     entry->rank > rival && !dispatcher_.full());
            if (step == Step::stop) return;
            if (step == Step::next_partition) {
                std::erase_if(walkers_, [&](const Walker& walker) {
                    return walker.line->partition == line.partition && !walker.line->reserved;
                });
            } else if ((best->entry = entry) == nullptr) {
                walkers_.erase(best);
            }
        }
    }

private:
    struct Line {
        PriorityQueue queue;
        PartitionId partition{};
        DomainId domain{};
        bool reserved = false;
        int precedence = 0;
        std::size_t kind = 0;
    };

    /// A line's next job in a walk.
    struct Walker {
        Line* line = nullptr;
        Entry* entry = nullptr;
        std::size_t position = 0;
        int precedence = 0;
        std::size_t kind = 0;
    };

    [[nodiscard]] bool comes_before(const Walker& one, const Walker& other) const {
        if (const int lead = lead_of(one, other); lead != 0) return lead > 0;
        // Only the routes of one job can tie. The last is the partition that its user named first.
        return std::pair(one.entry->rank, one.entry->route) > std::pair(other.entry->rank, other.entry->route);
    }
    /// Positive if the first line goes first whatever the priorities, and negative if the second does.
    [[nodiscard]] int lead_of(const Walker& one, const Walker& other) const {
        const int by_kind = leads_[one.kind * kinds_ + other.kind];
        return by_kind != 0 ? by_kind : one.precedence - other.precedence;
    }
    /// The best line stays so while its jobs rank above this.
    [[nodiscard]] std::uint64_t rival_of(const Walker& best) const {
        std::uint64_t rival = 0;
        for (const Walker& other : walkers_) {
            const int lead = lead_of(best, other);
            if (lead <= 0 && &other != &best) rival = std::max(rival, lead < 0 ? UINT64_MAX : other.entry->rank);
        }
        return rival;
    }
    PriorityQueue& queue_for(const Route& route);

    Dispatcher& dispatcher_;
    Multifactor& priorities_;
    IdVector<QosId, std::size_t> kind_of_;  ///< 0 for those that neither preempt nor are preempted.
    std::size_t kinds_ = 1;
    /// For each pair of kinds: 1 if the first preempts the second, else -1 if the reverse holds.
    std::vector<int> leads_;
    std::deque<Line> lines_;
    std::vector<Line*> index_;
    std::int64_t waiting_ = 0;
    std::vector<Walker> walkers_;
};

}  // namespace gemello
