#include "machine/views.h"
#include "site/accounting_keys.h"
#include "site/site_folder_fixture.h"

namespace gemello::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

ImportedSite with_accounting(const std::string& text) {
    return imported({{"slurm.conf", small_conf}, {"saved", text}});
}

const std::string commands = R"(#!/bin/sh
sacctmgr -i add qos hi Priority=10 Flags=DenyOnLimit GrpCPUs=10 MaxWall=1-0 MaxJobs=2 MaxSubmit=9
sacctmgr -i modify qos hi set Flags+=NoDecay GrpTRES=mem=1536G,gres/gpu:a100=1 MaxSubmit=-1 GraceTime=60 Preempt=normal
sudo sacctmgr -i create qos lo > /dev/null
modify cluster lab set MaxJobs=50 QOS=normal,lo
add account Sci Fairshare=10 Description="it is: sci" QOS+=hi DefaultQOS=hi MaxWall=60
add account bio,gone parent=sci Share=parent
add user ada Account=sci,bio DefaultAccount=bio
add user bob Account=bio Partition=main QOS-=lo
add user eve Account=gone
modify user set MaxTRESPerJob=gres/gpu:a100=2 Fairshare=3 where name=ada account=bio
delete account gone
)";

// The next two are as real Slurm prints the database of those commands, but for empty columns.
const std::string qos_table =
    R"(Name|Priority|GraceTime|Preempt|PreemptMode|Flags|UsageFactor|GrpTRES|MaxWall|MaxJobsPU|MaxSubmitPU
normal|0|00:00:00||cluster||1.000000||||
hi|10|00:01:00|normal|cluster|DenyOnLimit,NoDecay|1.000000|cpu=10,gres/gpu:a100=1,mem=1.50T|1-00:00:00|2|
lo|0|00:00:00||cluster||1.000000||||
)";
const std::string dump = R"(Cluster - 'lab':Fairshare=1:MaxJobs=50:QOS='lo,normal'
Parent - 'root'
User - 'root':DefaultAccount='root':AdminLevel='Administrator':Fairshare=1
Account - 'sci':Description='it is: sci':DefaultQOS='hi':Fairshare=10:MaxWallDurationPerJob=60:QOS='+hi'
Parent - 'sci'
User - 'ada':DefaultAccount='bio':Fairshare=1
Account - 'bio':Description='bio':Fairshare=2147483647
Parent - 'bio'
User - 'ada':DefaultAccount='bio':MaxTRESPerJob=gres/gpu:a100=2:Fairshare=3
User - 'bob':Partition='main':DefaultAccount='bio':Fairshare=1:QOS='-lo'
)";

TEST(Accounting, CommandsAreCarriedOutInOrder) {
    const Machine machine = with_accounting(commands).machine;
    const Qos& high = machine.qos.at(1);
    EXPECT_TRUE(high.deny_on_limit && high.no_decay);
    EXPECT_EQ(high.limits.group.tres[Tres::cpu], 10);
    EXPECT_EQ(high.limits.group.tres[Tres::memory], 1536 * 1024);
    EXPECT_EQ(high.limits.per_user.running_jobs, 2);
    EXPECT_EQ(high.limits.per_user.submitted_jobs, unlimited);
    const Accounting& accounting = machine.accounting;
    EXPECT_EQ(accounting.limits.per_user.running_jobs, 50);
    EXPECT_THAT(names_of(accounting.accounts.at(0).qos, machine.qos), ElementsAre("hi", "lo", "normal"));
    EXPECT_EQ(accounting.accounts.at(0).limits.max_wall, 1h);
    EXPECT_EQ(accounting.accounts.at(1).shares, parents_shares);
    ASSERT_EQ(accounting.memberships.size(), 3);
    EXPECT_EQ(accounting.memberships[0].account, "bio");
    EXPECT_EQ(accounting.memberships[0].shares, 3);
    EXPECT_EQ(accounting.memberships[1].shares, 1);
    EXPECT_EQ(accounting.memberships[2].partition, "main");
    EXPECT_THAT(names_of(accounting.memberships[2].qos, machine.qos), ElementsAre("hi", "normal"));
}

