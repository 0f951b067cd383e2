#include <gmock/gmock.h>

#include "base/error.h"
#include "machine/budget.h"
#include "machine/load.h"

namespace gemello {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Four lines, and then `site`.
Machine lab_with(const std::string& site, bool strict = false) {
    const std::string lab = R"(format = 1
name = "lab"
node_types.cpu = { nodes = "n[1-4]", cores = 8, memory = "32G" }
partitions = { main = { nodes = "ALL" }, free = { nodes = "n1" } }
)";
    return parse_machine({"m.toml", lab + site, {}, strict});
}

const std::string cpu_budget = "budgets.cpu = { partitions = ['main'], core_hours = 100, accounts = { Physics = 7 } }";

TEST(Budget, CoversItsPartitionsAndGivesSomeAccountsAnotherAmount) {
    const Machine machine = lab_with(cpu_budget);
    const Budget* budget = budget_of(machine, PartitionId{0});
    ASSERT_NE(budget, nullptr);
    EXPECT_EQ(budget_of(machine, PartitionId{1}), nullptr);
    EXPECT_EQ(allowance(*budget, "physics"), 7);
    EXPECT_EQ(allowance(*budget, "other"), 100);
    EXPECT_TRUE(lab_with(cpu_budget, true).budgets.empty());
}

TEST(Budget, TermsFollowOneAnotherFromTheFirstMonth) {
    const Budget budget{.months = 5};
    const auto day = [](std::chrono::year_month_day date) { return Instant(std::chrono::sys_days(date)); };
    const Instant since = day(2026y / 11 / 20);
    EXPECT_EQ(term_start(budget, since, since), 2026y / 11);
    EXPECT_EQ(term_start(budget, since, day(2027y / 4 / 1) - 1s), 2026y / 11);
    EXPECT_EQ(term_start(budget, since, day(2027y / 4 / 1)), 2027y / 4);
    EXPECT_EQ(term_start(budget, since, day(2028y / 3 / 9)), 2028y / 2);
}

TEST(Site, AMistakeIsRefusedWithItsLineAndCause) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"areas.WORK.path = 'work'", "must start with /"},
        {"areas.WORK.path = '/work/../etc'", "without . or .."},
        {"areas.WORK.path = '/{account}'", "must start with a fixed folder"},
        {"areas.WORK.path = '/work/{acount}'", "did you mean \"{account}\""},
        {"areas.MY-WORK.path = '/work'", "as a shell variable is"},
        {"budgets.cpu = { partitions = ['mian'], core_hours = 1 }", "did you mean \"main\""},
        {"budgets = { a = { partitions = ['main'], core_hours = 1 }, b = { partitions = ['main'], core_hours = 1 } }",
         "main already draws on the budget a"},
        {"commands.quota = {}", "needs a kind, or a script"},
        {"commands.quota = { kind = 'storage', script = 'df' }", "not both"},
        {"modules.available = ['a/b/c']", "is not NAME/VERSION"},
        {"modules.available = ['../gcc']", "starts with a letter, a digit or _"},
        {"modules.available = ['gcc', 'gcc/12']", "both with a version and without"},
        {"modules = { available = ['gcc/12'], loaded = ['gcc/13'] }", "did you mean \"gcc/12\""},
        {"modules = { available = ['gcc/12'], packages.gcc.programs = { 'a/b' = 'gcc' } }", "no name of a command"},
        {"modules = { available = ['gcc/12'], packages.gcc.variables = { 'A;B' = '1' } }", "is not a name"},
    };
    for (const auto& mistake : mistakes) {
        EXPECT_THAT([&] { return lab_with(mistake.first); },
                    ThrowsMessage<Error>(AllOf(HasSubstr("m.toml:5: "), HasSubstr(mistake.second))))
            << mistake.first;
    }
}

}  // namespace
}  // namespace gemello
