#include <algorithm>

#include "sched/arrival_queue.h"
#include "sched/policy.h"

namespace gemello {
namespace {

/// One domain's jobs, and what the last pass found.
struct Queue : ArrivalQueue {
    JobId head{};  ///< The job that last found no room.
    /// Its route, if nothing has changed since a pass in which no job behind it was even offered nodes. Time alone
    /// makes no room, so then only the `fresh` jobs at the end need a test.
    const Route* settled_head = nullptr;
    std::size_t fresh = 0;
};

/// Starts each domain's jobs in order until one finds no room. With backfill, later jobs may then start if they do
/// not delay that one. A job that a limit holds back is passed over.
class ArrivalPolicy final : public Policy {
public:
    ArrivalPolicy(Dispatcher& dispatcher, bool backfill)
        : dispatcher_(dispatcher), backfill_(backfill), queues_(dispatcher.domain_count()) {}

    void enqueue(Job& job) override {
        for (const Route& route : job.routes) {
            if (!route.barred.empty()) continue;
            Queue& queue = queues_[dispatcher_.domain(route)];
            queue.push(job, route);
            ++queue.fresh;
        }
        changed_ = true;
    }

    void withdraw(Job& job) override {
        remove(job);
        loosened();
    }

    void ended(Job& /*job*/) override { loosened(); }
    void adopt(Job& job, const Route& route) override {
        dispatcher_.occupy(job, route);
        loosened();
    }

    void loosened() override {
        changed_ = true;
        unsettle();
    }

    void run() override {
        if (!std::exchange(changed_, false)) return;
        if (std::exchange(layout_, dispatcher_.layout()) != dispatcher_.layout()) unsettle();
        dispatcher_.begin_pass();
        for (Queue& queue : queues_) {
            const std::size_t fresh = std::exchange(queue.fresh, 0);
            queue.settled_head != nullptr ? fill_behind(queue, *queue.settled_head, queue.end() - fresh)
                                          : start_in_order(queue);
        }
    }

    [[nodiscard]] bool is_first(const Job& job) const override {
        return std::ranges::count(queues_, job.run.id, &Queue::head) > 0;
    }

private:
    using Attempt = Dispatcher::Attempt;

    void unsettle() {
        for (Queue& queue : queues_) queue.settled_head = nullptr;
    }

    void remove(const Job& job) {
        for (const Route& route : job.routes) queues_[dispatcher_.domain(route)].remove(job);
    }

    Attempt try_start(Queue& queue, std::size_t at) {
        Job* job = queue[at].job;
        const Attempt attempt = dispatcher_.try_start(*job, *queue[at].route);
        if (attempt != Attempt::no_room) unsettle();
        if (attempt == Attempt::started) job->routes.size() == 1 ? queue.remove_at(at) : remove(*job);
        return attempt;
    }

    void start_in_order(Queue& queue) {
        // A job whose nodes came to more than a limit may get others next time.
        bool settled = true;
        for (std::size_t at = queue.next(0); at < queue.end() && !dispatcher_.full(); at = queue.next(at + 1)) {
            const Route& route = *queue[at].route;
            if (dispatcher_.over_limit(route)) continue;
            const Attempt attempt = try_start(queue, at);
            if (attempt == Attempt::over_limit || attempt == Attempt::no_power) settled = false;
            if (attempt != Attempt::no_room && attempt != Attempt::no_power) continue;
            queue.head = queue[at].job->run.id;
            queue.settled_head = settled ? &route : nullptr;
            return fill_behind(queue, route, at + 1);
        }
    }

    void fill_behind(Queue& queue, const Route& first, std::size_t from) {
        if (!backfill_ || dispatcher_.full()) return;
        const DomainId domain = dispatcher_.domain(first);
        std::size_t at = queue.next_within(from, dispatcher_.idle_nodes(domain), {});
        if (at == queue.end()) return;
        // The shadow rules out nearly every job, and is all that a rigid job on idle nodes need be tested against.
        Shadow shadow = dispatcher_.shadow(first);
        const bool exact = shadow.after != Seconds::max() && first.shape->is_rigid();
        bool reserved = false;
        for (; (at = queue.next_within(at, dispatcher_.idle_nodes(domain), shadow)) < queue.end(); ++at) {
            const Route& route = *queue[at].route;
            if (dispatcher_.over_limit(route)) continue;
            const bool decided = exact && !route.shape->fits_beside_others && route.shape->is_rigid();
            if (!decided && !std::exchange(reserved, true))
                dispatcher_.plan().reserve(*first.shape, first.time_limit, never);
            if (try_start(queue, at) == Attempt::started && route.time_limit > shadow.after) {
                shadow.spare_nodes -= route.shape->idle_nodes_needed();
            }
            if (dispatcher_.full()) return;
        }
    }

    Dispatcher& dispatcher_;
    bool backfill_;
    bool changed_ = false;
    std::uint64_t layout_ = 0;
    IdVector<DomainId, Queue> queues_;
};

}  // namespace

std::unique_ptr<Policy> make_arrival_policy(Dispatcher& dispatcher, bool backfill) {
    return std::make_unique<ArrivalPolicy>(dispatcher, backfill);
}

}  // namespace gemello
