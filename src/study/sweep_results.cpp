#include <algorithm>
#include <list>

#include "base/csv.h"
#include "base/json.h"
#include "base/output_file.h"
#include "base/table.h"
#include "base/text.h"
#include "replay/report.h"
#include "study/estimate.h"
#include "study/run_folder.h"
#include "study/run_metrics.h"
#include "study/sweep_plan.h"

namespace gemello {
namespace {

using Json = nlohmann::ordered_json;

Json estimate_json(const Estimate& estimate) {
    const auto& margin = estimate.margin;
    return {{"mean", estimate.mean},
            {"ci95_low", margin ? Json(estimate.mean - *margin) : Json()},
            {"ci95_high", margin ? Json(estimate.mean + *margin) : Json()}};
}

std::string estimate_cells(const Estimate& estimate) {
    const auto& [mean, margin] = estimate;
    return margin ? fmt::format(",{},{},{}", mean, mean - *margin, mean + *margin) : fmt::format(",{},,", mean);
}

class SweepResults {
public:
    SweepResults(const SweepPlan& plan, const std::filesystem::path& out) : plan_(plan) {
        for (std::size_t axis = 0; axis < plan.axes().size(); ++axis) {
            if (plan.axes()[axis].values.size() > 1) varied_.push_back(axis);
        }
        if (varied_.empty()) varied_.push_back(0);
        for (std::size_t run = 0; run < plan.size(); ++run) {
            folders_.push_back(plan.folder(run));
            const Json summary = read_summary(out / folders_.back());
            for (const Metric& metric : run_metrics()) figures_.push_back(summary.value(metric.key, 0.0));
        }
    }

    [[nodiscard]] Json json() const {
        Json json{{"seeds", plan_.seeds()}, {"confidence", 0.95}, {"points", Json::array()}};
        for (std::size_t point = 0; point < plan_.points().size(); ++point) {
            const std::vector<std::string>& values = plan_.points()[point];
            Json own{{"policy", values.front()}, {"set", Json::object()}};
            for (std::size_t axis = 1; axis < values.size(); ++axis) own["set"][plan_.axes()[axis].key] = values[axis];
            for (const Metric& metric : run_metrics()) own[metric.key] = estimate_json(level(point, metric));
            for (const Metric& metric : run_metrics()) {
                if (point > 0) own["change"][metric.key] = estimate_json(change(point, metric));
            }
            for (std::size_t seed = 0; seed < seeds(); ++seed) {
                Json run{{"seed", plan_.seeds()[seed]}, {"folder", folders_[point * seeds() + seed]}};
                for (const Metric& metric : run_metrics()) run[metric.key] = figure(point, seed, metric);
                own["runs"].push_back(std::move(run));
            }
            json["points"].push_back(std::move(own));
        }
        return json;
    }

    [[nodiscard]] std::string points_csv() const {
        std::string text = key_cells() + "seeds";
        for (const Metric& metric : run_metrics())
            text += fmt::format(",{0},{0}_low,{0}_high,{0}_change,{0}_change_low,{0}_change_high", metric.key);
        for (std::size_t point = 0; point < plan_.points().size(); ++point) {
            text += fmt::format("\n{}{}", value_cells(point), seeds());
            for (const Metric& metric : run_metrics())
                text += estimate_cells(level(point, metric)) + estimate_cells(change(point, metric));
        }
        return text + '\n';
    }

    [[nodiscard]] std::string runs_csv() const {
        std::string text = key_cells() + "seed,folder";
        for (const Metric& metric : run_metrics()) text += fmt::format(",{}", metric.key);
        for (std::size_t run = 0; run < plan_.size(); ++run) {
            text += fmt::format("\n{}{},{}", value_cells(run / seeds()), plan_.seeds()[run % seeds()], folders_[run]);
            for (const Metric& metric : run_metrics())
                text += fmt::format(",{}", figure(run / seeds(), run % seeds(), metric));
        }
        return text + '\n';
    }

