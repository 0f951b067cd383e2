#pragma once

#include <cstdint>
#include <string>

#include "base/fields.h"
#include "request/job_request.h"

namespace gemello {

/// An association's place in the fair-share tree: a line of `sshare`.
struct ShareRow {
    std::string account;
    std::string user;         ///< Empty for the account itself.
    std::int32_t parent = 0;  ///< The position of its row. The root, which is the first, is its own parent.
    std::int64_t shares = 1;
    double usage = 0;         ///< Billed seconds, as they have decayed by now.
    double ranked_usage = 0;  ///< What `factor` comes from: usage when the priority period began, to some scale.
    double factor = 0;

    GEMELLO_FIELDS(account, user, parent, shares, usage, ranked_usage, factor)
};

/// What a job's priority in one partition is made of: a line of `sprio`. The controller fills in the first three.
struct PriorityFactors {
    JobId job{};
    std::string partition;
    std::int64_t priority = 0;
    double age = 0;  ///< These five are from 0 to 1, before their weights.
    double fair_share = 0;
    double job_size = 0;
    double partition_rank = 0;
    double qos = 0;

    GEMELLO_FIELDS(job, partition, priority, age, fair_share, job_size, partition_rank, qos)
};

}  // namespace gemello
