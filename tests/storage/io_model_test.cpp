#include "storage/io_model.h"

#include <gmock/gmock.h>

#include "storage/interference.h"
#include "support/cabled_machine.h"

namespace gemello {
namespace {

/// Two servers of 1 GB/s, each with two targets of 0.6 GB/s.
Machine stored_machine(std::vector<std::string> overrides = {}) {
    return testing::cabled_machine(16, R"([fabric]
link_gbit_s = 80
cells.all.racks.nodes = { leaves = [4, 4, 4, 4] }
cells.all.racks.spines = { spines = 2, servers = true }
[file_systems.work]
kind = "Lustre"
metadata_ops_s = 1000
task_gb_s = 0.8
servers.disk = { count = 2, targets = 2, read_gb_s = 1.1, write_gb_s = 1, target_gb_s = 0.6 }
)",
                                   1, std::move(overrides));
}

IoJob writers(NodeRange nodes, int stripe_count = 1, std::int64_t files = 1) {
    return {NodeSet(nodes), 1, false, 1e9, files, stripe_count};
}

/// As `1.5 servers`: the rate in GB/s, and the parts that allow the least.
std::string outcome(const IoJob& job, std::vector<std::string> overrides = {}, const std::vector<IoJob>& others = {}) {
    const Machine machine = stored_machine(std::move(overrides));
    const IoResult result = simulate_io(Network(machine), pool_named(machine, "work"), job, others);
    std::ostringstream text;
    text << job.tasks() * job.bytes_per_task / result.seconds / 1e9 << ' '
         << std::ranges::min(result.ceilings, {}, &IoResult::Ceiling::rate).parts;
    return text.str();
}

TEST(IoModel, EachKindOfPartCanBeTheLimit) {
    EXPECT_EQ(outcome(writers({0, 1})), "0.6 targets");
    EXPECT_EQ(outcome(writers({0, 1}, 2)), "0.8 tasks");
    EXPECT_EQ(outcome(writers({0, 1}, -1), {"file_systems.work.task_gb_s=5"}), "1 client links");
    EXPECT_EQ(outcome(writers({0, 1}, -1), {"file_systems.work.client_gb_s=0.5"}), "0.5 clients");
    EXPECT_EQ(outcome(writers({0, 8})), "2 servers");
    EXPECT_EQ(outcome(writers({0, 8}), {"file_systems.work.servers.disk.port_gbit_s=4"}), "1 server links");
    EXPECT_EQ(outcome(writers({0, 8}, 1, 10'000)), "0.05 metadata");
}

TEST(IoModel, ReadsHaveTheirOwnRate) {
    IoJob job = writers({0, 8});
    job.read = true;
    EXPECT_EQ(outcome(job), "2.2 servers");
}

TEST(IoModel, ASharedFileIsAsFastAsItsStripes) {
    EXPECT_EQ(outcome(writers({0, 8}, 1, 0)), "0.6 targets");
    EXPECT_EQ(outcome(writers({0, 8}, 2, 0)), "1.2 targets");
    EXPECT_EQ(outcome(writers({0, 8}, -1, 0)), "2 servers");
}

TEST(IoModel, SmallStripesPayForMoreRequests) {
    const std::vector<std::string> slow{"file_systems.work.servers.disk.request_us=1000"};
    IoJob job = writers({0, 1});
    const double large = std::stod(outcome(job, slow));
    job.stripe_bytes = 64 << 10;
    EXPECT_NEAR(large, 1 / (1 / 0.6 + 1e6 / (1 << 20)), 1e-5);
    EXPECT_NEAR(std::stod(outcome(job, slow)), 1 / (1 / 0.6 + 1e6 / (64 << 10)), 1e-5);
}

TEST(IoModel, JobsShareThePoolByTheirTasks) {
    EXPECT_EQ(outcome(writers({0, 4}), {}, {writers({4, 16})}), "0.5 servers");
}

TEST(IoModel, APoolsTargetsAddUpToItsFileSystem) {
    const Machine machine = load_machine({"leonardo"});
    double bytes = 0;
    for (const char* name : {"scratch.flash", "$CINECA_SCRATCH"})
        bytes += pool_named(machine, name).targets() * pool_named(machine, name).target_bytes();
    EXPECT_NEAR(bytes, 47738e12, 1e6);
    EXPECT_EQ(pool_named(machine, "").name(), "scratch.flash");
}

class Neighbours : public ::testing::Test {
protected:
    static Machine crowded(std::vector<std::string> overrides) {
        overrides.insert(overrides.begin(), {"contention.communication=0.5", "contention.io=0",
                                             "contention.pattern=alltoall", "contention.message_bytes=1T"});
        return stored_machine(std::move(overrides));
    }

    static double stretch_of_first(const Machine& machine, const std::vector<const char*>& jobs, double share = 1) {
        Interference interference(machine);
        for (std::uint32_t job = 0; job < jobs.size(); ++job) {
            interference.enter(job, machine.nodes.parse(jobs[job]), share);
            interference.settle();
        }
        return interference.stretch(0);
    }

    /// Each leaf has 1 GB/s up, as each node has.
    const Machine narrow =
        crowded({"fabric.link_gbit_s=8", "fabric.cells.all.leaf_uplinks=1", "fabric.cells.all.racks.spines.spines=1"});
};

TEST_F(Neighbours, AJobOnOneSwitchIsNotStretched) {
    EXPECT_DOUBLE_EQ(stretch_of_first(narrow, {"n1", "n[2-16]"}), 1);
    EXPECT_NEAR(stretch_of_first(narrow, {"n[1-3]", "n[4-16]"}), 1, 1e-12);
}

TEST_F(Neighbours, APlacementThatOverloadsALinkSlowsOnlyTheCommunication) {
    // Four nodes send four sevenths of their rate up one link.
    EXPECT_NEAR(stretch_of_first(narrow, {"n[1-8]"}), 0.5 + 0.5 * 16 / 7, 1e-6);
    EXPECT_NEAR(stretch_of_first(narrow, {"n[1-8]"}, 0.25), 1, 1e-6);
}

TEST_F(Neighbours, ANeighbourCountsByTheShareOfTimeThatItSendsUntilItLeaves) {
    Interference interference(narrow);
    interference.enter(0, narrow.nodes.parse("n[1,5]"), 1);
    interference.enter(1, narrow.nodes.parse("n[2,6]"), 1);
    interference.enter(2, narrow.nodes.parse("n[9,13]"), 1);
    interference.settle();
    EXPECT_NEAR(interference.stretch(0), 0.5 + 0.5 * 1.5, 1e-6);
    interference.leave(1);
    EXPECT_THAT(interference.settle(), ::testing::ElementsAre(0));
    EXPECT_NEAR(interference.stretch(0), 1, 1e-6);
}

TEST_F(Neighbours, NoMoreIsWrittenThanThePoolTakes) {
    const Machine machine = crowded({"contention.communication=0", "contention.io=0.5", "contention.io_gb_s=1"});
    EXPECT_DOUBLE_EQ(stretch_of_first(machine, {"n[1-2]"}), 1);
    EXPECT_DOUBLE_EQ(stretch_of_first(machine, {"n[1-4]"}), 0.5 + 0.5 * 2);
    // Sixteen nodes ask for 8 GB/s on average, and the pool has 2.
    EXPECT_DOUBLE_EQ(stretch_of_first(machine, {"n1", "n[2-16]"}), 4);
}

}  // namespace
}  // namespace gemello