    [[nodiscard]] std::string table() const {
        std::vector<TableRow> rows(1);
        for (const std::size_t axis : varied_) rows[0].push_back(legible(plan_.axes()[axis].key));
        std::vector<const Metric*> shown;
        std::vector<std::string_view> keys{"mean_wait_s", "p95_wait_s", "utilization", "jobs_run"};
        if (std::ranges::any_of(varied_,
                                [&](std::size_t axis) { return plan_.axes()[axis].key.starts_with("power."); }))
            keys.insert(keys.end(), {"energy_mwh", "peak_power_w", "clock_timeouts"});
        shown.reserve(keys.size());
        for (const std::string_view key : keys) {
            shown.push_back(&*std::ranges::find(run_metrics(), key, &Metric::key));
            rows[0].emplace_back(shown.back()->title);
            if (shown.size() == 1) rows[0].emplace_back("change");
        }
        for (std::size_t point = 0; point < plan_.points().size(); ++point) {
            TableRow& row = rows.emplace_back();
            for (const std::size_t axis : varied_) {
                const std::string& value = plan_.points()[point][axis];
                row.push_back(value.empty() ? "(unset)" : legible(value));
            }
            for (const Metric* metric : shown) {
                const Estimate own = level(point, *metric);
                row.push_back(metric->text(own.mean) + margin_text(own, *metric));
                if (metric != shown.front()) continue;
                const Estimate difference = change(point, *metric);
                const bool clear = difference.margin && std::abs(difference.mean) > *difference.margin;
                row.push_back(point == 0 ? ""
                                         : metric->change(difference.mean) + margin_text(difference, *metric) +
                                               (clear ? " *" : "  "));
            }
        }
        return format_table(rows, std::string(varied_.size(), 'l') + std::string(keys.size() + 1, 'r'), "  ") +
               (seeds() > 1
                    ? fmt::format("\nMeans of {} seeds, with 95% confidence intervals. A change is from the first row, "
                                  "seed by seed; * marks one whose interval leaves out 0.\n",
                                  seeds())
                    : "\nA change is from the first row. With --seeds N there are confidence intervals.\n");
    }

private:
    [[nodiscard]] std::size_t seeds() const { return plan_.seeds().size(); }

    [[nodiscard]] double figure(std::size_t point, std::size_t seed, const Metric& metric) const {
        return figures_[(point * seeds() + seed) * run_metrics().size() + (&metric - run_metrics().data())];
    }

    [[nodiscard]] Estimate level(std::size_t point, const Metric& metric) const {
        std::vector<double> sample(seeds());
        for (std::size_t seed = 0; seed < seeds(); ++seed) sample[seed] = figure(point, seed, metric);
        return estimate_mean(sample);
    }

    /// What a seed does to both points cancels out.
    [[nodiscard]] Estimate change(std::size_t point, const Metric& metric) const {
        std::vector<double> sample(seeds());
        for (std::size_t seed = 0; seed < seeds(); ++seed)
            sample[seed] = figure(point, seed, metric) - figure(0, seed, metric);
        return estimate_mean(sample);
    }

    [[nodiscard]] static std::string margin_text(const Estimate& estimate, const Metric& metric) {
        return estimate.margin ? " ± " + metric.text(*estimate.margin) : "";
    }

    [[nodiscard]] std::string key_cells() const {
        std::string text;
        for (const std::size_t axis : varied_) text += csv_field(plan_.axes()[axis].key) + ',';
        return text;
    }

    [[nodiscard]] std::string value_cells(std::size_t point) const {
        std::string text;
        for (const std::size_t axis : varied_) text += csv_field(plan_.points()[point][axis]) + ',';
        return text;
    }

    const SweepPlan& plan_;
    std::vector<std::size_t> varied_;
    std::vector<std::string> folders_;
    std::vector<double> figures_;
};

}  // namespace

ReplayResult gather_results(const SweepPlan& plan, const std::filesystem::path& out) {
    const SweepResults results(plan, out);
    const Json json = results.json();
    ReplayResult result{json_text(json), results.table()};
    std::list<OutputFile> files;
    std::vector<OutputFile*> written;
    for (const auto& [name, text] : {std::pair("runs.csv", results.runs_csv()),
                                     {"sweep.csv", results.points_csv()},
                                     {report_file_name, sweep_report(plan, out, json)},
                                     {"sweep.json", result.json}}) {
        written.emplace_back(&files.emplace_back(out / name))->write(text);
    }
    OutputFile::commit_together(written);
    return result;
}

}  // namespace gemello
