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
    double usage = 0;  ///< Billed seconds, as they have decayed by now.
    double factor = 0;
    std::string partition;   ///< Of a membership that is for one partition.
    double norm_shares = 0;  ///< These three are as `sshare` has them under the machine's algorithm.
    double effective_usage = 0;
    double level = 0;  ///< LevelFS, which may be infinite.

    GEMELLO_FIELDS(account, user, parent, shares, usage, factor, partition, norm_shares, effective_usage, level)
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
    double association = 0;
    std::vector<double> tres;  ///< One for each of `Priority::weight_tres`, likewise.

    GEMELLO_FIELDS(job, partition, priority, age, fair_share, job_size, partition_rank, qos, association, tres)
};

}  // namespace gemello
