#include "slurm/cluster.h"

#include <fmt/core.h>
#include <pwd.h>

#include <algorithm>
#include <bit>

#include "base/hostlist.h"
#include "base/text.h"
#include "base/units.h"
#include "machine/watts.h"
#include "request/notation.h"
#include "slurm/columns.h"

namespace gemello {
namespace {

std::string typed_gpu(const Allocatable& node) {
    return node.gpu_type.empty() ? "gpu" : "gpu:" + node.gpu_type;
}

std::string device_indices(std::uint64_t devices) {
    std::vector<std::int32_t> numbers;
    for (; devices != 0; devices &= devices - 1) numbers.push_back(std::countr_zero(devices));
    return "IDX:" + (numbers.empty() ? "N/A" : format_ranges(numbers));
}

}  // namespace

int NodeState::rank() const {
    return static_cast<int>(base) + (reserved ? 4 : 0) + (drain ? 8 : 0) + (completing ? 16 : 0) +
           (maintenance ? 32 : 0) + (powered_down ? 64 : 0);
}

std::string NodeState::word(bool compact) const {
    const auto either = [&](const char* full, const char* brief) {
        return std::string(compact ? brief : full) + (maintenance ? "$" : powered_down ? "~" : "");
    };
    if (drain) return is_busy() ? either("draining", "drng") : either("drained", "drain");
    if (base == Base::down) return either("down", "down");
    if (base == Base::allocated) return either("allocated", "alloc") + (completing && !maintenance ? "+" : "");
    if (base == Base::idle && maintenance) return "maint";
    if (completing) return either("completing", "comp");
    if (base == Base::mixed) return either("mixed", "mix");
    return reserved ? either("reserved", "resv") : either("idle", "idle");
}

std::string NodeState::with_flags() const {
    constexpr std::array<const char*, 4> bases{"down", "idle", "allocated", "mixed"};
    return fmt::format("{}{}{}{}{}{}", bases[index(base)], completing ? "+completing" : "", drain ? "+drain" : "",
                       maintenance ? "+maintenance" : "", reserved ? "+reserved" : "",
                       powered_down ? "+powered_down" : "");
}

ClusterView::ClusterView(Client& client)
    : status(client.ask<Status>(Describe{})),
      machine(machine_of(status.settings, status.operations)),
      running(client.ask<Listing>(ListJobs{.only_running = true})),
      used(machine.nodes.size()),
      used_gpus(used.size()),
      states(used.size()),
      watts_above_idle(used.size()) {
    for (const JobRecord& job : running.jobs) book(job);
    note_operations();
}

void ClusterView::book(const JobRecord& job) {
    for (const NodePart& part : node_parts(job)) {
        const auto node = machine.nodes.find(part.name);
        if (!node) continue;
        watts_above_idle[*node] += job.watts_above_idle * part.cpus / static_cast<double>(amount(job.tres, "cpu"));
        if (job.completing) {
            states[*node].completing = true;
            continue;
        }
        Resources& held = used[*node];
        held[Tres::memory] += part.memory_mib;
        held[Tres::gpu] += std::popcount(part.gpu_devices);
        used_gpus[*node] |= part.gpu_devices;
        for (std::size_t tres = Tres::first_gres; tres < resource_count(machine); ++tres) {
            held[tres] += amount(job.tres, tres_name(machine, tres)) / amount(job.tres, "node");
        }
        if (job.state == JobState::suspended) continue;
        held[Tres::cpu] += part.cpus;
        const bool full = held[Tres::cpu] >= parts(*node).tres[Tres::cpu];
        states[*node].base = full ? NodeState::Base::allocated : NodeState::Base::mixed;
    }
}

void ClusterView::note_operations() {
    for (const std::string& name : expand_hostlist(status.suspended_nodes)) {
        if (const auto node = machine.nodes.find(name)) states[*node].powered_down = !states[*node].is_busy();
    }
    for (const auto& [name, written] : status.operations.nodes) {
        const auto node = machine.nodes.find(name);
        if (!node) continue;
        states[*node].drain = written.drain;
        if (written.down) states[*node].base = NodeState::Base::down;
    }
    for (const Reservation& reservation : status.operations.reservations) {
        if (!is_active(reservation)) continue;
        for (const std::string& name : expand_hostlist(reservation.nodes)) {
            const auto node = machine.nodes.find(name);
            if (!node) continue;
            states[*node].reserved = true;
            if (reservation.flags.find("MAINT") != std::string::npos) states[*node].maintenance = true;
        }
    }
}

std::string ClusterView::gres(NodeIndex node) const {
    return machine.type_of(node).declared.gres;
}

std::string ClusterView::gres_used(NodeIndex node) const {
    std::vector<std::string> items;
    if (parts(node).tres[Tres::gpu] > 0) {
        items.push_back(
            fmt::format("{}:{}({})", typed_gpu(parts(node)), used[node][Tres::gpu], device_indices(used_gpus[node])));
    } else if (offers_gpus(machine)) {
        items.emplace_back("gpu:0");
    }
    for (std::size_t kind = 0; kind < machine.gres.size(); ++kind) {
        items.push_back(fmt::format("{}:{}", machine.gres[kind], used[node][Tres::first_gres + kind]));
    }
    return join(items, ",");
}

std::vector<std::string> ClusterView::partitions_of(NodeIndex node) const {
    std::vector<std::string> names;
    for (const Partition& partition : machine.partitions) {
        if (partition.nodes.contains(node)) names.push_back(partition.name);
    }
    return names;
}

const NodeNote* ClusterView::note(NodeIndex node) const {
    return states[node].is_closed() ? &status.operations.nodes.at(machine.nodes[node]) : nullptr;
}

std::string ClusterView::state_of(const Partition& partition) const {
    return partition_state(partition, status.operations);
}

std::vector<NodeIndex> ClusterView::by_name(const NodeSet& nodes) const {
    std::vector<NodeIndex> list;
    for (const NodeRange range : nodes.ranges()) {
        for (NodeIndex node = range.first; node < range.end; ++node) list.push_back(node);
    }
    const auto name = [&](NodeIndex node) { return std::string_view(machine.nodes[node]); };
    if (!std::ranges::is_sorted(list, in_natural_order, name)) std::ranges::sort(list, in_natural_order, name);
    return list;
}

std::string ClusterView::hostlist(std::span<const NodeIndex> nodes) const {
    std::vector<std::string> names;
    names.reserve(nodes.size());
    for (const NodeIndex node : nodes) names.push_back(machine.nodes[node]);
    if (!std::ranges::is_sorted(names, in_hostlist_order)) std::ranges::sort(names, in_hostlist_order);
    return compress_hostlist(names);
}

double ClusterView::watts(NodeIndex node) const {
    const NodeWatts own(machine.type_of(node).hardware);
    if (!machine.power.accounting) return 0;
    return states[node].powered_down ? own.suspended : own.idle() + watts_above_idle[node];
}

TresCounts ClusterView::configured_tres(NodeIndex node) const {
    TresCounts counts = counts_of(machine, parts(node).tres);
    counts.erase("node");
    counts["mem"] = machine.type_of(node).declared.memory_mib;
    for (const Partition& partition : machine.partitions) {
        if (!partition.nodes.contains(node)) continue;
        counts["billing"] =
            std::max(counts["billing"], static_cast<std::int64_t>(billing(machine, partition, parts(node).tres)));
    }
    return counts;
}

TresCounts counts_of(const Machine& machine, const Resources& resources) {
    TresCounts counts;
    for (std::size_t tres = 0; tres < resource_count(machine); ++tres) {
        counts[tres_name(machine, tres)] = resources[tres];
    }
    return counts;
}

std::string gpu_name(const Machine& machine, const std::string& node) {
    const auto found = machine.nodes.find(node);
    return found ? typed_gpu(machine.type_of(*found).slurm) : "gpu";
}

std::string held_gpus(const Machine& machine, const std::string& node, std::uint64_t devices) {
    return fmt::format("{}:{}({})", gpu_name(machine, node), std::popcount(devices), device_indices(devices));
}

bool is_known_user(Client& client, const Listing& listing, const std::string& user) {
    if (user == user_name() || parse_number<std::uint32_t>(user) || getpwnam(user.c_str()) != nullptr) return true;
    if (std::ranges::any_of(listing.submissions, [&](const Submission& one) { return one.request.user == user; }))
        return true;
    const auto status = client.ask<Status>(Describe{});
    return std::ranges::count(machine_of(status.settings, status.operations).accounting.memberships, user,
                              &Membership::user) > 0;
}

Listing list_with_due_forecasts(Client& client, ListJobs query) {
    auto listing = client.ask<Listing>(query);
    const Instant seen = twin_time() - Scheduling().backfill_interval;
    query.forecast = std::ranges::any_of(listing.jobs, [&](const JobRecord& job) {
        return job.state == JobState::pending && !job.held && listing.submission_of(job).time <= seen;
    });
    if (query.forecast) return client.ask<Listing>(query);
    return listing;
}

}  // namespace gemello
