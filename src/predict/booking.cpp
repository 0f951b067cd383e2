#include "predict/booking.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace gemello {
namespace {

JobRequest request_for(const Team& team) {
    const Allocatable& node = team.type().slurm;
    const NodeCount nodes = team.nodes().size();
    const auto places = static_cast<std::int64_t>(std::lround(team.ranks() / team.node_shares()));
    return {.user = "user",
            .geometry = {
                .min_nodes = nodes,
                .max_nodes = nodes,
                .cpus_per_task = static_cast<std::int32_t>(std::max<std::int64_t>(node.tres[Tres::cpu] / places, 1)),
                .tasks_per_node = team.ranks_per_node(),
                .gpus_per_node = team.on_gpus() ? team.ranks_per_node() : 0}};
}

std::string options_of(const JobRequest& request, bool usual_qos) {
    const Geometry& geometry = request.geometry;
    std::string text =
        fmt::format("--partition={}{} --nodes={} --ntasks-per-node={}", request.partition,
                    usual_qos ? "" : " --qos=" + request.qos, geometry.min_nodes, geometry.tasks_per_node);
    if (geometry.cpus_per_task > 1) text += fmt::format(" --cpus-per-task={}", geometry.cpus_per_task);
    if (geometry.gpus_per_node > 0)
        text += fmt::format(" --gres=gpu:{}{}", geometry.gpu_type.empty() ? "" : geometry.gpu_type + ':',
                            geometry.gpus_per_node);
    if (!geometry.constraint.empty()) text += " --constraint=" + shell_word(geometry.constraint);
    return text + " --time=" + format_duration(request.time_limit.value_or(forever));
}

}  // namespace

std::optional<Booking> book(Admission& admission, const Team& team, double seconds) {
    const Machine& machine = team.machine();
    const NodeType& type = team.type();
    const Seconds wanted = std::chrono::minutes(std::llround(std::clamp(std::ceil(seconds / 60), 1.0, 1e8)));
    std::vector<Route> routes;
    std::optional<std::tuple<std::int64_t, bool>> best_rank;
    std::optional<Booking> best;
    for (const Partition& partition : machine.partitions) {
        const NodeCount own = partition.nodes.intersection(NodeSet(type.nodes)).size();
        if (own < team.nodes().size()) continue;
        JobRequest request = request_for(team);
        request.partition = partition.name;
        if (own < partition.nodes.size()) {
            request.geometry.gpu_type = team.on_gpus() ? type.slurm.gpu_type : "";
            request.geometry.constraint = join(type.slurm.features, "&");
        }
        for (const Qos& qos : machine.qos) {
            const bool usual = machine.qos.id_of(qos) == machine.accounting.default_qos;
            request.qos = qos.name;
            const Seconds of_partition = partition.qos ? machine.qos[*partition.qos].limits.max_wall : forever;
            for (const Seconds limit : {wanted, partition.max_time, qos.limits.max_wall, of_partition}) {
                request.time_limit = limit;
                if (limit > wanted || limit <= Seconds(0) || admission.admit(request, routes)) continue;
                const Route& route = routes.front();
                if (!route.barred.empty() || !route.terms->breach(route.shape->least, limit, false).empty()) continue;
                const std::tuple rank((wanted + limit - Seconds(1)) / limit, !usual);
                if (best_rank && *best_rank <= rank) continue;
                best_rank = rank;
                best = {partition.name, qos.name, limit, std::get<0>(rank), options_of(request, usual)};
            }
        }
    }
    return best;
}

double hourly_bill(const Team& team, const std::optional<Booking>& booking) {
    const Machine& machine = team.machine();
    const auto partition = std::ranges::find_if(machine.partitions, [&](const Partition& each) {
        return booking ? each.name == booking->partition : each.nodes.contains(team.type().nodes.first);
    });
    Resources held;
    held[Tres::node] = team.nodes().size();
    held[Tres::cpu] = std::llround(team.node_shares() * static_cast<double>(team.type().slurm.tres[Tres::cpu]));
    held[Tres::gpu] = team.on_gpus() ? std::llround(team.ranks()) : 0;
    return partition != machine.partitions.end() ? billing(machine, *partition, held)
                                                 : static_cast<double>(held[Tres::cpu]);
}

}  // namespace gemello
