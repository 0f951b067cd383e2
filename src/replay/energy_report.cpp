#include "replay/energy_report.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/si.h"
#include "base/text.h"

namespace gemello {
namespace {

constexpr double joules_per_wh = 3600;
constexpr double joules_per_mwh = 3.6e9;

std::string money(double amount) {
    return std::abs(amount) < 1000 ? fmt::format("{:.2f}", amount) : with_commas(std::llround(amount));
}

std::string cap_remark(const PowerSettings& power, const EnergyUse& use) {
    const PowerSpan& all = use.total;
    std::string text;
    if (all.slowed > Seconds(0)) {
        text =
            fmt::format("The cap lowered the clocks for {:.1f}% of the time, to {:.1f}% on average over all of it.\n",
                        100 * all.mean(static_cast<double>(all.slowed.count())), 100 * all.mean(all.clock_s));
    } else if (power.is_capped() && power.keep_cap_by == CapMethod::frequency) {
        text = "The cap never lowered the clocks.\n";
    }
    if (use.timeouts > 0) text += fmt::format("Lower clocks made {} time out.\n", counted(use.timeouts, "job"));
    return text;
}

}  // namespace

nlohmann::ordered_json energy_json(const Machine& machine, const Summary& summary) {
    using Json = nlohmann::ordered_json;
    const PowerSettings& power = machine.power;
    const EnergyUse& use = summary.energy;
    const PowerSpan& all = use.total;
    const double mwh = all.joules / joules_per_mwh;
    return {{"energy_mwh", mwh},
            {"jobs_mwh", use.jobs_joules / joules_per_mwh},
            {"cooling_mwh", mwh * (power.pue - 1)},
            {"facility_mwh", mwh * power.pue},
            {"mean_power_w", all.mean(all.joules)},
            {"peak_power_w", to_watts(all.peak)},
            {"energy_cost", all.cost * power.pue},
            {"co2_kg", all.carbon_g * power.pue / 1000},
            {"clock_timeouts", use.timeouts},
            {"power",
             {{"pue", power.pue},
              {"cap_w", power.cap_w ? Json(*power.cap_w) : Json()},
              {"keep_cap_by", cap_method_names[index(power.keep_cap_by)]},
              {"span_s", all.length.count()},
              {"slowed_s", all.slowed.count()},
              {"mean_clock", all.length > Seconds(0) ? all.mean(all.clock_s) : 1},
              {"mean_suspended_nodes", all.mean(all.suspended_node_s)},
              {"jobs_that_woke_nodes", use.wakings},
              {"unpriced_s", use.unpriced.count()}}}};
}

std::string energy_remarks(const Machine& machine, const Summary& summary) {
    const PowerSettings& power = machine.power;
    const EnergyUse& use = summary.energy;
    const PowerSpan& all = use.total;
    if (all.joules == 0) return "";
    std::string text = fmt::format(
        "By its model the machine used {}: {} on average, and {} at most.\n"
        "With cooling (PUE {}) that is {}, which costs {} and emits {} of CO2 at {}.\n",
        with_prefix(all.joules / joules_per_wh, "Wh"), with_prefix(all.mean(all.joules), "W"),
        with_prefix(to_watts(all.peak), "W"), power.pue, with_prefix(all.joules * power.pue / joules_per_wh, "Wh"),
        money(all.cost * power.pue),
        all.carbon_g < 1e6 ? fmt::format("{:.1f} kg", all.carbon_g * power.pue / 1e3)
                           : fmt::format("{:.1f} t", all.carbon_g * power.pue / 1e6),
        power.prices.empty() ? fmt::format("{} and {} g a kWh", power.price_per_kwh, power.carbon_g_kwh)
                             : "the file's rates");
    if (use.unpriced > Seconds(0)) {
        text += fmt::format("The file of prices does not cover {:.1f}% of the replay, which took its nearest row.\n",
                            100 * all.mean(static_cast<double>(use.unpriced.count())));
    }
    if (power.suspend_after < forever) {
        text += fmt::format("On average {:.1f} nodes were suspended; {} waited for some to wake.\n",
                            all.mean(all.suspended_node_s), counted(use.wakings, "job"));
    }
    return text + cap_remark(power, use);
}

std::string power_csv(const Machine& machine, const Summary& summary) {
    const double pue = machine.power.pue;
    std::string text = "time_s,duration_s,power_w,peak_w,cap_w,facility_w,clock,suspended_nodes,cost,co2_kg\n";
    Seconds time = summary.energy.start - summary.origin;
    for (const PowerSpan& span : summary.energy.spans) {
        // Rounding down keeps a figure that is at the cap from showing above it.
        const auto whole = [](double watts) { return static_cast<std::int64_t>(watts + 1e-6); };
        const auto brief = [](double figure) { return static_cast<float>(figure); };
        fmt::format_to(std::back_inserter(text), "{},{},{},{},{},{},{},{},{},{}\n", time.count(), span.length.count(),
                       whole(span.mean(span.joules)), whole(to_watts(span.peak)),
                       span.highest_cap < no_cap ? std::to_string(whole(to_watts(span.highest_cap))) : "",
                       whole(pue * span.mean(span.joules)), brief(span.mean(span.clock_s)),
                       brief(span.mean(span.suspended_node_s)), brief(pue * span.cost),
                       brief(pue * span.carbon_g / 1000));
        time += span.length;
    }
    return text;
}

}  // namespace gemello
