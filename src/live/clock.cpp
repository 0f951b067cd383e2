#include "live/clock.h"

#include <algorithm>
#include <cmath>

#include "live/clock_file.h"
#include "live/state_folder.h"
#include "live/steady_wall.h"

namespace gemello {
namespace {

using std::chrono::microseconds;

std::int64_t reading_us(const TwinClock& clock, WallTime wall) {
    const auto passed = static_cast<double>(wall.time_since_epoch().count() - clock.wall_us);
    return clock.twin_us + std::llround(passed * clock.speed);
}

std::optional<StateFolder>& clock_folder() {
    static std::optional<StateFolder> folder = StateFolder::enclosing();
    return folder;
}

}  // namespace

WallTime precise_wall_clock() {
    return std::chrono::floor<microseconds>(std::chrono::system_clock::now());
}

Instant wall_clock() {
    return std::chrono::floor<Seconds>(precise_wall_clock());
}

Instant TwinClock::at(WallTime wall) const {
    return Instant(std::chrono::floor<Seconds>(microseconds(reading_us(*this, wall))));
}

WallTime TwinClock::reaches(Instant time, WallTime now) const {
    const double ahead_us =
        static_cast<double>(time.time_since_epoch().count()) * 1e6 - static_cast<double>(reading_us(*this, now));
    constexpr auto year_us = static_cast<double>(microseconds(std::chrono::years(1)).count());
    return now + microseconds(std::llround(std::clamp(ahead_us / speed + 1, 0.0, year_us)));
}

void TwinClock::jump_to(Instant time, WallTime now) {
    twin_us = std::max(reading_us(*this, now), microseconds(time.time_since_epoch()).count());
    wall_us = now.time_since_epoch().count();
}

void TwinClock::set_speed(double factor, WallTime now) {
    jump_to(Instant(), now);
    speed = factor;
}

void use_clock_of(const StateFolder& folder) {
    clock_folder() = folder;
}

Instant twin_time() {
    const auto& folder = clock_folder();
    // The daemon mends a damaged file at its next request.
    const auto published = folder ? read_clock_file(*folder) : std::nullopt;
    return published ? published->clock.at(steady_wall(published->origin)) : wall_clock();
}

}  // namespace gemello
