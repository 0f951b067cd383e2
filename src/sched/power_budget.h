#pragma once

#include <absl/container/btree_map.h>

#include <optional>
#include <vector>

#include "power/caps.h"

namespace gemello {

/// Slurm's word for a job that the cap holds back.
inline constexpr std::string_view power_not_available = "PowerNotAvail";

/// Lets jobs start only while they could all keep every cap until their limits, at the lowest clocks that the machine
/// allows. All amounts are above the idle machine's.
///
/// The first job of a pass that must wait has a claim, as in EASY: no later job may put off its power.
class PowerBudget {
public:
    enum class Answer : std::uint8_t {
        granted,
        claimed,       ///< It must wait, and is the first that must.
        refused,       ///< It must wait behind that one.
        out_of_reach,  ///< Not even the idle machine could run it now.
    };

    PowerBudget(const Machine& machine, Instant start);

    /// Whether any cap can keep a job waiting. Nothing else need be called if not.
    [[nodiscard]] bool binds() const { return binds_; }
    /// Returns whether the caps have changed.
    bool advance(Instant now) { return now >= next_change_ && look_ahead(now); }
    [[nodiscard]] Instant next_change() const { return next_change_; }

    [[nodiscard]] Milliwatts need(const Allocation& allocation, ClockWish wish) const;
    [[nodiscard]] Milliwatts least_need(const Shape& shape, ClockWish wish) const;
    [[nodiscard]] bool could_ever_give(Milliwatts need) const { return need <= most_room_; }

    void begin_pass() { claim_.reset(); }
    [[nodiscard]] Answer ask(Milliwatts need, Instant end, bool may_claim);
    /// Whatever any claim.
    [[nodiscard]] bool has_room(Milliwatts need, Instant end) const;
    /// A negative `need` gives it back.
    void book(Milliwatts need, Instant end);

private:
    /// A cap from some instant on, and what the jobs that run now may still draw then.
    struct Stretch {
        Instant start;
        Milliwatts room = 0;
        Milliwatts booked = 0;
    };

    struct Claim {
        Milliwatts need = 0;
        Instant end;
        Instant met;           ///< When the limits of the running jobs free enough under the present cap.
        Milliwatts spare = 0;  ///< Beside it, then.
    };

    bool look_ahead(Instant now);
    [[nodiscard]] Claim claim_for(Milliwatts need, Instant end) const;

    const PowerSettings& settings_;
    DrawModel model_;
    Instant origin_;
    ClockStep lowest_;
    Milliwatts most_room_ = no_cap;
    bool binds_ = false;
    Instant next_change_ = never;
    std::vector<Stretch> stretches_;  ///< The first is the present.
    absl::btree_map<Instant, Milliwatts> ends_;
    std::optional<Claim> claim_;
};

}  // namespace gemello
