#include "slurm/scontrol_records.h"

#include <fmt/core.h>
#include <sys/utsname.h>

#include "base/text.h"

namespace gemello {
namespace {

using fmt::format;

std::string qos_names(const Machine& machine, const std::vector<QosId>& ids) {
    std::vector<std::string> names;
    names.reserve(ids.size());
    for (const QosId id : ids) names.push_back(machine.qos[id].name);
    return or_else(join(names, ","), "ALL");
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
    const Resources& used = cluster.used[node];
    const std::string features = or_else(join(parts.features, ","));
    const std::string started = format_time(cluster.status.started, "");
    Record record{format("NodeName={} Arch=x86_64 CoresPerSocket={} ", name, parts.cores_per_socket),
                  format("CPUAlloc={0} CPUEfctv={1} CPUTot={1} CPULoad=N/A", used[Tres::cpu], parts.tres[Tres::cpu]),
                  "AvailableFeatures=" + features, "ActiveFeatures=" + features, "Gres=" + or_else(cluster.gres(node))};
    if (details) record.insert(record.end(), {"GresDrain=N/A", "GresUsed=" + or_else(cluster.gres_used(node))});
    record.insert(
        record.end(),
        {format("NodeAddr={0} NodeHostName={0} Version={1}", name, slurm_version), format("OS={} ", operating_system()),
         format("RealMemory={} AllocMem={} FreeMem={} Sockets={} Boards=1", parts.tres[Tres::memory],
                used[Tres::memory], parts.tres[Tres::memory] - used[Tres::memory], parts.sockets),
         format("State={} ThreadsPerCore={} TmpDisk=0 Weight=1 Owner=N/A MCS_label=N/A",
                to_upper(cluster.states[node].with_flags()), parts.threads_per_core),
         format("Partitions={} ", join(cluster.partitions_of(node), ",")),
         format("BootTime={0} SlurmdStartTime={0}", started), "LastBusyTime=" + started,
         "CfgTRES=" + format_tres(cluster.configured_tres(node)),
         "AllocTRES=" + format_tres(counts_of(cluster.machine, used)), "CapWatts=n/a", "CurrentWatts=0 AveWatts=0",
         "ExtSensorsJoules=n/s ExtSensorsWatts=0 ExtSensorsTemp=n/s"});
    if (const NodeNote* note = cluster.note(node)) {
        record.push_back(format("Reason={} [{}@{}]", note->reason, note->user, format_time(note->time, "")));
    }
    return record;
}

Record partition_record(const ClusterView& cluster, const Partition& partition) {
    const Machine& machine = cluster.machine;
    const Resources all = capacity(machine, partition.nodes);
    TresCounts counts = counts_of(machine, all);
    counts["billing"] = static_cast<std::int64_t>(billing(machine, partition, all));
    const auto memory = [](std::string_view bound, std::int64_t per_cpu) {
        return per_cpu > 0 ? format("{}MemPerCPU={}", bound, per_cpu) : format("{}MemPerNode=UNLIMITED", bound);
    };
    Record record{
        "PartitionName=" + partition.name,
        format("AllowGroups=ALL AllowAccounts={} AllowQos={}", or_else(join(partition.allow_accounts, ","), "ALL"),
               qos_names(machine, partition.allow_qos)),
        format("AllocNodes=ALL Default={} QoS={}",
               &partition == &machine.partitions[machine.default_partition] ? "YES" : "NO",
               partition.qos ? machine.qos[*partition.qos].name : "N/A"),
        format("DefaultTime={} DisableRootJobs=NO ExclusiveUser=NO GraceTime=0 Hidden=NO",
               partition.default_time ? format_duration(*partition.default_time) : "NONE"),
        format("MaxNodes={} MaxTime={} MinNodes={} LLN=NO MaxCPUsPerNode=UNLIMITED",
               partition.max_nodes ? std::to_string(*partition.max_nodes) : "UNLIMITED",
               format_duration(partition.max_time), partition.min_nodes),
        "Nodes=" + machine.nodes.hostlist(partition.nodes),
        format("PriorityJobFactor={} PriorityTier=1 RootOnly=NO ReqResv=NO OverSubscribe={}", partition.priority_factor,
               partition.exclusive ? "EXCLUSIVE" : "NO"),
        "OverTimeLimit=NONE PreemptMode=OFF",
        format("State={} TotalCPUs={} TotalNodes={} SelectTypeParameters=NONE", cluster.state_of(partition),
               all[Tres::cpu], partition.nodes.size()),
        "JobDefaults=(null)",
        memory("Def", partition.default_memory_per_cpu_mib) + ' ' + memory("Max", partition.max_memory_per_cpu_mib),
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
