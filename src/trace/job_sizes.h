#pragma once

#include <optional>
#include <vector>

#include "request/admission.h"
#include "trace/job_mix.h"

namespace gemello {

/// Finds the sizes of job that a machine takes, by asking its admission.
class SizeSurvey {
public:
    explicit SizeSurvey(const Machine& machine) : admission_(machine, false) {}

    /// From a core up to a fair part of the `nodes` that `partition` has of one `type`. `request` says who asks where.
    [[nodiscard]] std::vector<JobSize> sizes(const JobRequest& request, const Partition& partition, const Qos& qos,
                                             const Allocatable& type, NodeCount nodes);

    /// Where a job of this size would run, if it is admitted and could start.
    [[nodiscard]] std::optional<Route> route(JobRequest request, const JobSize& size);

private:
    std::optional<JobSize> fit(const JobRequest& request, const Partition& partition, const Allocatable& type,
                               NodeCount nodes, std::int64_t cores);

    Admission admission_;
    std::vector<Route> routes_;
};

}  // namespace gemello
