#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "machine/clock_wish.h"
#include "machine/policy.h"

// What a machine file says of power: its limits, what jobs are taken to draw, and the facility around the machine.

namespace gemello {

/// `6MW`, `750 kW`, or a number of watts.
[[nodiscard]] std::optional<double> parse_watts(std::string_view text);

/// A cap that holds for a while.
struct TimedCap {
    std::string name;
    Moment start;
    Seconds duration = forever;
    Seconds every{0};
    double watts = 0;
};

enum class CapMethod : std::uint8_t { frequency, delay };
inline constexpr std::array<std::string_view, 2> cap_method_names{"frequency", "delay"};

struct PowerSettings {
    std::optional<double> cap_w;  ///< On the machine, without its cooling. At each instant the lowest cap counts.
    std::vector<TimedCap> caps;
    CapMethod keep_cap_by = CapMethod::frequency;
    double lowest_clock = 0.5;  ///< Rather than run slower than this share of the clocks, jobs wait.
    ClockWish clocks;           ///< Of a job that asks for none.
    double cpu_load = 0.7;      ///< Where the parts that a job holds are, from idle to their TDP.
    double gpu_load = 0.6;
    double clock_bound = 0.5;  ///< The share of a job's time that grows as its clock falls.
    Seconds suspend_after = forever;
    Seconds resume_time{120};
    double other_w = 0;  ///< Of all that is no node, such as the storage.
    double pue = 1.4;
    double price_per_kwh = 0.2;
    double carbon_g_kwh = 300;
    std::string prices;  ///< A file with these two over time.
    bool accounting = true;

    [[nodiscard]] bool is_capped() const { return cap_w || !caps.empty(); }
};

}  // namespace gemello
