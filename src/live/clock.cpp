#include "live/clock.h"

#include <fcntl.h>

#include <algorithm>
#include <cmath>

#include "live/codec.h"
#include "live/state_folder.h"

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

void TwinClock::publish(const StateFolder& folder) const {
    const std::filesystem::path draft = folder.clock().concat(".new");
    write_file(draft, encode(*this));
    std::filesystem::rename(draft, folder.clock());
}

void use_clock_of(const StateFolder& folder) {
    clock_folder() = folder;
}

Instant twin_time() {
    const auto& folder = clock_folder();
    const Fd file(folder ? open(folder->clock().c_str(), O_RDONLY | O_CLOEXEC) : -1);
    constexpr std::size_t most_bytes = 256;
    return (file ? decode<TwinClock>(read_up_to(file.get(), most_bytes)) : TwinClock()).at(precise_wall_clock());
}

}  // namespace gemello
