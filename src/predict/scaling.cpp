#include "predict/scaling.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "predict/booking.h"

namespace gemello {
namespace {

constexpr double usual_least_efficiency = 0.7;
/// The table ends at the first size that is worse, unless the bar is lower still.
constexpr double hopeless_efficiency = 0.3;
constexpr std::size_t max_table_sizes = 100;

/// As `--nodes` takes them. One that is empty leaves it to `--gpus`.
std::vector<std::string> asked_sizes(const PredictionQuery& query) {
    std::set<std::int64_t> counts;
    for (const std::string_view item : split(query.nodes, ',')) {
        const auto count = parse_number(trim(item));
        if (!count) return {query.nodes};
        counts.insert(*count);
    }
    if (counts.size() > max_table_sizes) throw Error(fmt::format("--nodes can list at most {} sizes", max_table_sizes));
    std::vector<std::string> sizes(counts.size());
    std::ranges::transform(counts, sizes.begin(), [](std::int64_t count) { return std::to_string(count); });
    if (query.gpus > 0 && sizes.empty()) sizes.emplace_back();
    return sizes;
}

std::vector<std::string> usual_sizes(const Scalable& application, NodeCount available) {
    const NodeCount most = std::min(application.most, available);
    std::set<NodeCount> counts(application.known_sizes.begin(), application.known_sizes.end());
    for (std::int64_t count = 1; count <= most; count *= 2) counts.insert(static_cast<NodeCount>(count));
    if (most == available) counts.insert(most);
    std::vector<std::string> sizes;
    for (const NodeCount count : counts) {
        if (count >= std::min(application.fewest, most) && count <= most) sizes.push_back(std::to_string(count));
    }
    return sizes;
}

/// Up, to two digits.
double round_budget(double hours) {
    const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(std::max(hours, 1.0))) - 1));
    return std::ceil(hours / unit - 1e-9) * unit;
}

}  // namespace

Prediction scale(const Machine& machine, const PredictionQuery& query, const Scalable& application) {
    std::vector<std::string> sizes = asked_sizes(query);
    const bool asked = !sizes.empty();
    if (!asked) sizes = usual_sizes(application, Team(machine, query).nodes().size());
    ScalingTable table{.least_efficiency = query.efficiency > 0 ? query.efficiency : usual_least_efficiency,
                       .runs = std::max<std::int64_t>(query.runs, 1)};
    Admission admission(machine, false);
    std::vector<TeamRun> outcomes;
    std::vector<std::string> too_small;
    PredictionQuery one = query;
    for (const std::string& size : sizes) {
        one.nodes = size;
        const Team team(machine, one, 0, Team::Parts::for_jobs);
        auto outcome = application.run(team);
        if (!outcome) {
            too_small.push_back(team.text());
            continue;
        }
        const double seconds = outcome->activity.seconds;
        if (!(seconds > 0 && seconds < 1e15))
            throw Error(fmt::format("{} would take {:.3g} s", application.name, seconds));
        outcomes.push_back(*std::move(outcome));
        const TeamRun& least = outcomes.front();
        const double faster = least.activity.seconds / seconds;
        ScalingTable::Row row{team.nodes().size(), team.on_gpus() ? std::llround(team.ranks()) : 0, seconds,
                              application.weak ? faster : faster * least.team.ranks() / team.ranks()};
        row.booking = book(admission, team, seconds * time_margin);
        row.core_hours = hourly_bill(team, row.booking) * seconds / 3600;
        row.joules = outcomes.back().watts * seconds;
        if (row.booking && (!table.chosen || row.efficiency >= table.least_efficiency))
            table.chosen = table.rows.size();
        table.rows.push_back(row);
        const bool known_to_come =
            std::ranges::any_of(application.known_sizes, [&](NodeCount n) { return n > row.nodes; });
        if (!asked && !known_to_come && row.efficiency < std::min(hopeless_efficiency, table.least_efficiency)) break;
    }
    if (outcomes.empty())
        throw Error(fmt::format("{} does not fit {}: it {}", application.name, too_small.back(), application.needs));

    const std::size_t shown = table.chosen.value_or(0);
    table.budget = round_budget(table.rows[shown].core_hours * static_cast<double>(table.runs) * time_margin);
    Prediction prediction = outcomes[shown].prediction(query.model, application.name);
    prediction.value = prediction.seconds;
    prediction.unit = "s";
    if (asked && !too_small.empty())
        prediction.notes.push_back(fmt::format("It does not fit {}: it {}.", too_small.back(), application.needs));
    prediction.scaling = std::move(table);
    return prediction;
}

}  // namespace gemello
