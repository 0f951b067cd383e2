#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "slurm/account_directory.h"

namespace gemello {

/// Resources times seconds, by the resources' names.
using TresSeconds = TresCounts;

/// How the machine was used over some time.
struct PeriodUsage {
    /// Counts the part of that time in which the twin has existed.
    PeriodUsage(const AccountDirectory& directory, const Listing& history, Instant from, Instant to);

    TresCounts size;  ///< What the machine has.
    TresSeconds reported;
    TresSeconds allocated;
    TresSeconds down;     ///< Of the nodes that are down or drained now.
    TresSeconds planned;  ///< What was idle, as far as eligible jobs waited for it.
    TresSeconds idle;
    /// An account has the sum of all below it.
    std::map<AssociationKey, TresSeconds> by_association;
};

}  // namespace gemello
