#pragma once

#include <cstdint>
#include <string>

#include "base/fields.h"
#include "request/job_request.h"

namespace gemello {

/// An association's place in the fair-share tree: a line of `sshare`.
struct ShareRow {
    std::string account;
    std::string user;  ///< Empty for the account itself.

    GEMELLO_FIELDS(account, user)
};

/// What a job's priority in one partition is made of: a line of `sprio`. The controller fills in the first three.
struct PriorityFactors {
    JobId job{};
    std::string partition;
    std::int64_t priority = 0;

    GEMELLO_FIELDS(job, partition, priority)
};

}  // namespace gemello
