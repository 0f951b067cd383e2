#include <fmt/core.h>

#include <filesystem>

#include "base/si.h"
#include "base/text.h"
#include "machine/read.h"
#include "machine/watts.h"

namespace gemello {
namespace {

constexpr std::size_t max_timed_caps = 10'000;

std::optional<double> read_cap(Section& section, const Machine& machine) {
    const auto written = section.scalar("cap");
    if (!written || equal_ignoring_case(*written, "unlimited") || equal_ignoring_case(*written, "none"))
        return std::nullopt;
    const auto watts = parse_watts(*written);
    if (!watts) throw section.error("cap", fmt::format(R"("{:.80}" is not a power, such as 6MW or 750kW)", *written));
    if (const double idle = idle_watts(machine); *watts <= idle) {
        throw section.error("cap", fmt::format("no job could run under {}, for the idle machine draws {}",
                                               with_prefix(*watts, "W"), with_prefix(idle, "W")));
    }
    return watts;
}

void read_clock(Section& section, std::string_view key, std::optional<std::int32_t> (*parse)(std::string_view),
                std::string_view bare_unit, std::int32_t& clock) {
    const auto written = section.scalar(key);
    if (!written) return;
    const auto parsed = parse(*written);
    // Slurm would take it for the lowest clock, which one who writes 1.8 does not mean.
    if (!parsed || (*parsed > 0 && *parsed < 50)) {
        throw section.error(key, fmt::format(R"("{:.80}" is not low, medium, highm1, high, or a clock such as 1.2GHz; )"
                                             "a bare number is in {}",
                                             *written, bare_unit));
    }
    clock = *parsed;
}

void read_timed_caps(const Section& caps, Machine& machine) {
    if (caps.value().items.size() > max_timed_caps)
        throw caps.error("", fmt::format("there can be at most {}", with_commas(max_timed_caps)));
    for (Section& section : caps.entries("cap")) {
        TimedCap cap{.name = section.name(), .start = read_moment(section, "start")};
        const auto watts = read_cap(section, machine);
        section.duration("duration", cap.duration, Seconds(1));
        section.duration("every", cap.every, std::chrono::hours(1), longest_setting);
        section.finish({"cap"});
        if (section.has("every") && cap.duration >= cap.every)
            throw section.conflict("duration", "every", "it must end before it comes again");
        cap.watts = watts.value_or(0);
        if (watts) machine.power.caps.push_back(std::move(cap));
    }
}

}  // namespace

void read_power(Section section, Machine& machine) {
    PowerSettings& power = machine.power;
    section.real("other_w", power.other_w);
    power.cap_w = read_cap(section, machine);
    const Section caps = section.table("caps");
    section.choice("keep_cap_by", power.keep_cap_by, cap_method_names);
    read_share(section, "lowest_clock", power.lowest_clock);
    read_clock(section, "cpu_freq", parse_cpu_clock, "kHz", power.clocks.cpu);
    read_clock(section, "gpu_freq", parse_gpu_clock, "MHz", power.clocks.gpu);
    read_share(section, "cpu_load", power.cpu_load);
    read_share(section, "gpu_load", power.gpu_load);
    read_share(section, "clock_bound", power.clock_bound);
    section.duration("suspend_after", power.suspend_after, Seconds(1));
    section.duration("resume_time", power.resume_time, Seconds(0), std::chrono::days(1));
    section.real("pue", power.pue, 10);
    section.real("price_per_kwh", power.price_per_kwh, 1e6);
    section.real("carbon_g_kwh", power.carbon_g_kwh, 1e4);
    section.text("prices", power.prices);
    section.flag("accounting", power.accounting);
    section.finish();
    if (power.pue < 1) throw section.error("pue", "must be 1 or more, such as 1.1 for 10% on top");
    if (const Value* prices = section.value().find("prices"); !power.prices.empty() && !prices->place.is_override)
        power.prices = std::filesystem::path(prices->place.origin).parent_path() / power.prices;
    read_timed_caps(caps, machine);
}

}  // namespace gemello
