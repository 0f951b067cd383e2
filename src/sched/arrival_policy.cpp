#include <algorithm>
#include <limits>

#include "sched/policy.h"

namespace gemello {
namespace {

/// One domain's jobs in the order of their arrival. A job that leaves makes a gap, until gaps are the majority.
class ArrivalQueue {
public:
    struct Entry {
        Job* job = nullptr;
        const Route* route = nullptr;
        std::uint32_t sequence = 0;
        Seconds time_limit{};
    };

    void push(Job& job, const Route& route) {
        if (gaps_ * 2 >= entries_.size()) close_gaps();
        entries_.push_back({&job, &route, job.sequence, route.time_limit});
        ++fresh;
        needs_.push_back(route.shape->idle_nodes_needed());
    }

    void remove(const Job& job) {
        auto at = static_cast<std::size_t>(std::ranges::lower_bound(entries_, job.sequence, {}, &Entry::sequence) -
                                           entries_.begin());
        for (; at < entries_.size() && entries_[at].sequence == job.sequence; ++at) remove_at(at);
    }

    void remove_at(std::size_t at) {
        if (needs_[at] == gap) return;
        needs_[at] = gap;
        ++gaps_;
        while (first_ < needs_.size() && needs_[first_] == gap) ++first_;
    }

    /// The first position, from `at` on, of a job that needs no more than `idle` nodes.
    [[nodiscard]] std::size_t next(std::size_t at, NodeCount idle = gap - 1) const {
        at = std::max(at, first_);
        while (at < needs_.size() && needs_[at] > idle) ++at;
        return at;
    }

    [[nodiscard]] NodeCount need(std::size_t at) const { return needs_[at]; }
    [[nodiscard]] std::size_t end() const { return entries_.size(); }
    [[nodiscard]] const Entry& operator[](std::size_t at) const { return entries_[at]; }

    JobId head{};  ///< The job that last found no room.
    /// Its route, if nothing has changed since a pass in which no job behind it was even offered nodes. Time alone
    /// makes no room, so then only the `fresh` jobs at the end need a test.
    const Route* settled_head = nullptr;
    std::size_t fresh = 0;

private:
    static constexpr NodeCount gap = std::numeric_limits<NodeCount>::max();

    void close_gaps() {
        std::size_t kept = 0;
        for (std::size_t at = next(0); at < end(); at = next(at + 1), ++kept) {
            entries_[kept] = entries_[at];
            needs_[kept] = needs_[at];
        }
        entries_.resize(kept);
        needs_.resize(kept);
        first_ = gaps_ = 0;
    }

    std::vector<Entry> entries_;
    std::vector<NodeCount> needs_;
    std::size_t first_ = 0;
    std::size_t gaps_ = 0;
};

/// Starts each domain's jobs in order until one finds no room. With backfill, later jobs may then start if they do
/// not delay that one. A job that a limit holds back is passed over.
class ArrivalPolicy final : public Policy {
public:
    ArrivalPolicy(Dispatcher& dispatcher, bool backfill)
        : dispatcher_(dispatcher), backfill_(backfill), queues_(dispatcher.domain_count()) {}

    void enqueue(Job& job) override {
        for (const Route& route : job.routes) {
            if (route.barred.empty()) queues_[dispatcher_.domain(route)].push(job, route);
        }
        changed_ = true;
    }

    void withdraw(Job& job) override {
        remove(job);
        ended(job);
    }

    void ended(const Job& /*job*/) override {
        changed_ = true;
        unsettle();
    }

    void run() override {
        if (!std::exchange(changed_, false)) return;
        if (std::exchange(layout_, dispatcher_.layout()) != layout_) unsettle();
        dispatcher_.begin_pass();
        for (ArrivalQueue& queue : queues_) {
            std::size_t untested = queue.end() - std::exchange(queue.fresh, 0);
            if (queue.settled_head == nullptr) {
                const std::size_t head = start_in_order(queue);
                if (head == queue.end()) continue;
                queue.head = queue[head].job->run.id;
                queue.settled_head = queue[head].route;
                untested = head + 1;
            }
            if (backfill_ && !dispatcher_.full()) fill_behind(queue, *queue.settled_head, untested);
        }
    }

    [[nodiscard]] bool is_first(const Job& job) const override {
        return std::ranges::count(queues_, job.run.id, &ArrivalQueue::head) > 0;
    }

private:
    using Attempt = Dispatcher::Attempt;

    void unsettle() {
        for (ArrivalQueue& queue : queues_) queue.settled_head = nullptr;
    }

    void remove(const Job& job) {
        for (const Route& route : job.routes) queues_[dispatcher_.domain(route)].remove(job);
    }

    Attempt try_start(ArrivalQueue& queue, std::size_t at) {
        Job* job = queue[at].job;
        const Attempt attempt = dispatcher_.try_start(*job, *queue[at].route);
        if (attempt != Attempt::no_room) unsettle();
        if (attempt == Attempt::started) job->routes.size() == 1 ? queue.remove_at(at) : remove(*job);
        return attempt;
    }

    /// Returns the position of the job that found no room.
    std::size_t start_in_order(ArrivalQueue& queue) {
        for (std::size_t at = queue.next(0); at < queue.end() && !dispatcher_.full(); at = queue.next(at + 1)) {
            if (!dispatcher_.over_limit(*queue[at].route) && try_start(queue, at) == Attempt::no_room) return at;
        }
        return queue.end();
    }

    void fill_behind(ArrivalQueue& queue, const Route& first, std::size_t from) {
        const DomainId domain = dispatcher_.domain(first);
        std::size_t at = queue.next(from, dispatcher_.idle_nodes(domain));
        if (at == queue.end()) return;
        // The shadow rules out nearly every job, and is all that a rigid job on idle nodes need be tested against.
        Shadow shadow = dispatcher_.shadow(first);
        bool reserved = false;
        for (; at < queue.end(); at = queue.next(at + 1, dispatcher_.idle_nodes(domain))) {
            const bool outlasts = queue[at].time_limit > shadow.after;
            const NodeCount need = queue.need(at);
            if ((outlasts && need > shadow.spare_nodes) || dispatcher_.over_limit(*queue[at].route)) continue;
            const bool decided = shadow.after != Seconds::max() && first.shape->is_rigid() && need > 0 &&
                                 queue[at].route->shape->is_rigid();
            if (!decided && !std::exchange(reserved, true))
                dispatcher_.plan().reserve(*first.shape, first.time_limit, never);
            if (try_start(queue, at) == Attempt::started && outlasts) shadow.spare_nodes -= need;
            if (dispatcher_.full()) return;
        }
    }

    Dispatcher& dispatcher_;
    bool backfill_;
    bool changed_ = false;
    std::uint64_t layout_ = 0;
    IdVector<DomainId, ArrivalQueue> queues_;
};

}  // namespace

std::unique_ptr<Policy> make_arrival_policy(Dispatcher& dispatcher, bool backfill) {
    return std::make_unique<ArrivalPolicy>(dispatcher, backfill);
}

}  // namespace gemello
