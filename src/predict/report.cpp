#include <fmt/core.h>

#include <cmath>

#include "base/json.h"
#include "base/si.h"
#include "base/table.h"
#include "base/text.h"
#include "predict/prediction.h"

namespace gemello {
namespace {

using Json = nlohmann::ordered_json;

std::string figure_text(double value, const std::string& unit) {
    if (unit == "s" && value >= 3600) return format_duration(Seconds(std::llround(std::min(value, 1e12))));
    if (unit == "J" && value >= 3600) return with_prefix(value / 3600, "Wh");
    return unit == "%" ? fmt::format("{:.1f}%", value) : with_prefix(value, unit);
}

std::string hours_figure(double hours) {
    return hours < 100 ? fmt::format("{:.3g}", hours) : with_commas(std::llround(std::min(hours, 9e18)));
}

Json booking_json(const std::optional<Booking>& booking) {
    if (!booking) return nullptr;
    return {{"partition", booking->partition},
            {"qos", booking->qos},
            {"time_limit_s", booking->time_limit.count()},
            {"jobs", booking->jobs},
            {"options", booking->options}};
}

Json scaling_json(const ScalingTable& table) {
    auto rows = Json::array();
    for (const ScalingTable::Row& row : table.rows) {
        rows.push_back({{"nodes", row.nodes},
                        {"gpus", row.gpus},
                        {"time_s", row.seconds},
                        {"efficiency", row.efficiency},
                        {"core_hours", row.core_hours},
                        {"energy_j", row.joules},
                        {"request", booking_json(row.booking)}});
    }
    Json advice;
    if (table.chosen) {
        const ScalingTable::Row& row = table.rows[*table.chosen];
        advice = {{"nodes", row.nodes},
                  {"request", booking_json(row.booking)},
                  {"runs", table.runs},
                  {"budget_core_hours", table.budget}};
    }
    return {{"scaling", rows}, {"advice", advice}};
}

std::string scaling_text(const ScalingTable& table) {
    const bool gpus = table.rows.front().gpus > 0;
    std::vector<TableRow> rows{{"nodes", "GPUs", "time", "efficiency", "core-hours", "energy", ""}};
    for (const ScalingTable::Row& row : table.rows) {
        const bool chosen = table.chosen && &row == &table.rows[*table.chosen] && table.rows.size() > 1;
        rows.push_back({with_commas(row.nodes), with_commas(row.gpus), figure_text(row.seconds, "s"),
                        fmt::format("{:.0f}%", 100 * row.efficiency), hours_figure(row.core_hours),
                        figure_text(row.joules, "J"),
                        chosen        ? "ask for this"
                        : row.booking ? ""
                                      : "more than a job may have"});
    }
    for (TableRow& row : rows) {
        if (!gpus) row.erase(row.begin() + 1);
    }
    std::string text = '\n' + format_table(rows, gpus ? "rrrrrr" : "rrrrr", "  ") + '\n';
    const ScalingTable::Row& row = table.rows[table.chosen.value_or(0)];
    if (!row.booking) return text + "No partition takes such a job from the default account.\n";
    if (table.rows.size() > 1) {
        text +=
            row.efficiency >= table.least_efficiency
                ? fmt::format(
                      "Of the sizes that a job may have, {} is the largest with an efficiency of {:.0f}% or more.\n",
                      with_commas(row.nodes), 100 * table.least_efficiency)
                : fmt::format("Of the sizes that a job may have, {} is the smallest.\n", with_commas(row.nodes));
    }
    text += fmt::format("Ask for: sbatch {}\n", row.booking->options);
    if (row.booking->jobs > 1)
        text += fmt::format("It takes {} such jobs in a chain, so it must restart from checkpoints.\n",
                            with_commas(row.booking->jobs));
    return text + fmt::format("Apply for {} core-hours: {}, and {:.0f}% to spare.\n", hours_figure(table.budget),
                              counted(table.runs, "run"), 100 * (time_margin - 1));
}

}  // namespace

std::string prediction_report(const Machine& machine, const Prediction& prediction, bool json) {
    const std::string_view basis = prediction.is_calibrated() ? "calibrated" : "predicted";
    const double joules = prediction.figure(Quantity::joules);
    if (json) {
        auto terms = Json::array();
        for (const Prediction::Term& term : prediction.terms)
            terms.push_back({{"name", term.name}, {"value", term.value}, {"unit", term.unit}, {"limits", term.limits}});
        Json all{{"machine", machine.name},
                 {"subject", prediction.subject},
                 {"value", prediction.value},
                 {"unit", prediction.unit},
                 {"basis", basis},
                 {"measured", prediction.measured ? Json(prediction.measured->value) : nullptr},
                 {"time_s", prediction.seconds},
                 {"watts", prediction.watts},
                 {"energy_j", joules},
                 {"terms", terms},
                 {"notes", prediction.notes}};
        if (prediction.scaling) all.update(scaling_json(*prediction.scaling));
        return json_text(all);
    }
    std::vector<TableRow> rows;
    rows.reserve(prediction.terms.size());
    for (const Prediction::Term& term : prediction.terms)
        rows.push_back({term.name, figure_text(term.value, term.unit), term.limits ? "the limit" : ""});
    const std::string published =
        prediction.measured ? "; published: " + figure_text(prediction.measured->value, prediction.unit) : "";
    std::string text = fmt::format("{}: {}\n{} ({}{})\n{} for {}: {}\n{}", machine.name, prediction.subject,
                                   figure_text(prediction.value, prediction.unit), basis, published,
                                   with_prefix(prediction.watts, "W"), figure_text(prediction.seconds, "s"),
                                   figure_text(joules, "J"), format_table(rows, "lr", "  "));
    if (prediction.scaling) text += scaling_text(*prediction.scaling);
    for (const std::string& note : prediction.notes) text += note + '\n';
    return text;
}

}  // namespace gemello
