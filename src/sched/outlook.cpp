#include "sched/outlook.h"

#include <algorithm>

namespace gemello {
namespace {

template <class Visit>
void for_each_overlap(const NodeSet& nodes, NodeRange within, Visit visit) {
    const auto ranges = nodes.ranges();
    auto range = ranges.begin() + partition_index(ranges, [&](NodeRange one) { return one.end <= within.first; });
    for (; range != ranges.end() && range->first < within.end; ++range)
        visit(NodeRange{std::max(range->first, within.first), std::min(range->end, within.end)});
}

}  // namespace

Vacancy vacancy_of(const Shape& shape, const Allocatable& node, const Resources& free, Room room) {
    std::int64_t cpus = free[Tres::cpu];
    if (shape.memory_per == MemoryPer::cpu && shape.memory_mib > 0 && node.tres[Tres::memory] > 0) {
        if (cpus * shape.memory_mib > free[Tres::memory]) cpus = free[Tres::memory] / shape.memory_mib;
        if (shape.cpus_per_task > 1) cpus -= cpus % shape.cpus_per_task;
    }
    std::int64_t gpus = 0;
    if (shape.gpus_per_node + shape.gpus_per_task > 0) {
        const bool fixed = shape.gpus == 0 && shape.gpus_per_task == 0 && !shape.exclusive;
        gpus = fixed ? shape.gpus_per_node : shape.demand(node, room.tasks, room.gpus)[Tres::gpu];
        // Slurm bounds a node's CPUs by its tasks only while it matches them with GPUs.
        if (std::max({shape.asked.tasks_per_node, shape.gpus_per_task, shape.max_tasks_per_gpu}) > 0) cpus = room.tasks;
    }
    return {.each = room, .cpus = static_cast<std::int32_t>(cpus), .weight = node.weight * 256 - gpus};
}

void Outlook::reset() {
    if (!emptied_.empty()) emptied_ = {};
    if (!free_.empty()) free_.clear();
}

void Outlook::release(const Shape& shape, const Allocation& allocation, bool only_cpus) {
    for (const Share& share : allocation.shares) {
        const Resources& all = cluster_.pools()[cluster_.pool_of(share.nodes.first)].node->tres;
        if (share.cpus == all[Tres::cpu] && !only_cpus) {
            emptied_.add(share.nodes);
            continue;
        }
        const Resources part = part_of(shape, share);
        for (NodeIndex node = share.nodes.first; node < share.nodes.end; ++node) {
            const SharedNode* state = cluster_.shared(node);
            const auto [entry, added] = free_.try_emplace(node, state != nullptr ? state->free : all);
            Resources& free = entry->second;
            if (added && state == nullptr) free -= part;
            only_cpus ? void(free[Tres::cpu] += share.cpus) : void(free += part);
        }
    }
}

void Outlook::survey(const Shape& shape, const NodeSet& among, std::vector<Vacancy>& found) const {
    found.clear();
    const std::vector<Pool>& pools = cluster_.pools();
    for (const NodeRange range : among.ranges()) {
        for (std::uint32_t pool = cluster_.pool_of(range.first);
             pool < pools.size() && pools[pool].nodes.first < range.end; ++pool) {
            const NodeRange own = pools[pool].nodes;
            survey_pool(shape, pool, {std::max(range.first, own.first), std::min(range.end, own.end)}, found);
        }
    }
    for (const auto& [node, free] : free_) {
        if (!among.contains(node)) continue;
        const std::uint32_t index = cluster_.pool_of(node);
        const Pool& pool = pools[index];
        const Room room = free == pool.node->tres ? shape.room_on_idle_node[pool.type] : shape.room(*pool.node, free);
        if (room.tasks == 0) continue;
        Vacancy& vacancy = found.emplace_back(vacancy_of(shape, *pool.node, free, room));
        vacancy.nodes = {node, node + 1};
        vacancy.pool = index;
        vacancy.required = shape.required.contains(node);
    }
    if (!emptied_.empty() || !free_.empty())
        std::ranges::sort(found, {}, [](const Vacancy& vacancy) { return vacancy.nodes.first; });
}

void Outlook::survey_pool(const Shape& shape, std::uint32_t index, NodeRange within,
                          std::vector<Vacancy>& found) const {
    const Pool& pool = cluster_.pools()[index];
    const Allocatable& node = *pool.node;
    Vacancy idle = vacancy_of(shape, node, node.tres, shape.room_on_idle_node[pool.type]);
    idle.pool = index;
    idle.required = !shape.required.empty() && shape.required.contains(within.first);

    auto open = shape.fits_beside_others ? std::ranges::lower_bound(pool.open, within.first) : pool.open.end();
    const Resources least = open != pool.open.end() ? shape.demand(node, shape.min_tasks_per_node) : Resources();
    const bool one_size = shape.min_tasks_per_node == shape.max_tasks_per_node && shape.gpus == 0;
    const auto add_shared_before = [&](NodeIndex end) {
        for (; open != pool.open.end() && *open < end; ++open) {
            const SharedNode& state = *cluster_.shared(*open);
            if (!holds(state.free, least) || (!free_.empty() && free_.contains(*open))) continue;
            const Room room = one_size ? idle.each : shape.room(node, state.free);
            if (room.tasks == 0) continue;
            Vacancy& vacancy = found.emplace_back(vacancy_of(shape, node, state.free, room));
            vacancy.nodes = {*open, *open + 1};
            vacancy.pool = index;
            vacancy.required = idle.required;
            vacancy.shared = &state;
        }
    };
    const auto add_idle = [&](NodeRange range) { found.emplace_back(idle).nodes = range; };
    for_each_overlap(pool.idle, within, [&](NodeRange range) {
        add_shared_before(range.first);
        add_idle(range);
    });
    add_shared_before(within.end);
    for_each_overlap(emptied_, within, add_idle);
}

}  // namespace gemello
