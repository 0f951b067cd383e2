#include "site/site_folder_fixture.h"

namespace gemello::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

Machine with_lines(const std::string& lines) {
    return imported({{"slurm.conf", small_conf + lines}}).machine;
}

std::string error_of_lines(const std::string& lines) {
    return import_error({{"slurm.conf", small_conf + lines}});
}

TEST(SlurmConf, AnySpellingGivesTheSameFile) {
    EXPECT_EQ(
        imported({{"slurm.conf",
                   "\xef\xbb\xbf"
                   "clustername = LAB # ours\r\nSELECTTYPE=select/cons_tres\r\n\r\n"
                   "AccountingStorageEnforce=\"limits, qos\"\r\n"
                   "nodename=default procs=8\r\nNodeName=DEFAULT\tRealMemory=1000 \\ # more\r\n gres=gpu:a100:2\r\n"
                   "NodeName=n4,n3\r\nNodeName=n[1-2]\r\nNodeSet=first Nodes=n[1-3]\r\n"
                   "PartitionName=main Nodes=n4,first default=yes Shared=no MaxTime=INFINITE"}})
            .toml,
        imported({{"slurm.conf", small_conf}}).toml);
}

TEST(SlurmConf, IncludesAreFoundInTheFolderWhereverTheyPoint) {
    const ImportedSite site = imported({{"slurm.conf", small_conf + "include /etc/slurm/%c-nodes.conf\n"
                                                                    "Include /etc/slurm/parts.d/*.conf\n"
                                                                    "Include /etc/slurm/none.d/*.conf\n"},
                                        {"lab-nodes.conf", "NodeName=m1\n"},
                                        {"parts.d/2.conf", "PartitionName=c Nodes=m1\n"},
                                        {"parts.d/1.conf", "PartitionName=b Nodes=m1\n"},
                                        {"slurm.conf.bak", small_conf},
                                        {"stale.conf", "NodeName=gone\n"}});
    EXPECT_EQ(site.machine.nodes.size(), 5);
    EXPECT_EQ(site.machine.partitions.at(1).name, "b");
    EXPECT_EQ(site.machine.partitions.at(2).name, "c");
    EXPECT_THAT(notes_of(site, ImportNote::Kind::assumption),
                Contains("8 Include /etc/slurm/none.d/*.conf matches no file"));
}

TEST(SlurmConf, IncludesThatAreMissingCircularOrTooDeepAreRefused) {
    EXPECT_THAT(error_of_lines("Include gone.conf"), StartsWith("slurm.conf:6: Include: gone.conf is not there"));
    EXPECT_EQ(import_error({{"slurm.conf", "Include a"}, {"a", "\nInclude slurm.conf"}}),
              "a:2: Include: slurm.conf includes itself");
    SiteTexts files{{"slurm.conf", small_conf + "Include 1"}};
    for (int level = 1; level < 64; ++level) files[std::to_string(level)] = "Include " + std::to_string(level + 1);
    files["64"] = "KillWait=1";
    EXPECT_EQ(import_error(files), "imported lab");
    files["64"] = "Include 65";
    files["65"] = "KillWait=1";
    EXPECT_EQ(import_error(files), "64:1: Include: more than 64 levels of files");
}

TEST(SlurmConf, ProcessorsAreDerivedAsSlurmDoes) {
    const auto shown = [](const std::string& settings) {
        const NodeType type = with_lines("NodeName=z " + settings).node_types.back();
        const Declared& node = type.declared;
        return std::vector<std::int64_t>{node.sockets, node.cores_per_socket, node.threads_per_core, node.cpus,
                                         type.slurm.tres[Tres::cpu]};
    };
    EXPECT_THAT(shown(""), ElementsAre(1, 1, 1, 1, 1));
    EXPECT_THAT(shown("CPUs=16 CoresPerSocket=4 ThreadsPerCore=2"), ElementsAre(2, 4, 2, 16, 16));
    EXPECT_THAT(shown("Boards=2 SocketsPerBoard=2 CoresPerSocket=3"), ElementsAre(4, 3, 1, 12, 12));
    EXPECT_THAT(shown("CPUs=8 Sockets=2 CoresPerSocket=4 ThreadsPerCore=2"), ElementsAre(2, 4, 2, 8, 8));
    EXPECT_THAT(shown("CPUs=7 Sockets=2 CoresPerSocket=4"), ElementsAre(2, 4, 1, 8, 8));
    EXPECT_THAT(shown("Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 CpuSpecList=0-1"), ElementsAre(2, 4, 2, 16, 14));
}

