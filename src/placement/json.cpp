#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "placement/cpu_list.h"
#include "placement/views.h"

namespace gemello {
namespace {

using PlacementJson = nlohmann::ordered_json;

std::string one_line(const PlacementJson& value) {
    return value.dump(-1, ' ', false, PlacementJson::error_handler_t::replace);
}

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

}  // namespace

std::string placement_json(const PlacedStep& step) {
    // A line for each task, so that half a million of them need no tree.
    std::vector<std::string> tasks;
    for (const PlacedNode& node : step.nodes) tasks.resize(tasks.size() + node.ranks.size());
    for (const PlacedNode& node : step.nodes) {
        for (std::int32_t local = 0; local < std::ssize(node.ranks); ++local)
            tasks[node.ranks[local]] = one_line(task_json(node, local));
    }
    return fmt::format("{{\n  \"machine\": {},\n  \"partition\": {},\n  \"tasks\": [\n    {}\n  ]\n}}\n",
                       one_line(step.machine), one_line(step.partition), join(tasks, ",\n    "));
}

}  // namespace gemello
