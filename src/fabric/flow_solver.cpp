#include "fabric/flow_solver.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/ids.h"
#include "base/min_heap.h"
#include "fabric/fair_shares.h"

namespace gemello {
namespace {

/// Flows whose ends are no further apart, as a share of the time, end together.
constexpr double same_time = 1 + 1e-11;

/// The times of a fixed number of items, and which of them is the earliest.
class Tournament {
public:
    explicit Tournament(std::size_t items) : width_(std::bit_ceil(items)), times_(2 * width_, FlowSolver::endless) {}

    [[nodiscard]] double earliest() const { return times_[1]; }

    [[nodiscard]] std::int32_t winner() const {
        std::size_t at = 1;
        while (at < width_) at = 2 * at + std::size_t{times_[2 * at] != times_[at]};
        return static_cast<std::int32_t>(at - width_);
    }

    void set(std::size_t item, double time) {
        for (std::size_t at = width_ + item; at > 0 && times_[at] != time; at /= 2) {
            times_[at] = time;
            time = std::min(time, times_[at ^ 1]);
        }
    }

    template <class TimeOf>
    void set_all(std::span<const std::int32_t> items, TimeOf time_of) {
        if (16 * items.size() < width_) {
            for (const std::int32_t item : items) set(item, time_of(item));
            return;
        }
        for (const std::int32_t item : items) times_[width_ + item] = time_of(item);
        for (std::size_t level = width_ / 2; level > 0; level /= 2) {
            for (std::size_t at = level; at < 2 * level; ++at)
                times_[at] = std::min(times_[2 * at], times_[2 * at + 1]);
        }
    }

private:
    std::size_t width_;
    std::vector<double> times_;
};

}  // namespace

/// Goes from each start or end of a flow to the next.
class FlowSolver::Sharing {
public:
    explicit Sharing(const FlowSolver& input)
        : input_(input),
          shares_(input.capacities_, input.demands_, input.lane_ends_),
          progress_(input.lane_ends_.size() - 1),
          queues_(progress_.size()),
          next_ends_(progress_.size()),
          ends_(input.flows_.size(), endless) {}

    std::vector<double> run() && {
        const std::vector<Load>& flows = input_.flows_;
        std::vector<std::size_t> order(flows.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](std::size_t flow) { return flows[flow].start; });
        for (auto next = order.begin();;) {
            now_ = std::min(next_ends_.earliest(), next == order.end() ? endless : flows[*next].start);
            if (now_ == endless) return std::move(ends_);
            while (next_ends_.earliest() <= now_ * same_time) end_first_flow(next_ends_.winner());
            for (; next != order.end() && flows[*next].start <= now_; ++next) start(*next);
            next_ends_.set_all(shares_.settle(), [this](std::int32_t lane) { return pace(lane, shares_.rate(lane)); });
        }
    }

private:
    /// All of a lane's flows move alike, so each is known by the reading at which it ends.
    struct Progress {
        double reading = 0;
        double since = 0;
        double rate = 0;
        double next_goal = endless;
    };

    struct Goal {
        double at = 0;
        std::size_t flow = 0;
    };

    /// Returns when the lane's first flow ends at this rate.
    double pace(std::int32_t lane, double rate) {
        Progress& progress = progress_[lane];
        progress.reading += progress.rate * (now_ - progress.since);
        progress.since = now_;
        progress.rate = rate;
        return rate > 0 ? now_ + std::max(0.0, progress.next_goal - progress.reading) / rate : endless;
    }

    void start(std::size_t flow) {
        const Load& load = input_.flows_[flow];
        const auto lane = static_cast<std::int32_t>(load.lane);
        if (load.size == 0 || input_.lane_ends_[lane] == input_.lane_ends_[lane + 1]) {
            if (load.size != endless) ends_[flow] = now_;
            return;
        }
        Progress& progress = progress_[lane];
        queues_[lane].push({progress.reading + progress.rate * (now_ - progress.since) + load.size, flow});
        progress.next_goal = queues_[lane].top().at;
        shares_.change(lane, 1);
        next_ends_.set(lane, pace(lane, progress.rate));
    }

    void end_first_flow(std::int32_t lane) {
        MinHeap<Goal>& queue = queues_[lane];
        ends_[queue.top().flow] = now_;
        queue.pop();
        shares_.change(lane, -1);
        if (queue.empty()) progress_[lane] = {};
        if (!queue.empty()) progress_[lane].next_goal = queue.top().at;
        next_ends_.set(lane, pace(lane, progress_[lane].rate));
    }

    const FlowSolver& input_;
    FairShares shares_;
    std::vector<Progress> progress_;
    std::vector<MinHeap<Goal>> queues_;
    Tournament next_ends_;
    std::vector<double> ends_;
    double now_ = 0;
};

FlowSolver::LaneId FlowSolver::add_lane(std::span<const Demand> demands) {
    demands_.insert(demands_.end(), demands.begin(), demands.end());
    lane_ends_.push_back(demands_.size());
    return static_cast<LaneId>(lane_ends_.size() - 2);
}

void FlowSolver::add_flow(LaneId lane, double size, double start) {
    flows_.push_back({lane, size, start});
}

std::vector<double> FlowSolver::solve() const {
    return Sharing(*this).run();
}

}  // namespace gemello