TEST(Accounting, ADumpAndATableOfQosGiveWhatTheCommandsDo) {
    const std::string expected = with_accounting(commands).toml;
    EXPECT_EQ(imported({{"slurm.conf", small_conf}, {"a", dump}, {"b", qos_table}}).toml, expected);
    EXPECT_EQ(with_accounting("$ sacctmgr -p show qos\n" + replaced(qos_table, {{"\n", "|\r\n"}}) + dump).toml,
              expected);
}

TEST(Accounting, SshareGivesUsageAndTheTreeThatATableOfAssociationsLacks) {
    const Accounting accounting = with_accounting(R"(Account|User|RawShares|NormShares|RawUsage|EffectvUsage|FairShare
root|||0.000000|900|1.000000|
 sci||10|0.9|900|1.000000|
  bio||2|1.0|900|1.000000|
   bio|ada|3|1.000000|900|1.000000|0.500000
Cluster|Account|User|Partition|Share|GrpJobs|MaxWall|QOS|Def QOS
lab|sci|||10|4||normal|
lab|bio|||2|||normal|
lab|bio|ada||3||01:00:00|normal|
other|bio|bob||3|||normal|
)")
                                      .machine.accounting;
    EXPECT_EQ(accounting.accounts.at(0).limits.group.running_jobs, 4);
    EXPECT_EQ(accounting.accounts.at(1).parent, "sci");
    ASSERT_EQ(accounting.memberships.size(), 1);
    EXPECT_EQ(accounting.memberships[0].usage, 900);
    EXPECT_EQ(accounting.memberships[0].shares, 3);
    EXPECT_EQ(accounting.memberships[0].limits.max_wall, 1h);
}

TEST(Accounting, ThePlaceholderIsWhoeverImportsAndGivesTheDefaultAccount) {
    const Accounting accounting =
        with_accounting("add account a\nadd user $USER Account=a MaxJobs=2").machine.accounting;
    EXPECT_EQ(accounting.default_account, "a");
    EXPECT_EQ(accounting.memberships.at(0).user, invoking_user());
    EXPECT_EQ(accounting.accounts.size(), 1);
}

TEST(Accounting, TheAccountForUnlistedUsersTakesNoShareFromTheOthers) {
    const Account created = with_accounting("add account a").machine.accounting.accounts.at(1);
    EXPECT_EQ(created.name, "project");
    EXPECT_EQ(created.shares, 0);
}

TEST(Accounting, WhatPartitionsNameIsCreatedAndReported) {
    const ImportedSite site = imported({{"slurm.conf", small_conf + "PartitionName=b QOS=Own AllowAccounts=vip"}});
    EXPECT_TRUE(site.machine.qos.find("own"));
    EXPECT_THAT(notes_of(site, ImportNote::Kind::assumption),
                Contains(StartsWith("6 no file defines the account vip")));
}

TEST(Accounting, NothingIsEnforcedThatSlurmIsNotToldTo) {
    const Accounting accounting =
        imported({{"slurm.conf", small_conf + "AccountingStorageEnforce=associations"}, {"saved", commands}})
            .machine.accounting;
    EXPECT_FALSE(accounting.enforce_limits);
    EXPECT_TRUE(accounting.qos.empty());
}

TEST(Accounting, LimitsAndCommandsThatAreNotModelledAreListed) {
    const ImportedSite site =
        with_accounting("add qos q GrpTRES=energy=5,cpu=1 UsageThreshold=0.1\nadd resource name=x count=1");
    EXPECT_THAT(notes_of(site, ImportNote::Kind::scheduling),
                ElementsAre("1 GrpTRES=energy=5", "1 UsageThreshold=0.1", "2 add resource name=x count=1"));
}

TEST(Accounting, MistakesAreBlamedOnTheirLine) {
    const auto error = [](const std::string& text) {
        return import_error({{"slurm.conf", small_conf}, {"saved", text}});
    };
    EXPECT_EQ(error("Name|Priority\nnormal|0|1"), "saved:2: this row has 3 values, but its table has 2 columns");
    EXPECT_THAT(error("      Name   Priority  GraceTime\n---------- ---------- ----------"),
                HasSubstr("print it with the option -P"));
    EXPECT_EQ(error("add qos q MaxJobs=few"), "saved:1: MaxJobsPerUser: \"few\" is not a whole number");
    EXPECT_THAT(error("add account a Parent=b\nadd account b Parent=a"), HasSubstr("is below itself"));
}

}  // namespace
}  // namespace gemello::testing
