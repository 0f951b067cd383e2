#pragma once

#include <algorithm>
#include <map>
#include <ostream>
#include <vector>

#include "sched/controller.h"

namespace gemello::testing {

inline Instant at(std::int64_t second) {
    return Instant(Seconds(second));
}

struct WorkloadJob {
    JobRequest request;
    Instant submit;
    Seconds run{};
    Instant cancel = never;  ///< If it still waits then.
};

/// In the order of submission.
using Workload = std::vector<WorkloadJob>;

/// When a job started, and each of its nodes with what it got there.
struct Start {
    Instant when;
    std::vector<Share> nodes;

    Start(Instant start, const std::vector<Share>& shares) : when(start) {
        for (Share share : shares) {
            for (NodeIndex node = share.nodes.first, end = share.nodes.end; node < end; ++node) {
                share.nodes = {node, node + 1};
                nodes.push_back(share);
            }
        }
    }

    bool operator==(const Start&) const = default;

    friend std::ostream& operator<<(std::ostream& out, const Start& start) {
        out << "at " << start.when.time_since_epoch().count() << " on";
        for (const Share& share : start.nodes) out << ' ' << share.nodes.first << 'x' << share.cpus;
        return out;
    }
};

/// By the job's position in its workload.
using Schedule = std::map<std::size_t, Start>;

/// Drives the controller from event to event. Jobs of one instant end in the order of the workload.
inline Schedule run_controller(const Machine& machine, const ControllerSettings& settings, const Workload& jobs) {
    Controller controller(machine, settings, at(0));
    Schedule schedule;
    std::map<std::size_t, JobId> ids;
    std::map<std::pair<Instant, std::size_t>, bool> exits;  // True for a cancellation.
    for (std::size_t next = 0;;) {
        const Instant now = std::min({next < jobs.size() ? jobs[next].submit : never,
                                      exits.empty() ? never : exits.begin()->first.first, controller.next_wake()});
        if (now == never) return schedule;
        controller.advance(now);
        for (; !exits.empty() && exits.begin()->first.first == now; exits.erase(exits.begin())) {
            controller.finish(ids.at(exits.begin()->first.second),
                              exits.begin()->second ? JobState::cancelled : JobState::completed);
        }
        for (; next < jobs.size() && jobs[next].submit == now; ++next) {
            const auto answer = controller.submit(jobs[next].request, static_cast<std::uint32_t>(next));
            if (!std::holds_alternative<Submitted>(answer)) continue;
            ids[next] = std::get<Submitted>(answer).first;
            if (jobs[next].cancel != never) exits[{jobs[next].cancel, next}] = true;
        }
        for (const Run* run : controller.schedule()) {
            schedule.emplace(run->tag, Start(now, run->allocation.shares));
            exits.erase({jobs[run->tag].cancel, run->tag});
            exits[{now + std::min(jobs[run->tag].run, run->time_limit), run->tag}] = false;
        }
    }
}

}  // namespace gemello::testing
