#pragma once

#include "advise/examiner.h"
#include "advise/findings.h"

namespace gemello {

/// Why a job is refused, or can never start, in the terms of its options.
struct Obstacle {
    Fault fault = Fault::refused;
    std::string cause;  ///< The same for two jobs that meet the same limit.
    std::string message;
    std::vector<std::string_view> options;  ///< Those that may be to blame, the likeliest first.
    std::string gres = "gpu";               ///< The item of `--gres` that is.
    std::string key;                        ///< Of the limit, in the machine file.
    std::string hint;
    bool is_minimum = false;  ///< The job asks for too little.
    std::string meant;        ///< The name that an unknown one is closest to.
};

/// For a trial that does not start.
[[nodiscard]] Obstacle find_obstacle(const Examiner& examiner, const Trial& trial);

/// For a job that no nodes of its partitions can hold.
[[nodiscard]] Obstacle find_node_obstacle(const Examiner& examiner, const Trial& trial);

/// The options that set how much of a resource a job asks for.
[[nodiscard]] std::vector<std::string_view> options_for(std::size_t tres);

}  // namespace gemello
