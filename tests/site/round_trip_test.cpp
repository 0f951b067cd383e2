#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/text.h"
#include "site/site_folder_fixture.h"
#include "site/slurm_export.h"
#include "support/pick.h"

namespace gemello::testing {
namespace {

using fmt::format;

std::string one_of(std::initializer_list<std::string_view> choices) {
    return std::string(choices.begin()[pick(0, static_cast<int>(choices.size()) - 1)]);
}

/// About a third of the settings, each after `before`. A `{}` in one is a number, and `a|b` a choice of values.
std::string some_of(std::initializer_list<std::string_view> settings, std::string_view before = " ") {
    std::string text;
    for (const std::string_view setting : settings) {
        if (!one_in(3)) continue;
        const std::size_t start = setting.find('=') + 1;
        const auto values = split(setting.substr(start), '|');
        const std::string_view value = values[pick(0, static_cast<int>(values.size()) - 1)];
        text +=
            format("{}{}{}", before, setting.substr(0, start), replaced(value, {{"{}", std::to_string(pick(1, 90))}}));
    }
    return text;
}

std::string random_settings() {
    return "ClusterName=lab\nLicenses=b:2,a" +
           some_of({"SelectType=select/linear|select/cons_tres",
                    "SelectTypeParameters=CR_Core|CR_CPU_Memory,CR_LLN|CR_Memory",
                    "GresTypes=tmp,gpu,shard|gpu,shard",
                    "AccountingStorageEnforce=limits|qos,safe|all",
                    "PriorityType=priority/multifactor",
                    "PriorityWeightAge={}",
                    "PriorityWeightAssoc={}",
                    "PriorityDecayHalfLife=0|{}-0|{}:30",
                    "PriorityFavorSmall=YES|NO",
                    "PriorityUsageResetPeriod=WEEKLY|NOW",
                    "PriorityFlags=NO_NORMAL_ALL|DEPTH_OBLIVIOUS,MAX_TRES|NO_FAIR_TREE,INCR_ONLY",
                    "PriorityWeightTRES=Mem={}G,CPU=0|GRES/gpu:a={},License/a=.5",
                    "SchedulerType=sched/builtin",
                    "SchedulerParameters=bf_window={},bf_max_job_user={}|bf_interval=-1|preempt_youngest_first",
                    "PreemptType=preempt/qos|preempt/partition_prio",
                    "PreemptMode=CANCEL|SUSPEND,GANG|GANG",
                    "PreemptExemptTime={}:10",
                    "DefMemPerCPU={}",
                    "DefMemPerNode={}",
                    "MaxMemPerNode={}",
                    "DefCpuPerGPU={}",
                    "JobRequeue=0|1",
                    "MpiDefault=pmix_v3|none",
                    "TaskPlugin=task/affinity",
                    "TopologyPlugin=topology/tree",
                    "TopologyParam=TopoOptional"},
                   "\n");
}

std::string random_nodes_and_partitions() {
    std::string text;
    for (const char* nodes : {"n[9-11]", "n[1-8],r2n1", "r10n[1-2]", "a"}) {
        text += format("\nNodeName={}{}", nodes,
                       some_of({"CPUs=2|4|8", "Sockets=2", "CoresPerSocket=2|4", "ThreadsPerCore=2", "RealMemory={}00",
                                "CoreSpecCount=1|2", "MemSpecLimit={}", "TmpDisk={}", "Weight={}", "Features=x|y:1,x",
                                "State=DOWN|DRAIN", "Reason=\"a \\#1\"",
                                "Gres=gpu:2|gpu:a:4,tmp:{}G|gpu:a:1,gpu:b:2,shard:{}|tmp:fast:no_consume:1"}));
    }
    for (int partition = pick(1, 3); partition > 0; --partition) {
        text += format("\nPartitionName=p{} Nodes={}{}", partition, one_of({"ALL", "n[2-10]", "a,r2n1", "\"\""}),
                       some_of({"Default=YES",
                                "State=DOWN|DRAIN",
                                "MaxTime={}|{}:30",
                                "DefaultTime={}",
                                "MaxNodes={}",
                                "Hidden=YES",
                                "Priority={}",
                                "PriorityTier={}",
                                "OverSubscribe=EXCLUSIVE|FORCE|YES:2",
                                "PreemptMode=OFF|SUSPEND|CANCEL",
                                "GraceTime={}",
                                "QOS=hi|own",
                                "AllowQos=lo,normal",
                                "DenyQos=hi",
                                "AllowAccounts=sci|vip",
                                "DenyAccounts=bio",
                                "AllowGroups=g",
                                "DefMemPerCPU={}",
                                "MaxMemPerCPU={}",
                                "DefMemPerGPU={}",
                                "TRESBillingWeights=CPU=1.0,Mem=.{}G|GRES/gpu:a={}|GRES/tmp=2"}));
    }
    return text;
}

std::string random_limits() {
    return some_of({"GrpTRES=cpu={},mem={}G|gres/gpu:a={}|license/b=1", "GrpTRESMins=billing={}", "GrpWall={}",
                    "GrpJobs=0|{}", "MaxJobs={}", "MaxJobsAccrue={}", "MaxWall=0|{}:00:00",
                    "MaxTRESPerNode=gres/tmp={}G", "MaxCPUMins={}", "MinPrioThresh={}", "Priority={}"});
}

std::string random_accounting() {
    const auto qos = [] {
        return random_limits() +
               some_of({"Flags=NoReserve|DenyOnLimit,OverPartQOS", "UsageFactor=0|0.{}", "LimitFactor=2",
                        "PreemptMode=suspend|cluster", "PreemptExemptTime={}", "GraceTime={}", "MinTRES=cpu={}",
                        "MaxTRESPA=node={}", "MaxTRESRunMinsPU=cpu={}", "MaxSubmitJobsPA={}"});
    };
    const auto association = [] {
        return random_limits() + some_of({"Fairshare=parent|0|{}", "QOS=lo|+hi|-normal,+lo", "DefaultQOS=lo"});
    };
    std::string text = "add qos lo" + qos();
    text += "\nadd qos hi Preempt=lo" + qos();
    text += "\nmodify cluster lab set" + random_limits();
    text += some_of({"QOS=lo,hi|+hi", "DefaultQOS=lo"});
    text += "\nadd account bio Parent=sci" + association();
    text += "\nadd account sci" + association();
    for (int user = pick(0, 4); user > 0; --user) {
        text += "\nadd user " + one_of({"ada", "bob.b", "$USER"});
        text += " Account=" + one_of({"sci", "bio,sci", "project"});
        text += some_of({"Partition=p1", "DefaultAccount=sci"});
        if (!one_in(3)) text += association();
    }
    return text;
}

RC_GTEST_PROP(RoundTrip, ImportExportAndImportGiveTheSameFile, ()) {
    SiteTexts files{{"slurm.conf", random_settings()}};
    files["slurm.conf"] += random_nodes_and_partitions();
    if (!one_in(4)) files["accounting"] = random_accounting();
    if (one_in(2))
        files["topology.conf"] = "SwitchName=t Switches=y,x\nSwitchName=x Nodes=n[1-20]\nSwitchName=y Nodes=a";
    if (one_in(3)) files["usage"] = "Account|User|RawUsage\nsci|ada|77";
    if (one_in(3)) {
        files["reserved"] =
            "ReservationName=r Duration=30 Nodes=n[1-2] StartTime=" + one_of({"now", "now+2hours", "2025-03-01"});
        files["reserved"] += some_of({"Flags=MAINT|DAILY,MAINT", "Users=ada,-bob", "Accounts=sci"});
    }
    for (const auto& file : files) RC_LOG() << file.second << '\n';
    const ImportedSite first = imported(files);
    const ScratchSite exported;
    static_cast<void>(export_slurm(first.machine, exported.path().string(), false));
    RC_ASSERT(import_site(exported.path()).toml == first.toml);
}

}  // namespace
}  // namespace gemello::testing
