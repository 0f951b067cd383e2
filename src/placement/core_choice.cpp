#include "placement/core_choice.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/units.h"
#include "placement/cpu_list.h"

namespace gemello {
namespace {

/// Settles how many cores each socket gives. They are always its lowest free ones.
class SocketShares {
public:
    SocketShares(const NodeTopology& node, const CpuList& free, std::int32_t cores)
        : room(node.sockets), node_(node), free_(places_of(node, free, &NodeTopology::core_of)), taken_(node.sockets) {
        for (const std::int32_t core : free_) ++room[core / node.cores_per_socket];
        wanted = std::min(cores, total_room());
    }

    [[nodiscard]] std::int32_t total_room() const { return std::accumulate(room.begin(), room.end(), 0); }

    /// Up to `most`; returns how many.
    std::int32_t take(std::int32_t socket, std::int32_t most) {
        const std::int32_t count = std::min({most, room[socket], wanted});
        room[socket] -= count;
        taken_[socket] += count;
        wanted -= count;
        return count;
    }

    /// Goes round the sockets, and on to the next after each `turn` of cores.
    void take_in_turns(std::int32_t turn) {
        for (std::int32_t socket = 0, owed = turn; wanted > 0; socket = (socket + 1) % node_.sockets) {
            owed -= take(socket, owed);
            if (owed == 0) owed = turn;
        }
    }

    [[nodiscard]] CpuList cpus() const {
        CpuList result;
        std::vector<std::int32_t> left = taken_;
        for (const std::int32_t core : free_) {
            if (left[core / node_.cores_per_socket]-- <= 0) continue;
            for (std::int32_t thread = 0; thread < node_.threads_per_core; ++thread)
                result.push_back(core * node_.threads_per_core + thread);
        }
        return result;
    }

    std::vector<std::int32_t> room;
    std::int32_t wanted = 0;

private:
    const NodeTopology& node_;
    std::vector<std::int32_t> free_;
    std::vector<std::int32_t> taken_;
};

/// The fullest socket that holds all the rest, else the emptiest.
void take_best_fit(SocketShares& shares) {
    while (shares.wanted > 0) {
        const auto misfit = [&](std::int32_t room) {
            return std::pair(room < shares.wanted, std::abs(room - shares.wanted));
        };
        const auto best = std::ranges::min_element(shares.room, {}, misfit);
        shares.take(static_cast<std::int32_t>(best - shares.room.begin()), *best);
    }
}

/// Leaves room for `cores`, by taking from the socket that has most.
void even_out(SocketShares& shares, std::int32_t cores) {
    for (std::int32_t spare = shares.total_room() - std::max(cores, shares.wanted); spare > 0; --spare)
        --*std::ranges::max_element(shares.room);
}

/// The controller only counts cores, so the limit yields where the free ones do not allow it.
void limit_sockets(SocketShares& shares, std::int32_t most) {
    const std::vector<std::int32_t> unlimited_room = shares.room;
    for (std::int32_t& room : shares.room) room = std::min(room, most);
    if (shares.total_room() < shares.wanted) shares.room = unlimited_room;
}

/// As far as the later ones, with `most` CPUs each, hold the tasks' `cpus`.
void spare_first_sockets(SocketShares& shares, std::int32_t threads, std::int32_t most, std::int32_t cpus) {
    const auto offer = [&](std::int32_t room) { return std::min(room * threads, most); };
    std::int32_t total = 0;
    for (const std::int32_t room : shares.room) total += offer(room);
    for (std::int32_t& room : shares.room) {
        if (total - offer(room) >= cpus && shares.total_room() - room >= shares.wanted)
            total -= offer(std::exchange(room, 0));
    }
}

}  // namespace

std::int32_t usable_threads(const NodeTopology& node, std::int32_t wanted) {
    return wanted > 0 ? std::min(wanted, node.threads_per_core) : node.threads_per_core;
}

CpuList choose_job_cpus(const NodeTopology& node, const CpuList& free, const CoreWish& wish) {
    SocketShares shares(node, free, wish.cores);
    const std::int32_t threads = usable_threads(node, wish.threads_per_core);
    const auto cpus_for = [&](std::int64_t tasks) {
        return static_cast<std::int32_t>(std::min<std::int64_t>(tasks * wish.cpus_per_task, node.cpus()));
    };
    if (wish.tasks_per_socket > 0) {
        limit_sockets(shares, divide_rounding_up(cpus_for(wish.tasks_per_socket), threads));
    } else if (wish.gpu_tasks > 0) {
        even_out(shares, divide_rounding_up(cpus_for(wish.gpu_tasks), threads));
    }
    if (wish.sockets == Distribution::Pace::block) {
        take_best_fit(shares);
    } else if (wish.tasks_per_socket > 0) {
        spare_first_sockets(shares, threads, cpus_for(wish.tasks_per_socket), cpus_for(wish.tasks));
    } else if (wish.cpus_per_task > 1) {
        // Each socket first takes the whole tasks that it can.
        for (std::int32_t socket = 0; socket < node.sockets; ++socket) {
            const std::int32_t cpus = shares.room[socket] * threads;
            shares.take(socket, divide_rounding_up(cpus - cpus % wish.cpus_per_task, threads));
        }
    }
    shares.take_in_turns(1);
    return shares.cpus();
}

CpuList choose_step_cpus(const NodeTopology& node, const CpuList& free, std::int32_t cores, std::int32_t tasks,
                         Distribution::Pace sockets) {
    SocketShares shares(node, free, cores);
    if (sockets == Distribution::Pace::fcyclic) {
        // The first core of each socket, then the second of each.
        std::vector<std::int32_t> order = places_of(node, free, &NodeTopology::core_of);
        std::ranges::stable_sort(order, {}, [&](std::int32_t core) { return core % node.cores_per_socket; });
        for (const std::int32_t core : order) shares.take(core / node.cores_per_socket, 1);
    }
    shares.take_in_turns(sockets == Distribution::Pace::block || cores < tasks ? cores : cores / tasks);
    return shares.cpus();
}

}  // namespace gemello
