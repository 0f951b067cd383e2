#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/table.h"
#include "base/text.h"
#include "live/clock.h"
#include "machine/budget.h"
#include "tools/tools.h"

namespace gemello {
namespace {

std::string compact_date(std::chrono::year_month_day date) {
    return fmt::format("{:04}{:02}{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                       static_cast<unsigned>(date.day()));
}

TableRow balance_row(const Budget& budget, const Spent& spent, Instant since) {
    const std::chrono::year_month first = term_start(budget, since, twin_time());
    const std::chrono::year_month last = first + std::chrono::months(budget.months - 1);
    const double total = allowance(budget, spent.account);
    const auto hours = [](double value) { return fmt::format("{:.0f}", value); };
    return {spent.account,
            compact_date(first / 1),
            compact_date(last / std::chrono::last),
            hours(total),
            hours(spent.in_all),
            hours(spent.in_all),
            fmt::format("{:.1f}", total > 0 ? 100 * spent.in_all / total : 100),
            hours(total / budget.months),
            hours(spent.this_month)};
}

void print_balances(const Budget& budget, const Spending& spending, const std::vector<std::string>& accounts) {
    constexpr const char* unit = "(local h)";
    std::vector<TableRow> rows{{"account", "start", "end", "total", "localCluster", "totConsumed", "totConsumed",
                                "monthTotal", "monthConsumed"},
                               {"", "", "", unit, "Consumed(local h)", unit, "%", unit, unit}};
    for (const std::string& account : accounts) {
        const auto found = std::ranges::find_if(
            spending.rows, [&](const Spent& row) { return row.account == account && row.budget == budget.name; });
        rows.push_back(balance_row(budget, found == spending.rows.end() ? Spent{account} : *found, spending.since));
    }
    const std::string table = format_table(rows, "lrrrrrrrr");
    const std::string rule = std::string(table.find('\n'), '-') + '\n';
    const std::size_t body = table.find('\n', rule.size()) + 1;
    fmt::print("{0}{1}{0}{2}", rule, table.substr(0, body), table.substr(body));
}

}  // namespace

int show_budgets(ToolCall& call) {
    const std::vector<Budget>& budgets = call.machine.budgets;
    if (budgets.empty()) throw Error("this twin has no budgets; one that was started with --strict never has");
    std::vector<OptionSyntax> table{{"balance", 'b', "", "show the budgets of your accounts"},
                                    {"account", 'a', "NAME", "show this account's"},
                                    {"help", 'h', "", "show this text"}};
    const std::size_t first_budget = table.size();
    for (const Budget& budget : budgets) {
        table.push_back(
            {budget.name.c_str(), 0, "", &budget == budgets.data() ? "of this budget, the default" : "of this budget"});
    }
    const ParsedWords parsed = call.parse(table);
    const Budget* budget = budgets.data();
    bool asked = false;
    bool help = false;
    std::vector<std::string> accounts;
    for (const OptionUse& use : parsed.options) {
        const char letter = table[use.option].letter;
        asked |= letter == 'b';
        help |= letter == 'h';
        if (letter == 'a') accounts.push_back(to_lower(use.value));
        if (use.option >= first_budget) budget = &budgets[use.option - first_budget];
    }
    if (help || !asked) {
        fmt::print(help ? stdout : stderr, "usage: {} -b [OPTION...]\n{}", call.name, describe_options(table));
        return help ? 0 : 1;
    }
    if (!parsed.operands.empty())
        throw Error(fmt::format("'{}' is no option; name an account with -a", parsed.operands.front()));
    const auto spending = call.client.ask<Spending>(ListSpending{});
    print_balances(*budget, spending, accounts.empty() ? spending.own : accounts);
    return 0;
}

}  // namespace gemello
