#pragma once

#include <functional>
#include <optional>

#include "predict/activity.h"

namespace gemello {

/// An application, as a scaling table asks about it.
struct Scalable {
    std::string name;
    /// Nothing if it does not fit the team.
    std::function<std::optional<TeamRun>(const Team&)> run;
    std::string needs;  ///< Why it may not fit, to follow its name.
    bool weak = false;  ///< The problem grows with the nodes.
    std::vector<NodeCount> known_sizes;
    NodeCount fewest = 1;  ///< These two bound the sizes that are tried unasked.
    NodeCount most = std::numeric_limits<NodeCount>::max();
};

/// The table for `--nodes`, which may be a list, or else for powers of two. Its value is the time at the size to ask
/// for.
[[nodiscard]] Prediction scale(const Machine& machine, const PredictionQuery& query, const Scalable& application);

}  // namespace gemello
