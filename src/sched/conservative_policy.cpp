#include <algorithm>

#include "sched/policy.h"

namespace gemello {
namespace {

/// Gives each job the earliest reservation that moves no other. When a job ends, each waiting one in turn is taken out
/// and given its earliest again. A job that a limit holds back has none.
class ConservativePolicy final : public Policy {
public:
    explicit ConservativePolicy(Dispatcher& dispatcher) : dispatcher_(dispatcher), queues_(dispatcher.domain_count()) {}

    void enqueue(Job& job) override {
        for (const Route& route : job.routes) {
            if (route.barred.empty()) queues_[dispatcher_.domain(route)].entries.push_back({&job, &route});
        }
    }

    void withdraw(Job& job) override {
        for (Queue& queue : queues_) {
            if (std::erase_if(queue.entries, [&](const Entry& entry) { return entry.job == &job; }) > 0)
                queue.loosened = true;
        }
    }

    // Limits span domains, so an end anywhere may free a job that has no reservation.
    void ended(Job& job) override {
        queues_[dispatcher_.domain(*job.taken)].loosened = true;
        limits_loosened_ = true;
    }

    void loosened() override { limits_loosened_ = true; }

    void adopt(Job& job, const Route& route) override {
        dispatcher_.occupy(job, route);
        forget_reservations();
    }

    void run() override {
        if (std::exchange(layout_, dispatcher_.layout()) != dispatcher_.layout()) forget_reservations();
        dispatcher_.begin_pass();
        for (Queue& queue : queues_) walk(queue);
        limits_loosened_ = false;
        next_start_ = never;
        for (Queue& queue : queues_) {
            std::erase_if(queue.entries, [](const Entry& entry) { return entry.job->phase != Job::Phase::queued; });
            for (const Entry& entry : queue.entries) next_start_ = std::min(next_start_, entry.reservation.when.start);
        }
    }

    [[nodiscard]] bool is_first(const Job& job) const override {
        return std::ranges::any_of(
            queues_, [&](const Queue& queue) { return !queue.entries.empty() && queue.entries.front().job == &job; });
    }

    [[nodiscard]] Instant next_wake() const override { return dispatcher_.full() ? never : next_start_; }

private:
    struct Entry {
        Job* job = nullptr;
        const Route* route = nullptr;
        Promise reservation;
        bool placed = false;
    };

    struct Queue {
        std::vector<Entry> entries;
        bool loosened = false;
    };

    void forget_reservations() {
        for (Queue& queue : queues_) {
            for (Entry& entry : queue.entries) entry = {entry.job, entry.route};
        }
    }

    void walk(Queue& queue) {
        const bool loosened = std::exchange(queue.loosened, false);
        const auto due = [&](const Entry& entry) {
            const Instant start = entry.reservation.when.start;
            return loosened || !entry.placed || start <= dispatcher_.now() || (start == never && limits_loosened_);
        };
        if (std::ranges::none_of(queue.entries, due)) return;
        for (const Entry& entry : queue.entries) dispatcher_.plan().renew(entry.reservation);
        for (Entry& entry : queue.entries) {
            if (due(entry) && !dispatcher_.full()) place(entry);
        }
    }

    void place(Entry& entry) {
        const Route& route = *entry.route;
        dispatcher_.plan().cancel(std::exchange(entry.reservation, {}));
        entry.placed = true;
        if (entry.job->phase != Job::Phase::queued || dispatcher_.over_limit(route)) return;
        if (dispatcher_.try_start(*entry.job, route) != Dispatcher::Attempt::no_room) return;
        entry.reservation = dispatcher_.plan().reserve(*route.shape, route.time_limit, never);
    }

    Dispatcher& dispatcher_;
    IdVector<DomainId, Queue> queues_;
    std::uint64_t layout_ = 0;
    bool limits_loosened_ = false;
    Instant next_start_ = never;
};

}  // namespace

std::unique_ptr<Policy> make_conservative_policy(Dispatcher& dispatcher) {
    return std::make_unique<ConservativePolicy>(dispatcher);
}

}  // namespace gemello