TEST(SlurmConf, NodesAreInTheOrderOfTheirNamesAndFutureOnesAreLeftOut) {
    const Machine machine =
        with_lines("NodeName=r10n1,r2n10,r2n9,a1\nNodeName=b1 State=FUTURE\nPartitionName=b Nodes=b1");
    EXPECT_EQ(machine.nodes.hostlist(machine.partitions.front().nodes), "a1,n[1-4],r2n[9-10],r10n1");
    EXPECT_TRUE(machine.partitions.back().nodes.empty());
}

TEST(SlurmConf, APartitionsOwnMemorySettingHidesBothOfTheClusters) {
    const Machine machine = with_lines("DefMemPerNode=500\nMaxMemPerCPU=200\nPartitionName=b Nodes=n1 DefMemPerCPU=50");
    EXPECT_EQ(machine.partitions.front().default_memory_per_node_mib, 500);
    EXPECT_EQ(machine.partitions.back().default_memory_per_node_mib, 0);
    EXPECT_EQ(machine.partitions.back().default_memory_per_cpu_mib, 50);
    EXPECT_EQ(machine.partitions.back().max_memory_per_cpu_mib, 200);
}

TEST(SlurmConf, WeightsCountOnlyUnderMultifactor) {
    const std::string weights =
        "PriorityWeightAge=7\nPriorityMaxAge=90:30\nPriorityWeightTRES=Mem=2G,GRES/gpu:a100=5\n";
    EXPECT_EQ(with_lines(weights + "PriorityType=priority/basic").priority.weight_age, 0);
    const Priority priority = with_lines(weights + "PriorityType=priority/multifactor").priority;
    EXPECT_EQ(priority.weight_age, 7);
    EXPECT_EQ(priority.max_age, 91min);
    EXPECT_THAT(priority.weight_tres,
                ::testing::UnorderedElementsAre(std::pair("mem", 2.0 / 1024), std::pair("gres/gpu:a100", 5.0)));
}

TEST(SlurmConf, BackfillParametersHaveTheirUnitsAndRanges) {
    const Scheduling scheduling =
        with_lines("SchedulerParameters=bf_window=90,bf_interval=45,bf_resolution=9999").scheduling;
    EXPECT_EQ(scheduling.backfill_window, 90min);
    EXPECT_EQ(scheduling.backfill_interval, 45s);
    EXPECT_EQ(scheduling.backfill_resolution, 60s);
    EXPECT_FALSE(with_lines("SchedulerParameters=bf_interval=-1").scheduling.backfill);
}

TEST(SlurmConf, EverySettingThatIsNotModelledIsListedAndNoPassword) {
    const ImportedSite site =
        imported({{"slurm.conf", small_conf + "SlurmdPort=7\nNewInSlurm30=1\nOverTimeLimit=5\n"
                                              "PartitionName=b Nodes=n1 Alternate=main\n"
                                              "AccountingStoragePass=hunter2\nInactiveLimit=0\n"}});
    EXPECT_THAT(notes_of(site, ImportNote::Kind::scheduling),
                ElementsAre("7 NewInSlurm30=1", "8 OverTimeLimit=5", "9 Alternate=main"));
    EXPECT_THAT(notes_of(site, ImportNote::Kind::host),
                ElementsAre("6 SlurmdPort=7", "10 AccountingStoragePass=...", "11 InactiveLimit=0"));
}

TEST(SlurmConf, MistakesAreBlamedOnTheSitesOwnLine) {
    EXPECT_EQ(error_of_lines("NodeName=z RealMemory=64G"), "slurm.conf:6: RealMemory: \"64G\" is not a whole number");
    EXPECT_EQ(error_of_lines("\nNodeName=n2"), "slurm.conf:7: the node n2 is defined twice");
    EXPECT_EQ(error_of_lines("Compute nodes"), "slurm.conf:6: \"Compute\" is not a setting of the form Key=Value");
    EXPECT_THAT(error_of_lines("NodeName=z[1-2000000]"), HasSubstr("slurm.conf:6: NodeName: bad host list"));
    EXPECT_THAT(error_of_lines("PartitionName=b MaxTime=soon"),
                StartsWith("slurm.conf:6: MaxTime: \"soon\" is not a time"));
    EXPECT_EQ(error_of_lines("PartitionName=b MinNodes=3 MaxNodes=2"),
              "slurm.conf:6: partitions.b.min_nodes: min_nodes is more than max_nodes");
}

