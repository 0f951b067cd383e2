#include "machine/built_in.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "machine/read.h"
#include "machine/views.h"

namespace gemello {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

const Partition& partition(const Machine& machine, std::string_view name) {
    return machine.partitions[machine.partitions.find(name).value()];
}

const Qos& qos(const Machine& machine, std::string_view name) {
    return machine.qos[machine.qos.find(name).value()];
}

const Switch& leaf(const Machine& machine, std::string_view node) {
    return machine.fabric.leaves[machine.fabric.leaf_of(machine.nodes.find(node).value()).value()];
}

double cost(const Machine& machine, std::string_view name, std::initializer_list<std::int64_t> amounts) {
    Resources resources;
    std::ranges::copy(amounts, resources.begin());
    return billing(machine, partition(machine, name), resources);
}

TEST(BuiltIn, TotalsCountThePhysicalPartsOfComputeNodes) {
    const auto of = [](const char* name) {
        const Totals sum = totals(load_machine({name}));
        return std::array{sum.nodes, sum.cores, sum.gpus, sum.allocatable_gpus};
    };
    EXPECT_THAT(of("leonardo"), ElementsAre(4992, 282624, 13824, 13824));
    EXPECT_THAT(of("ascend"), ElementsAre(298, 37376, 728, 644));
    EXPECT_THAT(of("wilson"), ElementsAre(110, 2028, 30, 30));
    EXPECT_THAT(of("ranger"), ElementsAre(3936, 62976, 0, 0));
    EXPECT_THAT(of("lonestar"), ElementsAre(1300, 5200, 0, 0));
}

TEST(BuiltIn, EveryFigureHasASource) {
    for (const BuiltInMachine& file : built_in_machines()) {
        EXPECT_THAT(file.text, HasSubstr("\nrequire_sources = true\n")) << file.name;
        for (const Figure& figure : list_figures(find_machine({std::string(file.name)}))) {
            EXPECT_NE(figure.source.work, "") << file.name << ": " << figure.key;
        }
    }
}

TEST(BuiltIn, EveryFigureCanBeSetToItsOwnValue) {
    for (const BuiltInMachine& file : built_in_machines()) {
        MachineSource source = find_machine({std::string(file.name)});
        const Machine plain = parse_machine(source);
        for (const Figure& figure : list_figures(source)) source.overrides.push_back(figure.key + "=" + figure.value);
        Machine set = parse_machine(source);
        for (Partition& each : set.partitions) each.source = partition(plain, each.name).source;
        for (Qos& each : set.qos) each.source = qos(plain, each.name).source;
        EXPECT_EQ(machine_json(set, {}), machine_json(plain, {})) << file.name;
    }
}

TEST(BuiltIn, EachMisspeltKeyGetsItsLineAndTheRightKey) {
    const MachineSource clean = find_machine({"leonardo"});
    std::size_t tried = 0;
    std::int64_t line = 0;
    std::string_view header;
    for (const std::string_view text : split(clean.text, '\n')) {
        ++line;
        if (text.starts_with('[')) header = text;
        const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_");
        if (end == 0 || end == std::string_view::npos || header == "[sources]" || text.starts_with("from_")) continue;
        const bool of_names = header == "[areas]" || header == "[commands]" || header == "[measurements]" ||
                              header == "[modules.packages]";
        if (of_names && text.ends_with('}')) continue;  // The key is the user's own name for that table.
        MachineSource source = clean;
        source.text.insert(text.data() - clean.text.data() + end, "x");
        EXPECT_THAT([&] { return parse_machine(source); },
                    ThrowsMessage<Error>(AllOf(HasSubstr(":" + std::to_string(line) + ": "),
                                               HasSubstr("did you mean \"" + std::string(text.substr(0, end)) + "\""))))
            << text;
        ++tried;
    }
    EXPECT_GT(tried, 300);
}

TEST(Leonardo, SwitchesFollowFromTheCells) {
    const Machine machine = load_machine({"leonardo"});
    EXPECT_EQ(machine.fabric.cells.size(), 23);
    EXPECT_EQ(machine.fabric.leaves.size(), 405);
    EXPECT_EQ(machine.fabric.spines.size(), 414);
    EXPECT_EQ(machine.fabric.switches(), 823);
    EXPECT_EQ(load_machine({"leonardo", {"fabric.cells.booster.count=20"}}).fabric.switches(), 823 + 36);
}

TEST(Leonardo, LeavesHaveEvenNamesAndSpinesOddOnes) {
    const Machine machine = load_machine({"leonardo"});
    for (const Switch& each : machine.fabric.leaves)
        EXPECT_THAT(each.name, testing::MatchesRegex("isw[0-9]{4,5}[02468]"));
    for (const Switch& each : machine.fabric.spines)
        EXPECT_THAT(each.name, testing::MatchesRegex("isw[0-9]{4,5}[13579]"));
}

TEST(Leonardo, NodesFillTheLeavesInOrder) {
    const Machine machine = load_machine({"leonardo"});
    EXPECT_EQ(machine.nodes.hostlist(leaf(machine, "lrdn0011").nodes), "lrdn[0011-0020]");
    EXPECT_EQ(leaf(machine, "lrdn0011").name, "isw10102");
    EXPECT_EQ(leaf(machine, "lrdn0181").name, "isw20100");
    EXPECT_EQ(leaf(machine, "lrdn3456").cell, leaf(machine, "lrdn3457").cell);
    EXPECT_EQ(machine.nodes.hostlist(leaf(machine, "lrdn4992").nodes), "lrdn[4955-4992]");
    EXPECT_EQ(machine.fabric.cells[leaf(machine, "login08").cell].kind, "io");
}

TEST(Leonardo, AJobPaysForItsLargestShareOfANode) {
    const Machine machine = load_machine({"leonardo"});
    EXPECT_EQ(cost(machine, "boost_usr_prod", {8, 8 * 15400, 1, 1}), 8);
    EXPECT_EQ(cost(machine, "boost_usr_prod", {32, 32 * 15400, 1, 1}), 32);
    EXPECT_EQ(cost(machine, "boost_usr_prod", {1, 247000, 1, 1}), 16);
    EXPECT_EQ(cost(machine, "dcgp_usr_prod", {1, 4400, 1, 0, std::int64_t{1536} << 30}), 56);
    EXPECT_EQ(cost(machine, "lrd_all_serial", {8, 30800, 1}), 0);
}

TEST(Leonardo, WholeNodesCostExactlyTheirCores) {
    const Machine machine = load_machine({"leonardo"});
    for (std::int64_t nodes = 1; nodes <= 3456; ++nodes) {
        ASSERT_EQ(cost(machine, "boost_usr_prod", {nodes, nodes * 494000, nodes}), 32 * nodes);
        ASSERT_EQ(cost(machine, "dcgp_usr_prod", {nodes, nodes * 494000, nodes}), 112 * nodes);
        ASSERT_EQ(cost(machine, "dcgp_usr_prod", {nodes, 1, nodes, 0, nodes * 3 << 40}), 112 * nodes);
    }
}

TEST(Leonardo, EurofusionHasItsOwnQosAndLimits) {
    const Machine machine = load_machine({"leonardo"});
    EXPECT_EQ(machine.qos[partition(machine, "boost_fua_prod").qos.value()].limits.per_user.running_jobs, 4);
    EXPECT_EQ(qos(machine, "dcgp_qos_fuabprod").limits.per_user.tres[Tres::cpu], 7168);
    const Account& account = machine.accounting.accounts.at(1);
    EXPECT_THAT(account.adopts, ElementsAre("FU"));
    EXPECT_THAT(names_of(account.qos, machine.qos), testing::IsSupersetOf({"normal", "qos_fualowprio"}));
    EXPECT_THAT(names_of(machine.accounting.qos, machine.qos), testing::Not(testing::Contains("qos_fualowprio")));
}

TEST(Leonardo, StrictIsPlainSlurm) {
    const Machine machine = load_machine({"leonardo", {}, true});
    EXPECT_EQ(partition(machine, "boost_usr_prod").billing.text, "CPU=1,GRES/gpu=8");
    EXPECT_EQ(cost(machine, "dcgp_usr_prod", {1, 494000, 1}), 1);
    EXPECT_FALSE(machine.qos.find("qos_fualowprio"));
    EXPECT_FALSE(partition(machine, "boost_fua_prod").qos);
    EXPECT_THAT(partition(machine, "boost_fua_prod").allow_qos, IsEmpty());
    EXPECT_THAT(machine.accounting.accounts.at(1).adopts, IsEmpty());
    EXPECT_EQ(machine.site.default_account_notice, "");
}

TEST(Leonardo, ALimitKeepsItsSource) {
    EXPECT_EQ(qos(load_machine({"leonardo"}), "boost_usr_prod").source,
              "CINECA, Leonardo user guide; assumed: deny_on_limit");
    EXPECT_THAT(qos(load_machine({"leonardo", {"qos.boost_qos_dbg.max_wall=1h"}}), "boost_qos_dbg").source,
                HasSubstr("--set: max_wall"));
}

TEST(Ascend, OnlyStrictLacksTheSubmitFilter) {
    const Machine site = load_machine({"ascend"});
    EXPECT_THAT(names_of(site.site.route, site.partitions), ElementsAre("nextgen", "quad"));
    EXPECT_EQ(site.site.cores_kept_per_gpu, 1);
    EXPECT_TRUE(site.site.whole_node_gets_all_memory);
    const SiteRules strict = load_machine({"ascend", {}, true}).site;
    EXPECT_THAT(strict.route, IsEmpty());
    EXPECT_EQ(strict.cores_kept_per_gpu, 0);
    EXPECT_FALSE(strict.whole_node_gets_all_memory);
}

TEST(Flat, HasANodeForEachProcessorAndNoLimits) {
    const Machine machine = parse_machine(flat_machine(120));
    ASSERT_EQ(machine.partitions.size(), 1);
    const Partition& all = machine.partitions.front();
    EXPECT_EQ(machine.nodes.hostlist(all.nodes), "p[1-120]");
    EXPECT_EQ(all.max_time, forever);
    EXPECT_THAT(capacity(machine, all.nodes), ElementsAre(120, 0, 120, 0, 0, 0, 0, 0));
    EXPECT_THROW((void)flat_machine(0), Error);
    EXPECT_THROW((void)flat_machine(1'000'001), Error);
}

}  // namespace
}  // namespace gemello
