#include "slurm/scontrol_records.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/units.h"
#include "live/batch_run.h"
#include "live/environment.h"

namespace gemello {
namespace {

using fmt::format;

std::string any_if_zero(std::int64_t count) {
    return count > 0 ? std::to_string(count) : "*";
}

std::string identity(const JobView& view) {
    std::string text = "JobId=" + view.raw_id();
    if (view.job->task) text += format(" ArrayJobId={} ArrayTaskId={}", index(view.job->submission), view.task_text());
    if (view.request().array.throttle > 0) text += format(" ArrayTaskThrottle={}", view.request().array.throttle);
    return text + " JobName=" + view.name();
}

void add_resources(const JobView& view, Record& record) {
    const Geometry& geometry = view.request().geometry;
    const JobTerms& terms = view.terms();
    const bool ranged = view.job->state == JobState::pending && geometry.max_nodes > 0;
    record.insert(
        record.end(),
        {format("NumNodes={} NumCPUs={} NumTasks={} CPUs/Task={} ReqB:S:C:T=0:0:{}:{}",
                ranged ? format("{0}-{0}", geometry.max_nodes) : std::to_string(view.count("node")), view.count("cpu"),
                terms.tasks, terms.cpus_per_task, any_if_zero(geometry.cores_per_socket),
                any_if_zero(geometry.threads_per_core)),
         "TRES=" + format_tres(view.tres()),
         format("Socks/Node={} NtasksPerN:B:S:C={}:0:{}:{} CoreSpec=*", any_if_zero(geometry.sockets_per_node),
                geometry.tasks_per_node, any_if_zero(geometry.tasks_per_socket), any_if_zero(geometry.tasks_per_core)),
         format("MinCPUsNode={} MinMemory{}={} MinTmpDiskNode=0", terms.min_cpus_per_node,
                terms.memory_per == MemoryPer::cpu ? "CPU" : "Node", format_memory_mib(terms.memory_mib)),
         format("Features={} DelayBoot=00:00:00", or_else(geometry.constraint)),
         format("OverSubscribe={} Contiguous=0 Licenses={} Network=(null)", terms.exclusive ? "NO" : "OK",
                or_else(view.request().licenses))});
}

void add_launch(const JobView& view, Record& record) {
    const LaunchOptions& launch = view.submission->launch;
    const auto add_if_set = [&](std::string_view key, const std::string& value) {
        if (!value.empty()) record.push_back(format("{}={}", key, value));
    };
    record.insert(record.end(), {"Command=" + or_else(view.submission->command), "WorkDir=" + launch.directory});
    if (!launch.comment.empty()) record.push_back(format("Comment={} ", launch.comment));
    if (view.submission->batch) {
        JobRecord job = *view.job;
        if (!view.tasks.empty()) job.task.reset();
        const BatchFiles files = batch_files(*view.submission, job);
        record.insert(record.end(), {"StdErr=" + files.error, "StdIn=" + files.input, "StdOut=" + files.output});
    }
    record.emplace_back("Power=");
    add_if_set("TresPerJob", launch.tres_per_job);
    add_if_set("TresPerNode", launch.tres_per_node);
    add_if_set("TresPerTask", launch.tres_per_task);
    record.emplace_back();
}

TresCounts counts_of(const Machine& machine, const Resources& resources) {
    TresCounts counts;
    for (std::size_t tres = 0; tres < Tres::first_gres + machine.gres.size(); ++tres)
        counts[tres_name(machine, tres)] = resources[tres];
    return counts;
}

std::string qos_names(const Machine& machine, const std::vector<QosId>& ids) {
    std::vector<std::string> names;
    names.reserve(ids.size());
    for (const QosId id : ids) names.push_back(machine.qos[id].name);
    return or_else(join(names, ","), "ALL");
}

}  // namespace

Record job_record(const JobView& view) {
    const JobRecord& job = *view.job;
    const Submission& submission = *view.submission;
    const JobRequest& request = view.request();
    const auto time = [](std::optional<Instant> when) { return format_time(when, "Unknown"); };
    Record record{
        identity(view),
        format("UserId={}({}) GroupId={}({}) MCS_label=N/A", request.user, geteuid(), group_name(), getegid()),
        format("Priority={} Nice={} Account={} QOS={}", job.priority, request.nice, view.terms().account, view.qos()),
        format("JobState={} Reason={} Dependency={}", view.state(), view.reason(), or_else(job.dependencies)),
        format("Requeue={:d} Restarts=0 BatchFlag={:d} Reboot=0 ExitCode={}", submission.launch.requeue,
               submission.batch, format_status(job.status)),
        format("RunTime={} TimeLimit={} TimeMin=N/A", format_duration(view.elapsed()),
               format_duration(view.time_limit())),
        format("SubmitTime={} EligibleTime={}", time(submission.time), time(view.eligible())),
        "AccrueTime=" + time(view.eligible()),
        format("StartTime={} EndTime={} Deadline=N/A", time(view.expected_start()), time(view.expected_end())),
        format("SuspendTime=None SecsPreSuspend=0 LastSchedEval={} Scheduler=Main",
               time(job.start.value_or(submission.time))),
        format("Partition={} AllocNode:Sid={}:0", view.partition(), submission.host),
        format("ReqNodeList={} ExcNodeList={}", or_else(request.geometry.nodelist), or_else(request.geometry.exclude)),
        "NodeList=" + job.nodelist};
    if (job.start) record.push_back("BatchHost=" + node_parts(job).front().name);
    add_resources(view, record);
    if (!request.reservation.empty()) record.push_back("Reservation=" + request.reservation);
    add_launch(view, record);
    return record;
}

Record node_record(const ClusterView& cluster, NodeIndex node) {
    const Machine& machine = cluster.machine;
    const std::string& name = machine.nodes[node];
    const Allocatable& parts = cluster.parts(node);
    const Resources& used = cluster.used[node];
    const std::string features = or_else(join(parts.features, ","));
    const std::string started = format_time(cluster.status.started, "");
    TresCounts configured = counts_of(machine, parts.tres);
    configured.erase("node");
    for (const Partition& partition : machine.partitions) {
        if (!partition.nodes.contains(node)) continue;
        configured["billing"] =
            std::max(configured["billing"], static_cast<std::int64_t>(billing(machine, partition, parts.tres)));
    }
    return {format("NodeName={} Arch=x86_64 CoresPerSocket={} ", name, parts.cores_per_socket),
            format("CPUAlloc={0} CPUEfctv={1} CPUTot={1} CPULoad=N/A", used[Tres::cpu], parts.tres[Tres::cpu]),
            "AvailableFeatures=" + features,
            "ActiveFeatures=" + features,
            "Gres=" + or_else(cluster.gres(node)),
            format("NodeAddr={0} NodeHostName={0} Version={1}", name, slurm_version),
            format("RealMemory={} AllocMem={} FreeMem={} Sockets={} Boards=1", parts.tres[Tres::memory],
                   used[Tres::memory], parts.tres[Tres::memory] - used[Tres::memory], parts.sockets),
            format("State={} ThreadsPerCore={} TmpDisk=0 Weight=1 Owner=N/A MCS_label=N/A",
                   to_upper(state_word(cluster.state(node))), parts.threads_per_core),
            format("Partitions={} ", join(cluster.partitions_of(node), ",")),
            format("BootTime={0} SlurmdStartTime={0}", started),
            "CfgTRES=" + format_tres(configured),
            "AllocTRES=" + format_tres(counts_of(machine, used)),
            "CapWatts=n/a",
            "CurrentWatts=0 AveWatts=0",
            "ExtSensorsJoules=n/s ExtSensorsWatts=0 ExtSensorsTemp=n/s"};
}

Record partition_record(const Machine& machine, const Partition& partition) {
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
        format("State=UP TotalCPUs={} TotalNodes={} SelectTypeParameters=NONE", all[Tres::cpu], partition.nodes.size()),
        "JobDefaults=(null)",
        memory("Def", partition.default_memory_per_cpu_mib) + ' ' + memory("Max", partition.max_memory_per_cpu_mib),
        "TRES=" + format_tres(counts)};
    if (!partition.billing.text.empty()) record.push_back("TRESBillingWeights=" + partition.billing.text);
    return record;
}

