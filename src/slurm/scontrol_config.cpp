#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "site/slurm_export.h"
#include "slurm/scontrol_records.h"

namespace gemello {
namespace {

/// The keys that Slurm prints, in its order, with the values that they have unless the machine gives others. One
/// with no value is `(null)`.
constexpr std::string_view configuration_keys =
    "AccountingStorageBackupHost;AccountingStorageEnforce;AccountingStorageHost=localhost;"
    "AccountingStorageExternalHost;AccountingStorageParameters;AccountingStoragePort=6819;AccountingStorageTRES;"
    "AccountingStorageType=accounting_storage/slurmdbd;AccountingStorageUser=N/A;AccountingStoreFlags;"
    "AcctGatherEnergyType=acct_gather_energy/none;AcctGatherFilesystemType=acct_gather_filesystem/none;"
    "AcctGatherInterconnectType=acct_gather_interconnect/none;AcctGatherNodeFreq=0 sec;"
    "AcctGatherProfileType=acct_gather_profile/none;AllowSpecResourcesUsage=No;AuthAltTypes;AuthAltParameters;"
    "AuthInfo;AuthType=auth/munge;BatchStartTimeout=10 sec;BcastExclude=/lib,/usr/lib,/lib64,/usr/lib64;"
    "BcastParameters;BOOT_TIME;BurstBufferType;CliFilterPlugins;ClusterName;CommunicationParameters;"
    "CompleteWait=0 sec;CoreSpecPlugin=core_spec/none;CpuFreqDef=Unknown;"
    "CpuFreqGovernors=OnDemand,Performance,UserSpace;CredType=cred/munge;DebugFlags;DefMemPerNode=UNLIMITED;"
    "DependencyParameters;DisableRootJobs=No;EioTimeout=60;EnforcePartLimits;Epilog;EpilogMsgTime=2000 usec;"
    "EpilogSlurmctld;ExtSensorsType=ext_sensors/none;ExtSensorsFreq=0 sec;FairShareDampeningFactor=1;"
    "FederationParameters;FirstJobId;GetEnvTimeout=2 sec;GresTypes;GpuFreqDef=high,memory=high;GroupUpdateForce=1;"
    "GroupUpdateTime=600 sec;HASH_VAL=Match;HealthCheckInterval=0 sec;HealthCheckNodeState=ANY;HealthCheckProgram;"
    "InactiveLimit=0 sec;InteractiveStepOptions=--interactive --preserve-env --pty $SHELL;"
    "JobAcctGatherFrequency=30;JobAcctGatherType=jobacct_gather/linux;JobAcctGatherParams;JobCompHost=localhost;"
    "JobCompLoc;JobCompPort=0;JobCompType=jobcomp/none;JobCompUser=root;JobContainerType=job_container/none;"
    "JobCredentialPrivateKey;JobCredentialPublicCertificate;JobDefaults;JobFileAppend=0;JobRequeue=1;"
    "JobSubmitPlugins;KillOnBadExit=0;KillWait;LaunchParameters;LaunchType=launch/slurm;Licenses;"
    "LogTimeFormat=iso8601_ms;MailDomain;MailProg=/bin/true;MaxArraySize;MaxDBDMsgs=20440;MaxJobCount=4294967293;"
    "MaxJobId=67043328;MaxMemPerNode=UNLIMITED;MaxNodeCount;MaxStepCount=40000;MaxTasksPerNode=512;"
    "MCSPlugin=mcs/none;MCSParameters;MessageTimeout=10 sec;MinJobAge;MpiDefault;MpiParams;"
    "NodeFeaturesPlugins;OverTimeLimit=0 min;PluginDir;PlugStackConfig;PowerParameters;PowerPlugin=;"
    "PreemptMode=OFF;PreemptType=preempt/none;PreemptExemptTime=00:00:00;PrEpParameters;PrEpPlugins=prep/script;"
    "PriorityParameters;PrioritySiteFactorParameters;PrioritySiteFactorPlugin;PriorityDecayHalfLife;"
    "PriorityCalcPeriod;PriorityFavorSmall=No;PriorityFlags;PriorityMaxAge;PriorityUsageResetPeriod;"
    "PriorityType;PriorityWeightAge=0;PriorityWeightAssoc=0;PriorityWeightFairShare=0;"
    "PriorityWeightJobSize=0;PriorityWeightPartition=0;PriorityWeightQOS=0;PriorityWeightTRES;PrivateData=none;"
    "ProctrackType=proctrack/linuxproc;Prolog;PrologEpilogTimeout=65534;PrologSlurmctld;PrologFlags;"
    "PropagatePrioProcess=0;PropagateResourceLimits=ALL;PropagateResourceLimitsExcept;RebootProgram;ReconfigFlags;"
    "RequeueExit;RequeueExitHold;ResumeFailProgram;ResumeProgram;ResumeRate=300 nodes/min;ResumeTimeout=60 sec;"
    "ResvEpilog;ResvOverRun=0 min;ResvProlog;ReturnToService=0;RoutePlugin=route/default;SchedulerParameters;"
    "SchedulerTimeSlice=30 sec;SchedulerType;ScronParameters;SelectType;"
    "SelectTypeParameters=NONE;SlurmUser=root(0);SlurmctldAddr;SlurmctldDebug=info;SlurmctldHost[0];"
    "SlurmctldLogFile;SlurmctldPort=6817;SlurmctldSyslogDebug;SlurmctldPrimaryOffProg;SlurmctldPrimaryOnProg;"
    "SlurmctldTimeout=120 sec;SlurmctldParameters;SlurmdDebug=info;SlurmdLogFile;SlurmdParameters;SlurmdPidFile;"
    "SlurmdPort=6818;SlurmdSpoolDir;SlurmdSyslogDebug;SlurmdTimeout=0 sec;SlurmdUser=root(0);SlurmSchedLogFile;"
    "SlurmSchedLogLevel=0;SlurmctldPidFile;SlurmctldPlugstack;SLURM_CONF;SLURM_VERSION;SrunEpilog;"
    "SrunPortRange=0-0;SrunProlog;StateSaveLocation;SuspendExcNodes;SuspendExcParts;SuspendProgram;"
    "SuspendRate=60 nodes/min;SuspendTime=INFINITE;SuspendTimeout=30 sec;SwitchParameters;SwitchType=switch/none;"
    "TaskEpilog;TaskPlugin;TaskPluginParam=(null type);TaskProlog;TCPTimeout=2 sec;TmpFS=/tmp;"
    "TopologyParam;TopologyPlugin;TrackWCKey=No;TreeWidth=65533;UsePam=No;UnkillableStepProgram;"
    "UnkillableStepTimeout=60 sec;VSizeFactor=0 percent;WaitTime=0 sec;X11Parameters";

std::map<std::string_view, std::string> machine_settings(const ClusterView& cluster) {
    using fmt::format;
    const Machine& machine = cluster.machine;
    const Priority& priority = machine.priority;
    const Scheduling& scheduling = machine.scheduling;
    std::map<std::string_view, std::string> settings{{"PriorityFlags", ""}};
    for (const auto& [key, value] : conf_settings(machine)) settings[key] = value;
    const auto set = [&](std::string_view key, const auto& value) { settings[key] = format("{}", value); };
    const std::string tracked = settings["AccountingStorageTRES"];
    set("AccountingStorageTRES",
        "cpu,mem,energy,node,billing,fs/disk,vmem,pages" + (tracked.empty() ? "" : ',' + tracked));
    set("BOOT_TIME", format_time(cluster.status.started, ""));
    if (machine.power.suspend_after < forever)
        set("SuspendTime", format("{} sec", machine.power.suspend_after.count()));
    set("FirstJobId", scheduling.first_job_id);
    set("KillWait", format("{} sec", scheduling.kill_wait.count()));
    set("MaxArraySize", scheduling.max_array_size);
    set("MaxNodeCount", known_nodes(machine).size());
    set("MinJobAge", format("{} sec", scheduling.min_job_age.count()));
    set("PriorityDecayHalfLife", format_duration(priority.decay_half_life));
    set("PriorityCalcPeriod", format_duration(priority.period));
    set("PriorityFavorSmall", priority.favor_small ? "Yes" : "No");
    set("PriorityMaxAge", format_duration(priority.max_age));
    set("SlurmctldHost[0]", controller_host);
    set("SLURM_VERSION", slurm_version);
    return settings;
}

}  // namespace

std::string configuration_text(const ClusterView& cluster) {
    const auto settings = machine_settings(cluster);
    std::string text = fmt::format("Configuration data as of {}\n", format_time(cluster.status.time, ""));
    for (const std::string_view item : split(configuration_keys, ';')) {
        const std::string_view key = item.substr(0, item.find('='));
        const std::string_view usual = key.size() < item.size() ? item.substr(key.size() + 1) : "(null)";
        const auto own = settings.find(key);
        text += fmt::format("{:<23} = {}\n", key, own != settings.end() ? std::string_view(own->second) : usual);
    }
    return text + fmt::format("\nSlurmctld(primary) at {} is UP\n", controller_host);
}

}  // namespace gemello