TEST(TopologyConf, UnknownNodesAndTheSwitchesThatTheyLeaveEmptyAreLeftOut) {
    const ImportedSite site = imported({{"slurm.conf", small_conf + "TopologyPlugin=topology/tree"},
                                        {"fabric.txt",
                                         "SwitchName=top Switches=s[1-3]\nSwitchName=s2 Nodes=n[3-5]\n"
                                         "SwitchName=s1 Nodes=n[1-2]\nSwitchName=s3 Nodes=x1\n"}});
    ASSERT_EQ(site.machine.switches.size(), 3);
    EXPECT_EQ(site.machine.switches.front().name, "s2");
    EXPECT_EQ(site.machine.switches.back().nodes.size(), 4);
    EXPECT_TRUE(site.machine.scheduling.topology);
    EXPECT_THAT(notes_of(site, ImportNote::Kind::assumption),
                Contains("2 Nodes names 1 node that no NodeName defines: n5; left out"));
    EXPECT_FALSE(
        imported({{"slurm.conf", small_conf}, {"topology.conf", "SwitchName=s Nodes=n1"}}).machine.scheduling.topology);
    EXPECT_THAT(import_error({{"slurm.conf", small_conf}, {"topology.conf", "SwitchName=s Switches=s"}}),
                HasSubstr("below itself"));
}

TEST(Scontrol, BothLayoutsOfASavedSessionGiveTheMachine) {
    const std::string session = R"([ada@login ~]$ scontrol show config
Configuration data as of 2025-03-01T08:00:00
AccountingStorageEnforce = associations,limits,qos
ClusterName             = lab
JobDefaults             = DefCpuPerGPU=2
KillWait                = 45 sec
Licenses                = (null)
SelectType              = select/cons_tres

Cgroup Support Configuration:
ConstrainCores          = yes
[ada@login ~]$ scontrol show node
NodeName=n1 Arch=x86_64 CoresPerSocket=4 
   CPUAlloc=3 CPUEfctv=16 CPUTot=16 CPULoad=1.32
   AvailableFeatures=ib
   Gres=gpu:a100:2(S:0,1)
   OS=Linux 5.14 #1 SMP Tue Jan 1
   RealMemory=1000 AllocMem=300 FreeMem=22 Sockets=2 Boards=1
   State=MIXED+DRAIN ThreadsPerCore=2 TmpDisk=0 Weight=1 Owner=N/A MCS_label=N/A
   Reason=fan speed=0 [root@2025-02-01T08:00:00]

NodeName=n2 CoresPerSocket=4 CPUTot=16 AvailableFeatures=ib Gres=gpu:a100:2 OS=Linux #1 SMP RealMemory=1000 Sockets=2 State=IDLE ThreadsPerCore=2
PartitionName=main AllowQos=ALL Default=YES QoS=N/A DefaultTime=NONE MaxTime=1-00:00:00 Nodes=n[1-3] TotalCPUs=48 DefMemPerNode=UNLIMITED
ReservationName=m StartTime=2025-03-02T08:00:00 EndTime=2025-03-02T09:00:00 Duration=01:00:00
   Nodes=n2 NodeCnt=1 PartitionName=(null) Flags=MAINT,WEEKLY,SPEC_NODES
   Users=root Accounts=(null)
LicenseName=ansys@db
    Total=5 Used=0 Free=5 Remote=yes
)";
    const ImportedSite site = imported({{"anything", session}});
    const Machine& machine = site.machine;
    ASSERT_EQ(machine.node_types.size(), 1);
    EXPECT_THAT(machine.node_types.front().slurm.tres, ElementsAre(16, 1000, 1, 2, 0, 0, 0, 0));
    EXPECT_EQ(machine.scheduling.kill_wait, 45s);
    EXPECT_EQ(machine.partitions.front().default_cpus_per_gpu, 2);
    EXPECT_EQ(machine.partitions.front().max_time, 24h);
    EXPECT_EQ(machine.failures.outages.at(0).reason, "fan speed=0");
    EXPECT_EQ(machine.reservations.at(0).every, 7 * 24h);
    EXPECT_EQ(machine.licenses.at(0).name, "ansys@db");
    EXPECT_THAT(notes_of(site, ImportNote::Kind::scheduling), ElementsAre());
    EXPECT_THAT(site.toml, Not(HasSubstr("n3")));
}

}  // namespace
}  // namespace gemello::testing