std::string configuration_text(const ClusterView& cluster) {
    const Machine& machine = cluster.machine;
    const Priority& priority = machine.priority;
    const Scheduling& scheduling = machine.scheduling;
    std::string text = format("Configuration data as of {}\n", format_time(cluster.status.time, ""));
    const auto add = [&](std::string_view key, const auto& value) { text += format("{:<23} = {}\n", key, value); };
    std::vector<std::string> gres{"gpu"};
    gres.insert(gres.end(), machine.gres.begin(), machine.gres.end());
    add("AccountingStorageEnforce", "associations,limits,qos");
    add("AccountingStorageType", "accounting_storage/slurmdbd");
    add("ClusterName", machine.name);
    add("EnforcePartLimits", "ALL");
    add("FirstJobId", scheduling.first_job_id);
    add("GresTypes", join(gres, ","));
    add("KillWait", format("{} sec", scheduling.kill_wait.count()));
    add("MaxArraySize", scheduling.max_array_size);
    add("MinJobAge", format("{} sec", scheduling.min_job_age.count()));
    add("MpiDefault", "none");
    add("PriorityCalcPeriod", format_duration(priority.period));
    add("PriorityDecayHalfLife", format_duration(priority.decay_half_life));
    add("PriorityFlags", priority.bill_largest_tres ? "MAX_TRES" : "");
    add("PriorityMaxAge", format_duration(priority.max_age));
    add("PriorityType", "priority/multifactor");
    add("PriorityWeightAge", priority.weight_age);
    add("PriorityWeightFairShare", priority.weight_fair_share);
    add("PriorityWeightJobSize", priority.weight_job_size);
    add("PriorityWeightPartition", priority.weight_partition);
    add("PriorityWeightQOS", priority.weight_qos);
    add("SchedulerParameters",
        format("bf_interval={},bf_max_job_test={},bf_window={}", scheduling.backfill_interval.count(),
               scheduling.backfill_depth, scheduling.backfill_window.count() / 60));
    add("SchedulerType", scheduling.backfill ? "sched/backfill" : "sched/builtin");
    add("SelectType", "select/cons_tres");
    add("SelectTypeParameters", "CR_CORE_MEMORY");
    add("SLURM_VERSION", slurm_version);
    return text;
}

}  // namespace gemello
