#include "site/import_notes.h"

#include <algorithm>

#include "base/text.h"

namespace gemello {
namespace {

/// Keys about daemons, addresses, logs, scripts and the running of tasks. Any other may bear on scheduling.
constexpr std::string_view host_keys =
    "AccountingStorage* AccountingStore* AcctGather* Auth* Backup* BatchStartTimeout Bcast* BOOT_TIME Cert* "
    "CheckpointType ChosLoc Communication* Control* CoreSpecPlugin CpuFreq* CredType CryptoType CacheGroups "
    "DataParser* DebugFlags EioTimeout Epilog* ExtSensors* FastSchedule GetEnvTimeout GpuFreqDef GroupUpdate* Hash* "
    "HealthCheck* HttpParser* InteractiveStepOptions JobAcctGather* JobCheckpointDir JobComp* JobContainer* "
    "JobCredential* JobFileAppend KeepAliveTime KillOnBadExit Launch* Layouts LogTimeFormat Mail* MaxDBDMsgs MaxJobId "
    "MULTIPLE_SLURMD "
    "MaxNodeCount MaxStepCount MemLimitEnforce MessageTimeout Metrics* Mpi* MsgAggregation* NamespaceType NEXT_JOB_ID "
    "PluginDir PlugStackConfig PrEp* PrivateData Proctrack* Prolog* Propagate* RebootProgram ResumeTimeout "
    "ReconfigFlags ResvEpilog "
    "ResvProlog ReturnToService RoutePlugin SallocDefaultCommand Sbcast* SchedulerAuth SchedulerPort "
    "SchedulerRootFilter Scron* Slurm* Srun* StateSaveLocation SwitchParameters SwitchType Task* TCPTimeout TLS* TmpFS "
    "TrackWCKey TreeWidth Unkillable* UrlParser* UsePAM VSizeFactor WaitTime X11Parameters DisableRootJobs "
    "NodeAddr NodeHostname Port CpuBind AutoDetect File Files MultipleFiles LinkSpeed "
    "Description Organization AdminLevel Comment DefaultWCKey WCKey* Coordinator* Classification ID RPC";

/// Items of lists such as SchedulerParameters that only tune the daemon, or that say what the twin does anyway.
constexpr std::string_view host_items =
    "bf_continue bf_yield_* max_rpc_cnt max_script_size max_submit_line_size sbatch_wait_nodes salloc_wait_nodes "
    "CR_CORE_DEFAULT_DIST_BLOCK FAIR_TREE wckeys nosteps nojobs none";

/// Values at which a setting does nothing.
constexpr std::string_view idle_settings =
    "AllowSpecResourcesUsage=No AllowSpecResourcesUsage=0 CompleteWait=0 InactiveLimit=0 OverTimeLimit=0 "
    "OverTimeLimit=NONE ResvOverRun=0 MCSPlugin=mcs/none SchedulerTimeSlice=30 SuspendTime=INFINITE SuspendTime=NONE "
    "SuspendTime=-1 SuspendRate=60 SuspendTimeout=30 ResumeRate=300 MaxTasksPerNode=512 "
    "MaxBatchRequeue=5 AllocNodes=ALL ExclusiveUser=NO ExclusiveTopo=NO ReqResv=NO SelectTypeParameters=NONE "
    "MaxCPUsPerSocket=UNLIMITED PowerDownOnIdle=NO BurstBufferType=burst_buffer/none "
    "PrioritySiteFactorPlugin=site_factor/none";

}  // namespace

void ImportNotes::add(ImportNote note) {
    if (seen_.emplace(note.origin.file, note.origin.line, note.setting, note.remark).second)
        notes_.push_back(std::move(note));
}

void ImportNotes::assume(const Origin& origin, std::string remark) {
    add({ImportNote::Kind::assumption, origin, "", std::move(remark)});
}

void ImportNotes::unmodelled(const SiteSetting& setting, std::string remark) {
    add({ImportNote::Kind::scheduling, setting.origin, setting.text(), std::move(remark)});
}

void ImportNotes::harmless(const SiteSetting& setting, std::string remark) {
    const bool secret = to_lower(setting.key).ends_with("pass") || setting.is("JobCompLoc") || setting.is("AuthInfo");
    add({ImportNote::Kind::host, setting.origin, secret ? setting.key + "=..." : setting.text(), std::move(remark)});
}

void ImportNotes::leave(const SiteRecord& record) {
    for (const SiteSetting& setting : record.settings) {
        if (is_listed(setting.key, host_keys) || is_listed(setting.text(), idle_settings)) {
            harmless(setting);
        } else {
            unmodelled(setting);
        }
    }
}

void ImportNotes::leave_items(const SiteRecord& items) {
    for (const SiteSetting& item : items.settings) {
        const SiteSetting whole{items.head.key, item.value.empty() ? item.key : item.text(), item.origin};
        if (is_listed(item.key, host_items)) {
            harmless(whole);
        } else {
            unmodelled(whole);
        }
    }
}

std::vector<ImportNote> ImportNotes::sorted() const {
    std::vector<ImportNote> notes = notes_;
    std::ranges::stable_sort(
        notes, {}, [](const ImportNote& note) { return std::tie(note.kind, note.origin.file, note.origin.line); });
    return notes;
}

std::string printable_ascii(std::string_view text) {
    std::string result(text);
    std::ranges::replace_if(
        result, [](char c) { return c < ' ' || c > '~'; }, '?');
    return result;
}

}  // namespace gemello
