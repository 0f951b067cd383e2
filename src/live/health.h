#pragma once

#include <string>
#include <vector>

#include "live/session.h"

namespace gemello {

struct HealthOptions {
    std::vector<std::string> command;
    std::string nodes;
    std::string every;
    std::string timeout = "60s";
    bool json = false;
};

/// Runs the command for each node that is not down. It drains those that fail, and takes back those that it drained
/// and that now pass; a node that somebody else drained keeps its reason. Returns 1 if any failed, or throws `Error`.
int check_health(const TwinChoice& twin, const HealthOptions& options);

}  // namespace gemello
