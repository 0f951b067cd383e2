#pragma once

#include <gtest/gtest.h>

#include <map>

#include "sched/workload.h"
#include "support/small_machine.h"

namespace gemello::testing {

using namespace std::chrono_literals;
using Kind = Dependency::Kind;
using Ids = std::vector<JobId>;

class ControllerTest : public ::testing::Test {
protected:
    Controller& controller() {
        if (!controller_) controller_.emplace(machine, settings, at(0));
        return *controller_;
    }

    JobId submit(JobRequest request = {}) {
        if (request.user.empty()) request.user = "u";
        if (!request.time_limit) request.time_limit = 100s;
        return std::get<Submitted>(controller().submit(request)).first;
    }

    /// Takes so many whole nodes of `far`, which has six.
    JobId submit_wide(NodeCount nodes, Seconds limit = 100s, const char* user = "", const char* qos = "") {
        return submit({.user = user,
                       .partition = "far",
                       .qos = qos,
                       .geometry = {.min_nodes = nodes, .max_nodes = nodes, .exclusive = true},
                       .time_limit = limit});
    }

    Ids start() {
        Ids ids;
        for (const gemello::Run* run : controller().schedule()) ids.push_back((runs[run->id] = *run).id);
        return ids;
    }

    Ids start_at(std::int64_t second) {
        controller().advance(at(second));
        return start();
    }

    std::string nodes_of(JobId id) { return machine.nodes.hostlist(runs.at(id).allocation.nodes()); }
    void finish(JobId id, JobState outcome = JobState::completed) { controller().finish(id, outcome); }
    std::string reason(JobId id) { return controller().pending_reason(id); }

    Machine machine = small_machine();
    ControllerSettings settings;
    std::map<JobId, gemello::Run> runs;

private:
    std::optional<Controller> controller_;
};

inline JobId after(JobId id, int count = 1) {
    return static_cast<JobId>(index(id) + count);
}

}  // namespace gemello::testing
