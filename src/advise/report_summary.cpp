#include <fmt/core.h>

#include <algorithm>

#include "advise/report.h"
#include "base/table.h"
#include "base/text.h"
#include "fabric/node_choice.h"
#include "sched/overlap.h"

namespace gemello {
namespace {

std::string resources_text(const Machine& machine, const Resources& resources,
                           std::initializer_list<std::size_t> kinds) {
    std::vector<std::string> parts;
    for (const std::size_t tres : kinds) {
        if (resources[tres] > 0) parts.push_back(amount_of(machine, tres, resources[tres]));
    }
    return join(parts, ", ");
}

void add_run_rows(std::vector<TableRow>& rows, const Machine& machine, const Run& run) {
    const Allocation& allocation = run.allocation;
    rows.push_back(
        {"allocation",
         fmt::format("{}, for {}, in {} with QOS {}",
                     resources_text(machine, allocation.total, {Tres::node, Tres::cpu, Tres::gpu, Tres::memory}),
                     in_words(run.time_limit), machine.partitions[run.partition].name, machine.qos[run.qos].name)});
    const NodeSet nodes = allocation.nodes();
    const auto [fewest, most] = std::ranges::minmax(allocation.shares, {}, &Share::tasks);
    const std::int64_t leaves =
        std::ranges::count_if(machine.fabric.leaves, [&](const Switch& leaf) { return overlap(leaf.nodes, nodes); });
    std::string place =
        fmt::format("{}{}{} on {}", fewest.tasks == most.tasks ? "" : fmt::format("{} to ", fewest.tasks),
                    counted(most.tasks, "task"), nodes.size() > 1 ? " each" : "", machine.nodes.hostlist(nodes));
    if (nodes.size() > 1 && leaves > 0)
        place += fmt::format(", under {} in {},", counted(leaves, "leaf switch", "es"),
                             counted(cells_spanned(machine, nodes), "cell"));
    rows.push_back({"placement", place + " if the machine is idle"});
}

std::string cost_text(const Machine& machine, const Cost& cost) {
    if (!cost.driver) return "free";
    const std::string rate = fmt::format("{} an hour, set by its {}", rounded(cost.per_hour),
                                         amount_of(machine, *cost.driver, cost.driver_amount));
    if (!cost.core_hours) return "core-hours without limit: " + rate;
    return fmt::format("at most {}: {}{}", hours_text(*cost.core_hours),
                       cost.jobs > 1 ? counted(cost.jobs, "job") + ", each " : "", rate);
}

std::string budget_text(const Cost& cost) {
    const double hours = cost.budget_hours.value_or(0);
    const double share = 100 * cost.core_hours.value_or(0) / hours;
    return fmt::format("{}% of {} core-hours{}", share < 0.01 ? "under 0.01" : rounded(share), rounded(hours),
                       cost.is_own_budget
                           ? ""
                           : fmt::format(", the machine file's budget for {}; give yours with --budget", cost.budget));
}

std::string wait_text(std::optional<Seconds> wait) {
    if (!wait) return "not within " + in_words(forecast_horizon);
    return *wait == Seconds(0) ? "at once" : "in " + in_words(std::chrono::ceil<std::chrono::minutes>(*wait));
}

void add_wait_rows(std::vector<TableRow>& rows, const WaitForecast& forecast) {
    rows.push_back({"start", fmt::format("{}, predicted with {} running and {} ahead, each to its time limit",
                                         wait_text(forecast.wait), counted(forecast.running, "job"),
                                         with_commas(forecast.ahead))});
    for (const WaitForecast::Variant& variant : forecast.variants)
        rows.push_back({"", fmt::format("{} with {}", wait_text(variant.wait), variant.options)});
    if (forecast.left_out > 0)
        rows.push_back({"", fmt::format("{} of the snapshot did not fit the machine file, and went uncounted",
                                        counted(forecast.left_out, "job"))});
}

std::string rehearsal_text(const RehearsalResult& result) {
    const std::string at = result.line > 0 ? fmt::format(" at line {}", result.line) : "";
    switch (result.end) {
        case RehearsalResult::End::completed: return "ran to its end";
        case RehearsalResult::End::failed: return "failed" + at;
        case RehearsalResult::End::stopped: return "could not go on" + at;
        default: return fmt::format("nothing failed in {}, and it was stopped{}", in_words(result.allowed), at);
    }
}

}  // namespace

std::string summary_text(const Machine& machine, const ScriptFile& script, const Assessment& assessment, bool colour) {
    const std::int64_t warnings = assessment.count(Severity::warning);
    const std::string verdict = assessment.rejected ? "rejected" : "accepted";
    std::string text =
        fmt::format("{}: {} by {}{}\n", printable(script.name()),
                    colour ? fmt::format("\x1B[1;{}m{}\x1B[0m", assessment.rejected ? 31 : 32, verdict) : verdict,
                    machine.name, warnings > 0 && !assessment.rejected ? ", with " + counted(warnings, "warning") : "");
    std::vector<TableRow> rows;
    if (const auto& cost = assessment.cost) {
        for (const Trial& trial : assessment.components) add_run_rows(rows, machine, trial.run.value());
        rows.push_back({"cost", cost_text(machine, *cost)});
        if (cost->budget_hours > 0 && cost->core_hours > 0) rows.push_back({"budget", budget_text(*cost)});
    }
    if (assessment.wait) add_wait_rows(rows, *assessment.wait);
    if (assessment.rehearsal) rows.push_back({"rehearsal", rehearsal_text(*assessment.rehearsal)});
    return text + format_table(rows, "", "  ");
}

}  // namespace gemello
