#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "machine/machine.h"

namespace gemello {

/// Whose job it is, and where it runs or would.
struct JobOwner {
    std::string user;
    std::string account;
    PartitionId partition{};
    QosId qos{};
};

/// The limit behind one of Slurm's reasons, such as `QOSMaxNodePerUserLimit`.
struct LimitInTheWay {
    std::string text;  ///< Empty if the reason names no limit that the job is under.
    // The jobs that count towards it have all that is set of these.
    std::optional<QosId> qos;
    std::string user;
    std::string account;  ///< Or one below it.
    bool spans_jobs = false;

    [[nodiscard]] bool counts(const Machine& machine, const JobOwner& other) const;
};

[[nodiscard]] LimitInTheWay find_limit(const Machine& machine, std::string_view reason, const JobOwner& job);

}  // namespace gemello
