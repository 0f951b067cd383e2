#include "live/step_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <set>

#include "base/hostlist.h"
#include "base/units.h"
#include "live/complaints.h"
#include "placement/core_choice.h"
#include "placement/cpu_list.h"

namespace gemello {
namespace {

using Code = Refusal::Code;
using Layout = std::variant<std::vector<NodePart>, Code>;

/// A node that a step could use.
struct Candidate {
    const HeldNode* whole = nullptr;
    NodePart free;
    std::int32_t room = 0;  ///< For tasks.
    bool named = false;
    CpuList taken_cpus;
};

std::set<std::string> name_set(const std::string& hostlist) {
    const auto names = expand_hostlist(hostlist);
    return {names.begin(), names.end()};
}

bool asks_for_gpus(const Geometry& geometry) {
    return geometry.gpus > 0 || geometry.gpus_per_node > 0 || geometry.gpus_per_task > 0;
}

/// `--mem=0` gives a step all of its job's memory, and keeps none from other steps.
bool asks_for_memory(const Geometry& geometry) {
    return geometry.memory_per != MemoryPer::unset && geometry.memory_mib > 0;
}

/// So many of a node's `cpus` count for a step that uses only some threads of each core.
std::int32_t usable_cpus(const Geometry& geometry, const HeldNode& node, std::int32_t cpus) {
    return cpus / node.topology.threads_per_core * usable_threads(node.topology, geometry.threads_per_core);
}

std::int64_t step_memory(const Geometry& geometry, const NodePart& part, const HeldNode& whole) {
    if (!asks_for_memory(geometry)) return whole.memory_mib;
    const std::int64_t units = geometry.memory_per == MemoryPer::cpu   ? usable_cpus(geometry, whole, part.cpus)
                               : geometry.memory_per == MemoryPer::gpu ? std::popcount(part.gpu_devices)
                                                                       : 1;
    return units == 0 ? part.memory_mib : std::min(part.memory_mib, units * geometry.memory_mib);
}

std::int32_t room_for_tasks(const StepRequest& request, const HeldNode& whole, const NodePart& free) {
    const Geometry& geometry = request.geometry;
    const std::int32_t gpus = std::popcount(free.gpu_devices);
    if (free.cpus < (request.exact ? 1 : whole.cpus) || gpus < geometry.gpus_per_node) return 0;
    if (geometry.gpus > 0 && gpus == 0) return 0;
    // A step that names no GPUs takes all that its job has on the node.
    if (!asks_for_gpus(geometry) && !request.no_gpus && free.gpu_devices != whole.gpu_devices) return 0;
    std::int64_t cpus = usable_cpus(geometry, whole, free.cpus);
    if (asks_for_memory(geometry)) {
        if (free.memory_mib < geometry.memory_mib && (geometry.memory_per != MemoryPer::gpu || gpus > 0)) return 0;
        if (geometry.memory_per == MemoryPer::cpu) cpus = std::min(cpus, free.memory_mib / geometry.memory_mib);
    }
    auto room = static_cast<std::int32_t>(cpus / std::max(geometry.cpus_per_task, 1));
    if (geometry.overcommit) room = std::max({room, geometry.tasks_per_node, 1});
    if (geometry.gpus_per_task > 0) room = std::min(room, gpus / geometry.gpus_per_task);
    if (geometry.tasks_per_node == 0) return room;
    return geometry.tasks == 0 && room < geometry.tasks_per_node ? 0 : std::min(room, geometry.tasks_per_node);
}

std::vector<Candidate> find_candidates(const StepRequest& request, const std::vector<HeldNode>& job,
                                       std::span<const Step> running) {
    std::map<std::string, NodePart> taken;
    std::map<std::string, CpuList> taken_cpus;
    for (const Step& step : running) {
        for (const NodePart& part : step.nodes) {
            if (step.holds_cpus) std::ranges::copy(cpus_of(part), std::back_inserter(taken_cpus[part.name]));
            if (step.holds_memory) taken[part.name].memory_mib += part.memory_mib;
            if (step.holds_gpus) taken[part.name].gpu_devices |= part.gpu_devices;
        }
    }
    const auto named = name_set(request.geometry.nodelist);
    const auto excluded = name_set(request.geometry.exclude);
    std::vector<Candidate> candidates;
    for (std::size_t position = request.relative; position < job.size(); ++position) {
        Candidate node{&job[position], job[position], 0, named.contains(job[position].name)};
        node.taken_cpus = std::move(taken_cpus[node.free.name]);
        std::ranges::sort(node.taken_cpus);
        node.free.cpus -= static_cast<std::int32_t>(node.taken_cpus.size());
        node.free.memory_mib -= taken[node.free.name].memory_mib;
        node.free.gpu_devices &= ~taken[node.free.name].gpu_devices;
        node.room = room_for_tasks(request, *node.whole, node.free);
        if (node.room > 0 && !excluded.contains(node.free.name)) candidates.push_back(std::move(node));
    }
    return candidates;
}

std::int64_t total_room(std::span<const Candidate> nodes) {
    return std::accumulate(nodes.begin(), nodes.end(), std::int64_t{0},
                           [](std::int64_t sum, const Candidate& node) { return sum + node.room; });
}

/// The first `least` nodes get a task each. Then each node in turn takes up to `turn` more, while it has room.
std::vector<std::int32_t> deal_in_turns(std::int32_t tasks, std::span<const std::int32_t> room, std::int32_t least,
                                        std::int32_t turn) {
    std::vector<std::int32_t> counts(room.size());
    for (std::int32_t node = 0; node < least && node < std::ssize(room); ++node) tasks -= counts[node] = 1;
    for (std::int64_t level = turn; tasks > 0; level += turn) {
        for (std::size_t node = 0; node < room.size(); ++node) {
            const auto full = static_cast<std::int32_t>(std::min<std::int64_t>(level, room[node]));
            const std::int32_t more = std::min(tasks, full - counts[node]);
            counts[node] += more;
            tasks -= more;
        }
    }
    return counts;
}

std::vector<std::int32_t> count_tasks(const StepRequest& request, const Distribution& distribution,
                                      std::span<const Candidate> nodes, std::int32_t tasks) {
    std::vector<std::int32_t> counts;
    for (const Candidate& node : nodes) {
        const auto named = static_cast<std::int32_t>(std::ranges::count(request.arbitrary_nodes, node.free.name));
        counts.push_back(request.arbitrary_nodes.empty() ? node.room : named);
    }
    if (!request.arbitrary_nodes.empty()) return counts;
    if (total_room(nodes) < tasks) return deal_tasks(tasks, counts);
    if (request.pack) return deal_in_turns(tasks, counts, request.geometry.min_nodes, tasks);
    if (distribution.plane > 1) return deal_in_turns(tasks, counts, tasks, distribution.plane);
    return deal_tasks(tasks, counts);
}

std::uint64_t first_devices(std::uint64_t devices, std::int32_t count) {
    std::uint64_t rest = devices;
    for (; rest != 0 && count > 0; --count) rest &= rest - 1;
    return devices & ~rest;
}

/// A step holds whole cores, and a task with more CPUs than a core has shares none.
std::int64_t cpus_for_tasks(const Geometry& geometry, const NodeTopology& node, std::int64_t tasks) {
    const std::int64_t threads = usable_threads(node, geometry.threads_per_core);
    const std::int64_t for_gpus = std::int64_t{geometry.gpus_per_task} * geometry.cpus_per_gpu;
    const std::int64_t each =
        geometry.cpus_per_task > 0 ? geometry.cpus_per_task : std::clamp<std::int64_t>(for_gpus, 1, node.cpus());
    return node.threads_per_core *
           (each > threads ? tasks * divide_rounding_up(each, threads) : divide_rounding_up(tasks * each, threads));
}

/// Notes in `part` which of the node's free cores it gets.
void choose_cpus(NodePart& part, const Candidate& node, const Distribution& distribution) {
    const NodeTopology& topology = node.whole->topology;
    if (part.cpus == node.whole->cpus) return;
    const CpuList free = cpus_without(cpus_of(*node.whole), node.taken_cpus);
    part.cpu_ids = cpu_ids_of(
        choose_step_cpus(topology, free, part.cpus / topology.threads_per_core, part.tasks, distribution.sockets));
}

/// Without `--ntasks`, a node has one task, or as many as `--cpus-per-task` leaves room for.
std::int64_t default_tasks(const Geometry& geometry, std::span<const Candidate> nodes) {
    if (geometry.tasks_per_node == 0 && geometry.cpus_per_task > 0) {
        std::int64_t tasks = 0;
        for (const Candidate& node : nodes)
            tasks += std::max(usable_cpus(geometry, *node.whole, node.whole->cpus) / geometry.cpus_per_task, 1);
        return tasks;
    }
    return std::ssize(nodes) * std::max(geometry.tasks_per_node, 1);
}

/// Slurm counts the CPUs of idle nodes together, so it lets a task have what several have left over.
bool may_crowd(const Geometry& geometry, std::span<const Candidate> nodes, std::int64_t tasks) {
    if (geometry.gpus_per_task > 0) return false;
    if (geometry.overcommit) return true;
    std::int64_t cpus = 0;
    for (const Candidate& node : nodes) {
        if (node.free.cpus < node.whole->cpus) return false;
        cpus += usable_cpus(geometry, *node.whole, node.free.cpus);
    }
    return geometry.cpus_per_task > 1 && cpus >= tasks * geometry.cpus_per_task;
}

Layout share_out(const StepRequest& request, std::span<const Candidate> nodes, std::int32_t tasks) {
    const Geometry& geometry = request.geometry;
    std::vector<std::int32_t> gpus;
    for (const Candidate& node : nodes) gpus.push_back(std::popcount(node.free.gpu_devices));
    if (std::accumulate(gpus.begin(), gpus.end(), 0) < geometry.gpus) return Code::invalid_gres;
    if (geometry.gpus > 0) gpus = deal_tasks(geometry.gpus, gpus);
    const Distribution distribution = read_distribution(request.distribution);
    const auto counts = count_tasks(request, distribution, nodes, tasks);
    const bool exact = request.exact && total_room(nodes) >= tasks;
    std::vector<NodePart> parts;
    for (std::size_t position = 0; position < nodes.size(); ++position) {
        if (counts[position] == 0) continue;
        NodePart& part = parts.emplace_back(nodes[position].free);
        part.tasks = counts[position];
        const std::int64_t used = cpus_for_tasks(geometry, nodes[position].whole->topology, part.tasks);
        if (exact) part.cpus = static_cast<std::int32_t>(std::min<std::int64_t>(part.cpus, used));
        choose_cpus(part, nodes[position], distribution);
        const std::int32_t each = std::max(geometry.gpus_per_node, geometry.gpus_per_task * part.tasks);
        part.gpu_devices = request.no_gpus ? 0 : first_devices(part.gpu_devices, each > 0 ? each : gpus[position]);
        part.memory_mib = step_memory(geometry, part, *nodes[position].whole);
    }
    return parts;
}

Layout place(const StepRequest& request, const std::vector<HeldNode>& job, std::span<const Step> running) {
    const Geometry& geometry = request.geometry;
    auto nodes = find_candidates(request, job, running);
    const std::size_t named = name_set(geometry.nodelist).size();
    std::size_t most = geometry.max_nodes > 0 ? geometry.max_nodes : named > 0 ? named : job.size();
    if (geometry.tasks > 0) most = std::min<std::size_t>(most, geometry.tasks);
    if (geometry.gpus > 0) most = std::min<std::size_t>(most, geometry.gpus);
    const std::size_t count = std::min(most, nodes.size());
    const auto named_found = static_cast<std::size_t>(std::ranges::count_if(nodes, &Candidate::named));
    if (count < std::clamp<std::size_t>(geometry.min_nodes, 1, most) || named_found < std::min(named, most)) {
        return Code::too_many_cpus;
    }
    const std::span chosen(nodes.data(), count);
    // The first nodes will do unless the job holds more on later ones.
    std::ranges::stable_sort(nodes, std::greater(), &Candidate::named);
    const std::int64_t tasks = geometry.tasks > 0 ? geometry.tasks : default_tasks(geometry, chosen);
    if (total_room(chosen) < tasks && !geometry.overcommit) {
        std::ranges::stable_sort(nodes, std::greater(),
                                 [](const Candidate& node) { return std::pair(node.named, node.room); });
    }
    if ((total_room(chosen) < tasks && !may_crowd(geometry, chosen, tasks)) ||
        tasks > std::numeric_limits<std::int32_t>::max())
        return Code::too_many_cpus;
    std::ranges::sort(chosen, {}, &Candidate::whole);
    return share_out(request, chosen, static_cast<std::int32_t>(tasks));
}

/// What no state of the job could satisfy, for a reason other than its CPUs.
std::optional<Refused> check(const Geometry& geometry, const std::vector<HeldNode>& job) {
    if (std::cmp_greater(geometry.min_nodes, job.size())) {
        return Refused{fmt::format("Only allocated {} nodes asked for {}", job.size(), geometry.min_nodes), "", true};
    }
    auto named = name_set(geometry.nodelist);
    std::int32_t most_gpus = 0;
    bool has_memory = geometry.memory_per != MemoryPer::node && geometry.memory_per != MemoryPer::cpu;
    for (const HeldNode& node : job) {
        if (geometry.threads_per_core > node.topology.threads_per_core) return Refused{complaint::too_many_threads};
        named.erase(node.name);
        most_gpus = std::max(most_gpus, std::popcount(node.gpu_devices));
        has_memory |= geometry.memory_mib <= node.memory_mib;
    }
    if (!has_memory) return Refused{"Memory required by task is not available"};
    if (!named.empty()) return Refused{std::string(Refusal{Code::node_configuration}.message())};
    if (std::max({geometry.gpus_per_node, geometry.gpus_per_task, std::min(geometry.gpus, 1)}) > most_gpus) {
        const std::string detail =
            most_gpus == 0 ? "Step requested GRES but job doesn't have GRES"
            : geometry.gpus_per_node > most_gpus
                ? fmt::format("Step requested gres_per_node=gpu:{} is more than the job's gres_per_node=gpu:{}",
                              geometry.gpus_per_node, most_gpus)
                : "";
        return Refused{std::string(Refusal{Code::invalid_gres}.message()), detail};
    }
    return std::nullopt;
}

}  // namespace

std::vector<std::int32_t> deal_tasks(std::int32_t tasks, std::span<const std::int32_t> room) {
    std::vector<std::int32_t> counts(room.size());
    for (bool regardless = false; tasks > 0 && !room.empty();) {
        const auto has_room = [&](std::size_t node) { return regardless || counts[node] < room[node]; };
        std::int32_t open = 0;
        for (std::size_t node = 0; node < room.size(); ++node) open += has_room(node) ? 1 : 0;
        if (open == 0) {
            regardless = true;
            continue;
        }
        // Whole rounds at once, so that the time does not follow the tasks.
        const std::int32_t rounds = std::max(tasks / open, 1);
        for (std::size_t node = 0; node < room.size() && tasks > 0; ++node) {
            if (!has_room(node)) continue;
            const std::int32_t given = regardless ? rounds : std::min(rounds, room[node] - counts[node]);
            counts[node] += given;
            tasks -= given;
        }
    }
    return counts;
}

std::vector<std::vector<std::int32_t>> assign_ranks(std::span<const NodePart> nodes, std::int32_t plane) {
    std::vector<std::vector<std::int32_t>> ranks(nodes.size());
    for (std::int32_t next = 0, before = -1; next != before;) {
        before = next;
        for (std::size_t node = 0; node < nodes.size(); ++node) {
            const std::int32_t left = nodes[node].tasks - static_cast<std::int32_t>(ranks[node].size());
            for (std::int32_t turn = plane > 0 ? std::min(plane, left) : left; turn > 0; --turn) {
                ranks[node].push_back(next++);
            }
        }
    }
    return ranks;
}

std::variant<Step, StepWaits, Refused> lay_out_step(const StepRequest& request, const std::vector<HeldNode>& job,
                                                    std::span<const Step> running) {
    if (auto refused = check(request.geometry, job)) return std::move(*refused);
    Layout layout = place(request, job, request.overlap ? std::span<const Step>() : running);
    if (auto* nodes = std::get_if<std::vector<NodePart>>(&layout)) {
        return Step{.nodes = std::move(*nodes),
                    .holds_cpus = !request.overlap,
                    .holds_gpus = !request.overlap,
                    .holds_memory = !request.overlap && asks_for_memory(request.geometry)};
    }
    const Layout alone = place(request, job, {});
    if (const Code* code = std::get_if<Code>(&alone)) return Refused{std::string(Refusal{*code}.message())};
    return StepWaits{};
}

}  // namespace gemello
