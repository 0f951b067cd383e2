#include "slurm/cluster.h"

#include <fmt/core.h>

#include <bit>

#include "base/text.h"
#include "base/units.h"
#include "request/notation.h"

namespace gemello {
namespace {

std::string gres_text(const Machine& machine, const Allocatable& node, const Resources& amounts,
                      std::string_view gpu_note = "") {
    std::vector<std::string> items;
    if (node.tres[Tres::gpu] > 0) {
        items.push_back(
            fmt::format("gpu:{}{}{}{}", node.gpu_type, node.gpu_type.empty() ? "" : ":", amounts[Tres::gpu], gpu_note));
    }
    for (std::size_t gres = 0; gres < machine.gres.size(); ++gres) {
        const std::size_t tres = Tres::first_gres + gres;
        if (node.tres[tres] > 0) items.push_back(machine.gres[gres] + ':' + format_count(amounts[tres]));
    }
    return join(items, ",");
}

}  // namespace

ClusterView::ClusterView(Client& client)
    : status(client.ask<Status>(Describe{})),
      machine(parse_machine(status.settings.source)),
      used(machine.nodes.size()),
      used_gpus(used.size()) {
    const auto listing = client.ask<Listing>(ListJobs{.only_running = true});
    for (const JobRecord& job : listing.jobs) {
        for (const NodePart& part : node_parts(job)) {
            const auto node = machine.nodes.find(part.name);
            if (!node) continue;
            Resources& held = used[*node];
            held[Tres::cpu] += part.cpus;
            held[Tres::memory] += part.memory_mib;
            held[Tres::gpu] += std::popcount(part.gpu_devices);
            used_gpus[*node] |= part.gpu_devices;
            for (std::size_t tres = Tres::first_gres; tres < Tres::first_gres + machine.gres.size(); ++tres) {
                held[tres] += amount(job.tres, tres_name(machine, tres)) / amount(job.tres, "node");
            }
        }
    }
}

NodeState ClusterView::state(NodeIndex node) const {
    const std::int64_t cpus = used[node][Tres::cpu];
    if (cpus == 0) return NodeState::idle;
    return cpus < parts(node).tres[Tres::cpu] ? NodeState::mixed : NodeState::allocated;
}

std::string ClusterView::gres(NodeIndex node) const {
    return gres_text(machine, parts(node), parts(node).tres);
}

std::string ClusterView::gres_used(NodeIndex node) const {
    std::vector<std::int32_t> devices;
    for (std::uint64_t rest = used_gpus[node]; rest != 0; rest &= rest - 1) devices.push_back(std::countr_zero(rest));
    return gres_text(machine, parts(node), used[node],
                     fmt::format("(IDX:{})", devices.empty() ? "N/A" : format_ranges(devices)));
}

std::vector<std::string> ClusterView::partitions_of(NodeIndex node) const {
    std::vector<std::string> names;
    for (const Partition& partition : machine.partitions) {
        if (partition.nodes.contains(node)) names.push_back(partition.name);
    }
    return names;
}

std::string state_word(NodeState state) {
    constexpr std::array<const char*, 3> words{"mixed", "allocated", "idle"};
    return words[index(state)];
}

}  // namespace gemello
