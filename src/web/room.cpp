#include "web/room.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "fabric/graph.h"
#include "machine/watts.h"
#include "slurm/census.h"

namespace gemello {
namespace {

using Json = nlohmann::ordered_json;

enum class Condition : std::uint8_t {
    allocated,
    mixed,
    completing,
    idle,
    powered_down,
    reserved,
    maintenance,
    draining,
    drained,
    down
};
constexpr auto condition_names =
    std::to_array<std::string_view>({"allocated", "mixed", "completing", "idle", "powered down", "reserved",
                                     "maintenance", "draining", "drained", "down"});

Condition condition_of(const NodeState& state) {
    using enum Condition;
    if (state.base == NodeState::Base::down) return down;
    if (state.drain) return state.is_busy() ? draining : drained;
    if (state.has_jobs()) return state.base == NodeState::Base::allocated ? allocated : mixed;
    return state.completing     ? completing
           : state.maintenance  ? maintenance
           : state.reserved     ? reserved
           : state.powered_down ? powered_down
                                : idle;
}

/// The nodes that are out of service, by their state and reason.
Json closed_json(const ClusterView& cluster) {
    std::map<std::pair<Condition, std::string_view>, NodeSet> groups;
    for (NodeIndex node = 0; node < cluster.machine.nodes.size(); ++node) {
        if (const NodeNote* note = cluster.note(node))
            groups[{condition_of(cluster.states[node]), note->reason}].add({node, node + 1});
    }
    Json list = Json::array();
    for (const auto& [why, nodes] : groups) {
        list.push_back({{"nodes", cluster.machine.nodes.hostlist(nodes)},
                        {"ranges", range_ends(nodes)},
                        {"state", condition_names[index(why.first)]},
                        {"reason", why.second}});
    }
    return list;
}

std::vector<std::size_t> chief_jobs(const ClusterView& cluster) {
    std::vector<std::size_t> jobs(cluster.states.size());
    std::vector<std::int32_t> most_cpus(jobs.size());
    for (const JobRecord& job : cluster.running.jobs) {
        for (const NodePart& part : node_parts(job)) {
            const auto node = cluster.machine.nodes.find(part.name);
            if (!node || job.state == JobState::suspended || part.cpus <= most_cpus[*node]) continue;
            most_cpus[*node] = part.cpus;
            jobs[*node] = index(job.id);
        }
    }
    return jobs;
}

}  // namespace

std::string machine_id(const Status& status) {
    const MachineSource& source = status.settings.source;
    return std::to_string(
        std::hash<std::string>()(fmt::format("{}{}{}", source.text, join(source.overrides, "\n"), source.strict)));
}

std::vector<RoomGroup> room_groups(const Machine& machine) {
    NodeSet left = known_nodes(machine);
    std::map<std::size_t, std::map<std::int32_t, NodeSet>> cells;
    const auto take = [&](const NodeSet& nodes) {
        NodeSet taken = nodes.intersection(left);
        left.remove_all(taken);
        return taken;
    };
    for (const Switch& leaf : machine.fabric.leaves) {
        if (const NodeSet nodes = take(leaf.nodes); !nodes.empty()) cells[index(leaf.cell)][leaf.rack].add_all(nodes);
    }
    std::vector<RoomGroup> groups;
    for (const auto& [cell, racks] : cells) {
        RoomGroup& group = groups.emplace_back(RoomGroup{fmt::format("cell {}", cell + 1)});
        for (const auto& [rack, nodes] : racks)
            group.racks.push_back({rack > 0 ? fmt::format("rack {}", rack) : "", nodes});
    }
    for (const TreeSwitch& leaf : machine.switches) {
        if (const NodeSet nodes = leaf.level == 0 ? take(leaf.nodes) : NodeSet(); !nodes.empty())
            groups.push_back({leaf.name, {{"", nodes}}});
    }
    for (const NodeType& type : machine.node_types) {
        if (const NodeSet nodes = take(NodeSet(type.nodes)); !nodes.empty())
            groups.push_back({type.name, {{"", nodes}}});
    }
    return groups;
}

Json overview_json(const ClusterView& cluster) {
    const Status& status = cluster.status;
    const auto use = [&](std::size_t tres) {
        const Census census = census_of(cluster, known_nodes(cluster.machine), tres);
        return Json{census.allocated, census.total()};
    };
    return {{"machine_id", machine_id(status)},
            {"time", status.time.time_since_epoch().count()},
            {"speed", status.operations.clock.speed},
            {"running", status.running},
            {"pending", status.pending},
            {"watts", status.watts},
            {"cap_watts", status.cap_watts ? Json(*status.cap_watts) : Json()},
            {"cpus", use(Tres::cpu)},
            {"gpus", use(Tres::gpu)}};
}

Json room_json(const ClusterView& cluster) {
    const Machine& machine = cluster.machine;
    const NodeSet known = known_nodes(machine);
    Json json{{"id", machine_id(cluster.status)},
              {"name", machine.name},
              {"description", machine.description},
              {"nodes", machine.nodes.hostlist(NodeSet({0, machine.nodes.size()}))},
              {"types", Json::array()},
              {"room", Json::array()},
              {"fabric", nullptr},
              {"pattern", pattern_names[index(machine.contention.pattern)]},
              {"accounts_energy", machine.power.accounting},
              {"conditions", condition_names}};
    for (const NodeType& type : machine.node_types) {
        if (known.intersection(NodeSet(type.nodes)).empty()) continue;
        json["types"].push_back({{"name", type.name},
                                 {"nodes", range_ends(NodeSet(type.nodes))},
                                 {"cpus", type.slurm.tres[Tres::cpu]},
                                 {"gpus", type.slurm.tres[Tres::gpu]},
                                 {"memory_mib", type.declared.memory_mib},
                                 {"most_w", NodeWatts(type.hardware).most()}});
    }
    for (const auto& [name, racks] : room_groups(machine)) {
        Json& group = json["room"].emplace_back(Json{{"name", name}});
        for (const RoomGroup::Rack& rack : racks)
            group["racks"].push_back({{"name", rack.name}, {"nodes", range_ends(rack.nodes)}});
    }
    if (machine.fabric.routers() > 0) {
        const Network network(machine);
        json["fabric"] = FabricGraph(network).json();
    }
    return json;
}

Json node_states_json(const ClusterView& cluster) {
    const auto each = [&](auto figure) {
        std::vector<std::int64_t> figures(cluster.states.size());
        for (NodeIndex node = 0; node < std::ssize(figures); ++node) figures[node] = figure(node);
        return figures;
    };
    return {{"conditions", each([&](NodeIndex node) { return index(condition_of(cluster.states[node])); })},
            {"jobs", chief_jobs(cluster)},
            {"cpus", each([&](NodeIndex node) { return cluster.used[node][Tres::cpu]; })},
            {"gpus", each([&](NodeIndex node) { return cluster.used[node][Tres::gpu]; })},
            {"watts", each([&](NodeIndex node) { return std::llround(cluster.watts(node)); })},
            {"closed", closed_json(cluster)}};
}

}  // namespace gemello
