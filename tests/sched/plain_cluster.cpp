#include "sched/plain_cluster.h"

#include <map>

namespace gemello::testing {
namespace {

bool counts_towards(const Job& job, const Bound& bound) {
    return std::ranges::any_of(job.taken->terms->bounds, [&](const Bound& other) {
        return other.scope == bound.scope && other.qos == bound.qos && other.holder == bound.holder;
    });
}

}  // namespace

PlainCluster::PlainCluster(const Machine& machine) : machine_(machine), selector_(machine) {
    for (const NodeType& type : machine.node_types) cuts_.insert(type.nodes.end);
}

void PlainCluster::tell_apart(const Route& route) {
    for (const NodeSet& nodes :
         {machine_.partitions[route.terms->partition].nodes, route.shape->eligible, route.shape->required}) {
        for (const NodeRange range : nodes.ranges()) cuts_.insert({range.first, range.end});
    }
}

NodeRange PlainCluster::pool(std::size_t index) const {
    const auto first = std::next(cuts_.begin(), static_cast<std::ptrdiff_t>(index));
    return {*first, *std::next(first)};
}

void PlainCluster::begin_pass(Instant now, Seconds resolution) {
    now_ = now;
    resolution_ = resolution;
    bookings_.clear();
    closed_ = {};
    planned_.clear();
    promises_.clear();
}

void PlainCluster::close(const NodeSet& nodes) {
    for (const NodeRange range : nodes.ranges()) closed_.add(range);
}

void PlainCluster::keep(const std::vector<Promise>& promises) {
    for (const Promise& promise : promises) {
        promises_.push_back(promise);
        planned_.insert(promise.pool);
    }
}

void PlainCluster::drop(const std::vector<Promise>& promises) {
    for (const Promise& promise : promises)
        promises_.push_back({promise.pool, -promise.nodes, promise.start, promise.end});
}

PlainCluster::NodeState PlainCluster::state(NodeIndex node, Instant at) const {
    NodeState state{machine_.type_of(node).slurm.tres};
    for (const Job* job : running) {
        for (const Share& share : job->run.allocation.shares) {
            if (share.nodes.first != node || job->deadline() <= at) continue;
            state.free -= job->taken->shape->gres;
            state.free[Tres::cpu] -= share.cpus;
            state.free[Tres::memory] -= share.memory_mib;
            state.free[Tres::gpu] -= share.gpus();
            state.gpu_devices |= share.gpu_devices;
            state.release = std::max(state.release.value_or(now_), job->deadline());
        }
    }
    return state;
}

std::vector<NodeCount> PlainCluster::idle_by_second(std::size_t index) const {
    std::vector<NodeCount> changes(1);
    const auto change = [&](Instant when, NodeCount nodes) {
        const std::size_t second = std::max(when - now_, Seconds(0)).count();
        changes.resize(std::max(changes.size(), second + 1));
        changes[second] += nodes;
    };
    for (NodeIndex node = pool(index).first; node < pool(index).end; ++node)
        change(state(node).release ? rounded_end(*state(node).release) : now_, 1);
    for (const Promise& promise : promises_) {
        if (promise.pool != index) continue;
        change(promise.start, -promise.nodes);
        change(promise.end, promise.nodes);
    }
    for (std::size_t second = 1; second < changes.size(); ++second) changes[second] += changes[second - 1];
    return changes;
}

NodeCount PlainCluster::fewest(const std::vector<NodeCount>& idle, Instant from, Instant to) const {
    const std::int64_t last = std::ssize(idle) - 1;
    return *std::min_element(&idle[std::min((from - now_).count(), last)],
                             &idle[std::min((to - now_).count() - 1, last)] + 1);
}

Offer PlainCluster::idle_offer(const Shape& shape, std::size_t index, NodeCount nodes) const {
    const Allocatable& node = machine_.type_of(pool(index).first).slurm;
    return {static_cast<std::uint32_t>(index),
            Offer::any_idle,
            std::max(nodes, 0),
            shape.room(node, node.tres),
            shape.required.contains(pool(index).first),
            shape.rank_of(pool(index).first)};
}

std::vector<PlainCluster::Promise> PlainCluster::reserve(const Route& route, Instant latest) {
    std::map<std::size_t, std::vector<NodeCount>> idle;
    for (std::size_t index = 0; index < pool_count(); ++index) {
        if (!route.shape->eligible.contains(pool(index).first)) continue;
        idle[index] = idle_by_second(index);
        planned_.insert(index);
    }
    for (Instant start = now_; start <= latest; start += Seconds(1)) {
        const Instant end = start + route.time_limit;
        std::vector<Offer> offers;
        for (const auto& [index, by_second] : idle) {
            const NodeCount nodes = fewest(by_second, start, end);
            if (nodes > 0) offers.push_back(idle_offer(*route.shape, index, nodes));
        }
        if (!choose(*route.shape, offers)) continue;
        std::vector<Promise> made;
        for (const Offer& offer : offers) {
            if (offer.taken > 0)
                made.push_back({offer.source, offer.taken, start, rounded_end(end) > start ? rounded_end(end) : end});
        }
        keep(made);
        return made;
    }
    return {};
}

std::optional<Allocation> PlainCluster::find_room(const Route& route, bool as_slurm) {
    const Shape& shape = *route.shape;
    const Instant end = now_ + route.time_limit;
    std::vector<Offer> offers;
    std::vector<Offer> idle_offers;
    for (std::size_t index = 0; index < pool_count(); ++index) {
        const NodeRange nodes = pool(index);
        if (!shape.eligible.contains(nodes.first) || closed_.contains(nodes.first)) continue;
        const std::vector<NodeCount> idle = idle_by_second(index);
        idle_offers.push_back(idle_offer(shape, index, fewest(idle, now_, end)));
        for (NodeIndex node = nodes.first; node < nodes.end; ++node) {
            const NodeState used = state(node);
            if (!used.release) continue;
            const bool breaks_promise =
                planned_.contains(index) && *used.release < end &&
                fewest(idle, std::min(*used.release, end - Seconds(1)), end) < std::min(shape.max_nodes, nodes.size());
            const Room room = shape.room(machine_.type_of(node).slurm, used.free);
            if (room.tasks > 0 && !breaks_promise)
                offers.push_back({static_cast<std::uint32_t>(index), node, 1, room, shape.required.contains(node)});
        }
    }
    offers.insert(offers.end(), idle_offers.begin(), idle_offers.end());
    if (!choose(shape, offers)) return std::nullopt;
    return as_slurm ? select_in(route, offers) : allocate(shape, offers);
}

std::vector<NodeIndex> PlainCluster::idle_nodes(std::size_t index, NodeCount count) const {
    std::vector<NodeIndex> idle;
    for (NodeIndex node = pool(index).first; node < pool(index).end; ++node) {
        if (!state(node).release) idle.push_back(node);
    }
    for (auto first = idle.begin(); idle.end() - first >= count; ++first) {
        if (first[count - 1] - first[0] == count - 1) return {first, first + count};
    }
    return {idle.begin(), idle.begin() + count};
}

Allocation PlainCluster::allocate(const Shape& shape, const std::vector<Offer>& offers) const {
    std::map<NodeIndex, Room> room;
    std::vector<NodeIndex> chosen;
    for (const Offer& offer : offers) {
        if (offer.taken == 0) continue;
        for (const NodeIndex node :
             offer.node == Offer::any_idle ? idle_nodes(offer.source, offer.taken) : std::vector{offer.node}) {
            room[node] = offer.each;
            chosen.push_back(node);
        }
    }
    if (shape.spread) std::ranges::sort(chosen);
    Allocation allocation;
    const int nodes = static_cast<int>(room.size());
    int tasks_left = shape.tasks - nodes * shape.min_tasks_per_node;
    int gpus_left = shape.gpus - nodes * shape.gpus_per_node;
    std::map<NodeIndex, int> dealt;
    while (tasks_left > 0) {
        for (const NodeIndex node : chosen) {
            const int more = std::min(
                {room[node].tasks - shape.min_tasks_per_node - dealt[node], tasks_left, shape.spread ? 1 : tasks_left});
            dealt[node] += more;
            tasks_left -= more;
        }
    }
    for (const auto [node, most] : room) {
        const int tasks = shape.min_tasks_per_node + dealt[node];
        int gpus = shape.gpus_per_node;
        for (; gpus < most.gpus && gpus_left > 0; --gpus_left) ++gpus;
        const Resources demand = shape.demand(machine_.type_of(node).slurm, tasks, gpus);
        Share share{{node, node + 1}, tasks, static_cast<int>(demand[Tres::cpu]), demand[Tres::memory]};
        for (std::uint64_t device = 1; share.gpus() < demand[Tres::gpu]; device *= 2)
            share.gpu_devices |= device & ~state(node).gpu_devices;
        allocation.shares.push_back(share);
        allocation.total += demand;
    }
    return allocation;
}

bool PlainCluster::over_limit(const Route& route, const Allocation* allocation) const {
    if (allocation != nullptr && !route.terms->breach(allocation->total, route.time_limit, true).empty()) return true;
    return std::ranges::any_of(route.terms->bounds, [&](const Bound& bound) {
        Resources used = allocation != nullptr ? allocation->total : route.shape->least;
        std::set<NodeIndex> nodes;
        std::set<NodeIndex> partly_held;
        int jobs = 1;
        for (const Job* job : running) {
            if (!counts_towards(*job, bound)) continue;
            ++jobs;
            used += job->run.allocation.total;
            for (const Share& share : job->run.allocation.shares) {
                nodes.insert(share.nodes.first);
                if (share.cpus < machine_.type_of(share.nodes.first).slurm.tres[Tres::cpu])
                    partly_held.insert(share.nodes.first);
            }
        }
        const std::int64_t reusable = route.shape->fits_beside_others ? std::ssize(partly_held) : 0;
        const std::int64_t new_nodes =
            allocation != nullptr ? 0 : std::max<std::int64_t>(route.shape->least[Tres::node] - reusable, 0);
        for (const Share& share : allocation != nullptr ? allocation->shares : std::vector<Share>())
            nodes.insert(share.nodes.first);
        used[Tres::node] = std::ssize(nodes) + new_nodes;
        return bound.spans_jobs() &&
               (jobs > bound.quota.running_jobs || !std::ranges::equal(used, bound.quota.tres, std::less_equal()));
    });
}

}  // namespace gemello::testing
