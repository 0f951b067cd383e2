#include "live/records.h"

#include <sys/wait.h>

#include <algorithm>

#include "base/hostlist.h"

namespace gemello {

std::int64_t amount(const TresCounts& counts, const std::string& name) {
    const auto found = counts.find(name);
    return found == counts.end() ? 0 : found->second;
}

int wait_status(const JobRecord& job) {
    return WIFSIGNALED(job.status) ? 1 : WEXITSTATUS(job.status);
}

std::vector<NodePart> node_parts(const JobRecord& job) {
    std::vector<NodePart> parts;
    for (const Holding& holding : job.holdings) {
        for (std::string& name : expand_hostlist(holding.nodes)) {
            parts.push_back({std::move(name), holding.tasks, holding.cpus, holding.memory_mib, holding.gpu_devices,
                             holding.cpu_ids});
        }
    }
    return parts;
}

const Submission& Listing::submission_of(const JobRecord& job) const {
    if (job.revised) return *job.revised;
    return *std::ranges::lower_bound(submissions, job.submission, {}, &Submission::id);
}

Seconds JobRecord::time_suspended(Instant now) const {
    return suspended_for + (state == JobState::suspended ? now - suspend_time.value_or(now) : Seconds(0));
}

Seconds JobRecord::time_run(Instant now) const {
    return start ? std::max(end.value_or(now) - *start - time_suspended(now), Seconds(0)) : Seconds(0);
}

double step_joules(const Step& step, const JobRecord& job) {
    const auto nodes = static_cast<double>(std::max<std::int64_t>(amount(job.tres, "node"), 1));
    return std::max(0.0, step.job_joules_at_end.value_or(job.joules) - step.job_joules_at_start) *
           static_cast<double>(step.nodes.size()) / nodes;
}

}  // namespace gemello
