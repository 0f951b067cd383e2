#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/hostlist.h"
#include "base/json_object.h"
#include "base/text.h"
#include "placement/cpu_list.h"
#include "placement/views.h"

namespace gemello {
namespace {

using PlacementJson = nlohmann::ordered_json;

constexpr std::size_t most_nodes_drawn = 32;

PlacementJson task_json(const PlacedNode& node, std::int32_t local) {
    const CpuList& cpus = node.cpus.of_task[local];
    const TaskGpus& gpus = node.gpus[local];
    const auto nic = closest_nic(node.topology, cpus, gpus.devices, local);
    PlacementJson task{{"rank", node.ranks[local]},
                       {"node", node.name},
                       {"local_rank", local},
                       {"cpus", cpus},
                       {"cores", places_of(node.topology, cpus, &NodeTopology::core_of)},
                       {"sockets", places_of(node.topology, cpus, &NodeTopology::socket_of)},
                       {"numa_domains", places_of(node.topology, cpus, &NodeTopology::domain_of)},
                       {"gpus", device_numbers_of(gpus.devices)},
                       {"nic", nic ? PlacementJson(*nic) : PlacementJson()}};
    if (!gpus.complaints.empty()) task["errors"] = gpus.complaints;
    return task;
}

PlacementJson node_json(const PlacedNode& node, const std::vector<std::string>& alike) {
    const NodeTopology& topology = node.topology;
    PlacementJson json{{"name", node.name},
                       {"alike", compress_hostlist(alike)},
                       {"alike_count", alike.size()},
                       {"threads_per_core", topology.threads_per_core},
                       {"job_cpus", node.job_cpus},
                       {"step_gpus", device_numbers_of(node.step_gpus)},
                       {"gpu_domains", topology.gpu_domains},
                       {"nic_domains", topology.nic_domains}};
    for (std::int32_t cpu = 0; cpu < topology.cpus(); ++cpu) {
        json["cpu_sockets"].push_back(topology.socket_of(cpu));
        json["cpu_domains"].push_back(topology.domain_of(cpu));
    }
    json["tasks"] = PlacementJson::array();
    for (std::int32_t local = 0; local < std::ssize(node.ranks); ++local)
        json["tasks"].push_back(task_json(node, local));
    return json;
}

}  // namespace

std::string placement_diagram(const PlacedStep& step) {
    std::vector<std::pair<const PlacedNode*, std::vector<std::string>>> kinds;
    std::int64_t tasks = 0;
    std::int64_t left_out = 0;
    for (const PlacedNode& node : step.nodes) {
        tasks += std::ssize(node.ranks);
        const auto like = std::ranges::find_if(kinds, [&](const auto& kind) { return looks_alike(node, *kind.first); });
        if (like != kinds.end()) {
            like->second.push_back(node.name);
        } else if (kinds.size() < most_nodes_drawn) {
            kinds.push_back({&node, {}});
        } else {
            ++left_out;
        }
    }
    PlacementJson nodes = PlacementJson::array();
    for (const auto& [node, alike] : kinds) nodes.push_back(node_json(*node, alike));
    const std::string more = fmt::format("Not drawn: {} with yet other placements.", counted(left_out, "node"));
    return compact_json({{"machine", step.machine},
                         {"partition", step.partition},
                         {"task_count", tasks},
                         {"node_count", step.nodes.size()},
                         {"nodes", nodes},
                         {"remark", binding_remark(step) + (left_out > 0 ? more : "")}});
}

std::string placement_json(const PlacedStep& step) {
    // A line for each task, so that half a million of them need no tree.
    std::vector<std::string> tasks;
    for (const PlacedNode& node : step.nodes) tasks.resize(tasks.size() + node.ranks.size());
    for (const PlacedNode& node : step.nodes) {
        for (std::int32_t local = 0; local < std::ssize(node.ranks); ++local)
            tasks[node.ranks[local]] = compact_json(task_json(node, local));
    }
    return fmt::format("{{\n  \"machine\": {},\n  \"partition\": {},\n  \"tasks\": [\n    {}\n  ]\n}}\n",
                       compact_json(step.machine), compact_json(step.partition), join(tasks, ",\n    "));
}

}  // namespace gemello
