#include "live/trace_feed.h"

#include "base/error.h"
#include "trace/trace.h"

namespace gemello {

TraceFeed::TraceFeed(const BackgroundLoad& load)
    : trace_(open_trace(load.file, TraceOrder::sorted)), next_(trace_->next()) {
    if (next_ == nullptr) throw Error(load.file, 0, "it has no job that could be replayed");
    shift_ = load.origin - next_->submit;
    for (std::int64_t skipped = 0; skipped < load.jobs_read && next_ != nullptr; ++skipped) next_ = trace_->next();
}

Instant TraceFeed::next_time() const {
    return next_ != nullptr ? next_->submit + shift_ : never;
}

Submission TraceFeed::take(BackgroundLoad& load) {
    Submission submission{.request = next_->request, .simulated_run = next_->run, .simulated_state = next_->outcome};
    submission.request.simulated = true;
    if (submission.request.name.empty()) submission.request.name = "trace-" + next_->id;
    submission.launch.directory = submission.directory = "/";
    submission.launch.output = "/dev/null";
    if (next_->outcome == JobState::running || next_->outcome == JobState::pending)
        submission.simulated_state = JobState::completed;
    if (next_->outcome == JobState::requeued) submission.simulated_state = JobState::preempted;
    ++load.jobs_read;
    next_ = trace_->next();
    return submission;
}

}  // namespace gemello
