#pragma once

#include <functional>

#include "advise/obstacle.h"

namespace gemello {

/// An option whose value has a count, a size or a time, which can be turned up or down.
class Dial {
public:
    /// Nothing if it has none. Of `--gres`, it is that of the item `gres`.
    [[nodiscard]] static std::optional<Dial> of(const GivenOption& option, std::string_view gres = "gpu");

    [[nodiscard]] std::int64_t amount() const { return amount_; }
    [[nodiscard]] GivenOption at(std::int64_t amount) const;
    /// Without its item. Nothing is left of most options.
    [[nodiscard]] std::optional<GivenOption> off() const;

private:
    enum class Unit : std::uint8_t { count, mebibytes, bytes, minutes };

    GivenOption option_;
    Unit unit_ = Unit::count;
    std::int64_t amount_ = 1;
    std::string before_;  ///< The item up to its amount, such as `gpu:a100:`.
    std::vector<std::string> other_items_;
};

/// `given`, with `option` in place of any of its name.
[[nodiscard]] std::vector<GivenOption> with_option(std::vector<GivenOption> given, GivenOption option);
[[nodiscard]] std::vector<GivenOption> without_option(std::vector<GivenOption> given, std::string_view name);

/// A change to one option, and the job as it then is.
struct Remedy {
    GivenOption from;
    std::optional<GivenOption> to;  ///< Nothing leaves it out.
    Trial trial;
    std::string gres;  ///< The item that is left out, if others stay.

    /// `use --nodes=64`, `leave out --exclusive`.
    [[nodiscard]] std::string advice() const;
};

using TrialTest = std::function<bool(const Trial&)>;

/// The highest setting below the option's own at which the job passes the test.
[[nodiscard]] std::optional<Remedy> turn_down(Examiner& examiner, const Trial& trial, const GivenOption& option,
                                              std::string_view gres, const TrialTest& passes);

/// For each option that is to blame, the least change that gets the job started. If there is none, those that get it
/// past this obstacle.
[[nodiscard]] std::vector<Remedy> remedies_for(Examiner& examiner, const Trial& trial, const Obstacle& obstacle);

}  // namespace gemello
