#include "web/metrics.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "advise/report.h"
#include "base/text.h"
#include "slurm/census.h"
#include "slurm/job_view.h"
#include "web/exposition.h"

namespace gemello {
namespace {

using Tallies = std::map<std::string, double>;

constexpr std::string_view up_help = "Whether the twin is running.";

struct CensusPart {
    std::string_view name;
    std::string_view help;
    std::int64_t (*of)(const Census&);
};

constexpr std::array<CensusPart, 4> census_parts{{
    {"alloc", "that jobs hold", [](const Census& census) { return census.allocated; }},
    {"idle", "that are free", [](const Census& census) { return census.idle; }},
    {"other", "that are unused, on nodes that are down or drained", [](const Census& census) { return census.other; }},
    {"total", "in all", [](const Census& census) { return census.total(); }},
}};

void add_tallies(Exposition& out, std::string name, std::string_view help, std::string_view label,
                 const Tallies& tallies) {
    out.family(std::move(name), help);
    for (const auto& [value, tally] : tallies) out.sample(tally, {{label, value}});
}

void add_resources(Exposition& out, const ClusterView& cluster) {
    const NodeSet known = known_nodes(cluster.machine);
    const Census cpus = census_of(cluster, known, Tres::cpu);
    const Census gpus = census_of(cluster, known, Tres::gpu);
    for (const auto& [name, help, of] : census_parts) {
        out.family(fmt::format("slurm_cpus_{}", name), fmt::format("CPUs {}.", help)).sample(double(of(cpus)));
        out.family(fmt::format("slurm_gpus_{}", name), fmt::format("GPUs {}.", help)).sample(double(of(gpus)));
        out.family(fmt::format("slurm_partition_cpus_{}", name == "alloc" ? "allocated" : name),
                   fmt::format("A partition's CPUs {}.", help));
        for (const Partition& partition : cluster.machine.partitions)
            out.sample(double(of(census_of(cluster, partition.nodes, Tres::cpu))), {{"partition", partition.name}});
    }
    out.family("slurm_gpus_utilization", "The share of the GPUs that jobs hold.")
        .sample(double(gpus.allocated) / double(std::max<std::int64_t>(gpus.total(), 1)));
}

void add_nodes(Exposition& out, const ClusterView& cluster) {
    const Machine& machine = cluster.machine;
    const std::vector<NodeIndex> nodes = cluster.by_name(known_nodes(machine));
    std::vector<std::string> states(cluster.states.size());
    for (const NodeIndex node : nodes) states[node] = cluster.states[node].word(false);
    // Each is named by the start of the state that `sinfo` shows, but for the reserved.
    for (const std::string_view name :
         {"alloc", "comp", "down", "drain", "err", "fail", "idle", "maint", "mix", "resv"}) {
        const auto has_it = [&](NodeIndex node) {
            return states[node].starts_with(name == "resv" ? "reserved" : name);
        };
        out.family(fmt::format("slurm_nodes_{}", name), fmt::format("Nodes in the state {}.", name))
            .sample(double(std::ranges::count_if(nodes, has_it)));
    }
    const auto each = [&](std::string name, std::string_view help, auto figure) {
        out.family(std::move(name), help);
        for (const NodeIndex node : nodes)
            out.sample(double(figure(node)), {{"node", machine.nodes[node]}, {"status", states[node]}});
    };
    for (const CensusPart& part : census_parts) {
        each(fmt::format("slurm_node_cpu_{}", part.name), fmt::format("A node's CPUs {}.", part.help),
             [&](NodeIndex node) { return part.of(Census().add(cluster, node, Tres::cpu)); });
    }
    each("slurm_node_mem_alloc", "The MiB of a node that jobs hold.",
         [&](NodeIndex node) { return cluster.used[node][Tres::memory]; });
    each("slurm_node_mem_total", "The MiB of a node.",
         [&](NodeIndex node) { return machine.type_of(node).declared.memory_mib; });

    out.family("gemello_node_unavailable", "1 for each node that is down or drained, with the reason.");
    for (const NodeIndex node : nodes) {
        if (const NodeNote* note = cluster.note(node))
            out.sample(1, {{"node", machine.nodes[node]}, {"status", states[node]}, {"reason", note->reason}});
    }
    out.family("gemello_node_power_watts", "What a node draws, by the model.");
    for (const NodeIndex node : nodes) {
        if (machine.power.accounting) out.sample(std::round(cluster.watts(node)), {{"node", machine.nodes[node]}});
    }
}

void add_queue(Exposition& out, const Machine& machine, std::span<const JobView> jobs) {
    Tallies states;
    Tallies reasons;
    Tallies partitions;
    for (const Partition& partition : machine.partitions) partitions[partition.name] = 0;
    Seconds longest{0};
    for (const JobView& job : jobs) {
        ++states[to_lower(job.state())];
        if (job.state() != "PENDING") continue;
        const std::string reason = job.reason();
        ++reasons[reason.substr(0, reason.find(','))];
        if (reason == "Dependency") ++states["pending_dependency"];
        for (const std::string_view partition : split(job.partition(), ',')) ++partitions[std::string(partition)];
        if (job.job->eligible) longest = std::max(longest, job.now - *job.job->eligible);
    }
    for (const std::string state : {"pending", "pending_dependency", "running", "suspended", "cancelled", "completing",
                                    "completed", "configuring", "failed", "timeout", "preempted", "node_fail"})
        out.family("slurm_queue_" + state, fmt::format("Jobs that squeue --states=all shows as {}.", state))
            .sample(states[state]);
    add_tallies(out, "slurm_partition_jobs_pending", "Jobs that wait for a partition.", "partition", partitions);
    add_tallies(out, "gemello_jobs_pending", "Jobs that wait, by Slurm's reason.", "reason", reasons);
    out.family("gemello_longest_wait_seconds", "The longest that a pending job has been eligible.")
        .sample(double(longest.count()));
}

/// `owner` is `user` or `account`.
void add_owners(Exposition& out, std::string_view owner, std::span<const JobView> jobs) {
    std::map<std::string, Tallies> families{
        {"jobs_pending", {}}, {"jobs_running", {}}, {"jobs_suspended", {}}, {"cpus_running", {}}};
    for (const JobView& job : jobs) {
        const auto family = families.find("jobs_" + to_lower(job.state()));
        if (family == families.end()) continue;
        // Names that differ only in bytes that a label cannot have must be one series.
        const std::string name = printable(owner == "user" ? job.request().user : job.terms().account);
        ++family->second[name];
        if (family->first == "jobs_running") families["cpus_running"][name] += double(job.cpus());
    }
    for (const auto& [family, tallies] : families) {
        const std::string what = family.starts_with("cpus") ? "CPUs of the running" : "Number of " + family.substr(5);
        add_tallies(out, fmt::format("slurm_{}_{}", owner, family), fmt::format("{} jobs of each {}.", what, owner),
                    owner, tallies);
    }
}

void add_shares(Exposition& out, const Machine& machine, std::span<const ShareRow> rows) {
    Tallies accounts;
    std::map<std::pair<std::string, std::string>, double> users;
    for (const ShareRow& row : rows) {
        if (!row.user.empty()) {
            users.try_emplace({printable(row.account), printable(row.user)}, row.factor);
        } else if (machine.priority.fair_share != ShareAlgorithm::fair_tree) {
            accounts[printable(row.account)] = row.factor;
        }
    }
    add_tallies(out, "slurm_account_fairshare", "An account's fair-share factor. Fair Tree gives accounts none.",
                "account", accounts);
    out.family("gemello_user_fairshare", "A user's fair-share factor in an account.");
    for (const auto& [who, factor] : users) out.sample(factor, {{"account", who.first}, {"user", who.second}});
}

void add_power(Exposition& out, const ClusterView& cluster) {
    const Status& status = cluster.status;
    out.family("gemello_power_watts", "What the machine draws, by the model, without its cooling.")
        .sample(status.watts);
    out.family("gemello_facility_power_watts", "The same with its cooling.")
        .sample(status.watts * cluster.machine.power.pue);
    out.family("gemello_power_cap_watts", "The cap, while there is one.");
    if (status.cap_watts) out.sample(*status.cap_watts);
    out.family("gemello_clock_ratio", "The share of full clocks that the cap allows.").sample(status.clock);
}

}  // namespace

std::string metrics_text(Client& client) {
    const ClusterView cluster(client);
    const auto listing = client.ask<Listing>(ListJobs{});
    const std::vector<JobView> jobs = select_jobs(listing, {});
    Exposition out;
    out.family("gemello_up", up_help).sample(1);
    out.family("gemello_info", "The twin's machine.").sample(1, {{"machine", cluster.machine.name}});
    out.family("gemello_time_seconds", "The twin's clock, which may be ahead of the wall's.")
        .sample(double(cluster.status.time.time_since_epoch().count()));
    add_power(out, cluster);
    add_resources(out, cluster);
    add_queue(out, cluster.machine, jobs);
    for (const std::string_view owner : {"user", "account"}) add_owners(out, owner, jobs);
    add_shares(out, cluster.machine, client.ask<Shares>(ListShares{}).rows);
    add_nodes(out, cluster);
    return std::move(out).text();
}

std::string metrics_of_stopped_twin() {
    return std::move(Exposition().family("gemello_up", up_help).sample(0)).text();
}

}  // namespace gemello
