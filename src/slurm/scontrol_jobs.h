#pragma once

#include <functional>
#include <string>
#include <vector>

#include "live/client.h"

namespace gemello {

/// The jobs that `scontrol` is to change: by a list such as `7,8_[1-3],9+1`, or else by name and perhaps user.
struct JobChoice {
    std::string ids;
    std::string name;
    std::string user;
};

/// Why a job, or some tasks of an array, could not be changed.
struct JobFailure {
    std::string job;
    std::string cause;
    bool of_tasks = false;

    [[nodiscard]] std::string line() const { return of_tasks ? job + ": " + cause : cause + " for job " + job; }
};

/// Sends the daemon a request for each item of the choice.
[[nodiscard]] std::vector<JobFailure> serve_jobs(Client& client, const JobChoice& choice,
                                                 const std::function<Request(std::vector<JobId>)>& request);

}  // namespace gemello
