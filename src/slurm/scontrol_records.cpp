#include "slurm/scontrol_records.h"

#include <fmt/core.h>
#include <sys/utsname.h>

#include "base/text.h"
#include "machine/views.h"
#include "site/slurm_export.h"
#include "slurm/sinfo_fields.h"

namespace gemello {
namespace {

using fmt::format;

std::string qos_names(const Machine& machine, const std::vector<QosId>& ids) {
    std::vector<std::string> names;
    names.reserve(ids.size());
    for (const QosId id : ids) names.push_back(machine.qos[id].name);
    return or_else(join(names, ","), "ALL");
}

const char* yes_or_no(bool flag) {
    return flag ? "YES" : "NO";
}

/// Slurm shows a Deny list in place of the Allow list that it stands for.
std::string access_line(const Machine& machine, const Partition& partition) {
    const bool denies_accounts = partition.allow_accounts.empty() && !partition.deny_accounts.empty();
    const bool denies_qos = partition.allow_qos.empty() && !partition.deny_qos.empty();
    return format("AllowGroups={} {}Accounts={} {}Qos={}", or_else(join(partition.allow_groups, ","), "ALL"),
                  denies_accounts ? "Deny" : "Allow",
                  or_else(join(denies_accounts ? partition.deny_accounts : partition.allow_accounts, ","), "ALL"),
                  denies_qos ? "Deny" : "Allow",
                  qos_names(machine, denies_qos ? partition.deny_qos : partition.allow_qos));
}

std::string job_defaults(const Partition& partition) {
    std::vector<std::string> items;
    if (partition.default_cpus_per_gpu > 0) items.push_back(format("DefCpuPerGPU={}", partition.default_cpus_per_gpu));
    if (partition.default_memory_per_gpu_mib > 0)
        items.push_back(format("DefMemPerGPU={}", partition.default_memory_per_gpu_mib));
    return or_else(join(items, ","));
}

/// Empty if Slurm keeps nothing of the node from jobs.
std::string system_parts(const Declared& node) {
    std::vector<std::string> items;
    if (node.system_cores > 0) items.push_back(format("CoreSpecCount={}", node.system_cores));
    if (node.system_memory_mib > 0) items.push_back(format("MemSpecLimit={}", node.system_memory_mib));
    return join(items, " ");
}

}  // namespace

std::string operating_system() {
    utsname host{};
    uname(&host);
    return format("{} {} {}", host.sysname, host.release, host.version);
}

Record node_record(const ClusterView& cluster, NodeIndex node, bool details) {
    const std::string& name = cluster.machine.nodes[node];
    const Allocatable& parts = cluster.parts(node);
    const Declared& declared = cluster.machine.type_of(node).declared;
    const Resources& used = cluster.used[node];
    const std::string features = or_else(join(parts.features, ","));
    const std::string started = format_time(cluster.status.started, "");
    Record record{
        format("NodeName={} Arch=x86_64 CoresPerSocket={} ", name, declared.cores_per_socket),
        format("CPUAlloc={} CPUEfctv={} CPUTot={} CPULoad=N/A", used[Tres::cpu], parts.tres[Tres::cpu], declared.cpus),
        "AvailableFeatures=" + features, "ActiveFeatures=" + features, "Gres=" + or_else(cluster.gres(node))};
    if (details) record.insert(record.end(), {"GresDrain=N/A", "GresUsed=" + or_else(cluster.gres_used(node))});
    record.insert(
        record.end(),
        {format("NodeAddr={0} NodeHostName={0} Version={1}", name, slurm_version), format("OS={} ", operating_system()),
         format("RealMemory={} AllocMem={} FreeMem={} Sockets={} Boards=1", declared.memory_mib, used[Tres::memory],
                declared.memory_mib - used[Tres::memory], declared.sockets)});
    if (const std::string kept = system_parts(declared); !kept.empty()) record.push_back(kept);
    record.push_back(format("State={} ThreadsPerCore={} TmpDisk={} Weight={} Owner=N/A MCS_label=N/A",
                            to_upper(cluster.states[node].with_flags()), declared.threads_per_core, parts.tmp_disk_mib,
                            parts.weight));
    if (const auto partitions = cluster.partitions_of(node); !partitions.empty())
        record.push_back(format("Partitions={} ", join(partitions, ",")));
    record.insert(record.end(), {format("BootTime={0} SlurmdStartTime={0}", started), "LastBusyTime=" + started,
                                 "CfgTRES=" + format_tres(cluster.configured_tres(node)),
                                 "AllocTRES=" + format_tres(counts_of(cluster.machine, used)), "CapWatts=n/a",
                                 format("CurrentWatts={:.0f} AveWatts=0", cluster.watts(node)),
                                 "ExtSensorsJoules=n/s ExtSensorsWatts=0 ExtSensorsTemp=n/s"});
    if (const NodeNote* note = cluster.note(node); note != nullptr && !note->reason.empty()) {
        record.push_back(format("Reason={} [{}@{}]", note->reason, note->user, format_time(note->time, "")));
    }
    return record;
}

Record partition_record(const ClusterView& cluster, const Partition& partition) {
    const Machine& machine = cluster.machine;
    const Resources all = capacity(machine, partition.nodes);
    TresCounts counts = counts_of(machine, all);
    counts["billing"] = static_cast<std::int64_t>(billing(machine, partition, all));
    std::int64_t cpus = 0;
    for (const NodeType& type : machine.node_types) {
        const std::int64_t count = NodeSet(type.nodes).intersection(partition.nodes).size();
        cpus += count * type.declared.cpus;
        counts["mem"] += count * type.declared.system_memory_mib;
    }
    const auto memory = [](std::string_view bound, std::int64_t per_cpu, std::int64_t per_node) {
        if (per_cpu > 0) return format("{}MemPerCPU={}", bound, per_cpu);
        return format("{}MemPerNode={}", bound, per_node > 0 ? std::to_string(per_node) : "UNLIMITED");
    };
    Record record{
        "PartitionName=" + partition.name,
        access_line(machine, partition),
        format("AllocNodes=ALL Default={} QoS={}", yes_or_no(is_default_partition(machine, partition)),
               partition.qos ? machine.qos[*partition.qos].name : "N/A"),
        format("DefaultTime={} DisableRootJobs=NO ExclusiveUser=NO GraceTime={} Hidden={}",
               partition.default_time ? format_duration(*partition.default_time) : "NONE", partition.grace_time.count(),
               yes_or_no(partition.hidden)),
        format("MaxNodes={} MaxTime={} MinNodes={} LLN={} MaxCPUsPerNode={}",
               partition.max_nodes ? std::to_string(*partition.max_nodes) : "UNLIMITED",
               format_duration(partition.max_time), partition.min_nodes, yes_or_no(partition.least_loaded_first),
               partition.max_cpus_per_node > 0 ? std::to_string(partition.max_cpus_per_node) : "UNLIMITED"),
        "Nodes=" + or_else(machine.nodes.hostlist(partition.nodes)),
        format("PriorityJobFactor={} PriorityTier={} RootOnly={} ReqResv=NO OverSubscribe={}",
               partition.priority_factor, partition.priority_tier, yes_or_no(partition.root_only),
               oversubscribe_text(partition)),
        "OverTimeLimit=NONE PreemptMode=" + preempt_mode_text(machine, partition.preempt_mode),
        format("State={} TotalCPUs={} TotalNodes={} SelectTypeParameters=NONE", cluster.state_of(partition), cpus,
               partition.nodes.size()),
        "JobDefaults=" + job_defaults(partition),
        memory("Def", partition.default_memory_per_cpu_mib, partition.default_memory_per_node_mib) + ' ' +
            memory("Max", partition.max_memory_per_cpu_mib, partition.max_memory_per_node_mib),
        "TRES=" + format_tres(counts)};
    if (!partition.billing.text.empty()) record.push_back("TRESBillingWeights=" + partition.billing.text);
    return record;
}

Record reservation_record(const ClusterView& cluster, const Reservation& reservation) {
    const NodeSet nodes = cluster.machine.nodes.parse(reservation.nodes);
    std::int64_t cores = 0;
    for (const NodeIndex node : cluster.by_name(nodes)) {
        cores += std::int64_t{cluster.parts(node).sockets} * cluster.parts(node).cores_per_socket;
    }
    return {format("ReservationName={} StartTime={} EndTime={} Duration={}", reservation.name,
                   format_time(reservation.start, ""), format_time(reservation.end, ""),
                   format_duration(reservation.end - reservation.start)),
            format("Nodes={} NodeCnt={} CoreCnt={} Features=(null) PartitionName={} Flags={}", reservation.nodes,
                   nodes.size(), cores, or_else(reservation.partition), reservation.flags),
            format("TRES=cpu={}", capacity(cluster.machine, nodes)[Tres::cpu]),
            format("Users={} Groups=(null) Accounts={} Licenses=(null) State={} BurstBuffer=(null) Watts=n/a",
                   or_else(reservation.users), or_else(reservation.accounts),
                   cluster.is_active(reservation) ? "ACTIVE" : "INACTIVE"),
            "MaxStartDelay=(null)"};
}

}  // namespace gemello
