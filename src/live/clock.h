#pragma once

#include <chrono>
#include <cstdint>

#include "base/fields.h"
#include "base/time.h"

namespace gemello {

class StateFolder;

using WallTime = std::chrono::sys_time<std::chrono::microseconds>;

[[nodiscard]] WallTime precise_wall_clock();
[[nodiscard]] Instant wall_clock();

/// A twin's time: the wall's, after jumps and at a speed. It is a line through one pair of readings.
struct TwinClock {
    std::int64_t wall_us = 0;
    std::int64_t twin_us = 0;
    double speed = 1;

    [[nodiscard]] Instant at(WallTime wall) const;
    /// When it will read `time`; a year ahead of `now` at most.
    [[nodiscard]] WallTime reaches(Instant time, WallTime now) const;
    /// It never goes back.
    void jump_to(Instant time, WallTime now);
    void set_speed(double factor, WallTime now);
    /// Lets the twin's other processes read it without asking the daemon.
    void publish(const StateFolder& folder) const;
    GEMELLO_FIELDS(wall_us, twin_us, speed)
};

/// Names the twin whose time `twin_time` tells, if that is not the enclosing one.
void use_clock_of(const StateFolder& folder);

/// The time that users see. Each call reads a file.
[[nodiscard]] Instant twin_time();

}  // namespace gemello
