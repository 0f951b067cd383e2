#include <algorithm>
#include <future>
#include <nlohmann/json.hpp>
#include <numeric>

#include "page/page.h"
#include "study/compare.h"
#include "study/comparison_page.h"
#include "study/run_metrics.h"
#include "study/sweep_plan.h"

namespace gemello {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t most_points_shown = 1000;
constexpr std::size_t most_points_overlaid = 6;

/// The first, and those with the least mean wait, in the sweep's order.
std::vector<std::size_t> chief_points(const Json& points, std::size_t most) {
    std::vector<std::size_t> chosen(points.size());
    std::iota(chosen.begin(), chosen.end(), 0);
    std::ranges::stable_sort(chosen.begin() + 1, chosen.end(), {},
                             [&](std::size_t point) { return points[point]["mean_wait_s"]["mean"].get<double>(); });
    chosen.resize(std::min(chosen.size(), most));
    std::ranges::sort(chosen);
    return chosen;
}

Json estimates_of(const Json& figures) {
    Json list;
    for (const Metric& metric : run_metrics()) {
        const Json estimate = figures.value(metric.key, Json{{"mean", 0}, {"ci95_high", nullptr}});
        const double mean = estimate["mean"];
        const Json& high = estimate["ci95_high"];
        list.push_back({mean, high.is_null() ? high : Json(high.get<double>() - mean)});
    }
    return list;
}

}  // namespace

std::string sweep_report(const SweepPlan& plan, const std::filesystem::path& out, const Json& results) {
    const Json& points = results["points"];
    std::vector<NamedRun> overlaid;
    std::vector<std::string> folders;
    const std::vector<std::size_t> to_overlay = chief_points(points, most_points_overlaid);
    Json shown;
    for (const std::size_t point : chief_points(points, most_points_shown)) {
        const bool overlay = std::ranges::count(to_overlay, point) > 0;
        shown.push_back({{"name", plan.point_name(point)},
                         {"levels", estimates_of(points[point])},
                         {"changes", estimates_of(points[point].value("change", Json::object()))},
                         {"overlay", overlay ? Json(overlaid.size()) : Json()}});
        if (!overlay) continue;
        folders.push_back(out / plan.folder(point * plan.seeds().size()));
        overlaid.push_back({plan.point_name(point), folders.back()});
    }
    auto runs = std::async(std::launch::async, [&] { return shown_runs(overlaid); });
    const std::string compared = compare_runs(folders).json;
    JsonObject data;
    data.add("origin", plan.origin().json())
        .add("metrics", metrics_json())
        .add("seeds", plan.seeds())
        .add("points_in_all", points.size())
        .add("points", shown)
        .add_json("comparison", shown_comparison(overlaid, compared, runs.get()));
    return page_html("sweep", std::move(data));
}

}  // namespace gemello
