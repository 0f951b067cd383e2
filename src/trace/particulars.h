#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"
#include "machine/clock_wish.h"

namespace gemello {

/// What a trace says of a job beyond its size and times. Most jobs have none of it.
struct Particulars {
    enum class Fate : std::uint8_t { ran, cancelled_before_start, still_pending, never_started };

    Fate fate = Fate::ran;
    /// Later than its submission, if it was kept out of the queue at first; `never` if it never got in.
    Instant eligible = Instant::min();
    Instant left = never;        ///< When a job that never started left the queue.
    std::int32_t jobs = 1;       ///< A row such as `12_[3-9]` stands for several.
    bool component = false;      ///< Of a heterogeneous job. They follow one another.
    bool may_run_again = false;  ///< A later row with its id would be its next run.
    bool kept_back = false;      ///< By `--begin` or `--hold`, so `eligible` counts whatever else it waits for.
    bool exclusive = false;
    std::optional<bool> requeue;
    std::int32_t nice = 0;
    std::int32_t throttle = 0;  ///< Of its array.
    std::int32_t switches = 0;
    std::optional<Seconds> switch_wait;
    std::string dependency;  ///< As `--dependency` takes it, with the trace's ids.
    std::string reservation;
    std::string licenses;  ///< As `--licenses` takes them.
    ClockWish clocks;      ///< Its recorded time is that at these.

    bool operator==(const Particulars&) const = default;
};

/// As `jobs_skipped` has it.
[[nodiscard]] const char* fate_name(Particulars::Fate fate);

/// `12` for `12_3`, `12_[3-9]` and `12+1`.
[[nodiscard]] inline std::string_view base_id(std::string_view id) {
    return id.substr(0, id.find_first_of("_+"));
}

/// Takes what bears on scheduling from sacct's SubmitLine, and passes over what it cannot read.
void read_submit_line(std::string_view line, Particulars& particulars);

/// A SubmitLine with just that.
[[nodiscard]] std::string write_submit_line(const Particulars& particulars);

/// Takes the conditions of a Dependency column, which may be spelt as squeue prints them.
void read_dependency(std::string_view text, Particulars& particulars);

}  // namespace gemello
