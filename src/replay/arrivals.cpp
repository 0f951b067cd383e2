#include "replay/arrivals.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace gemello {

Instant recorded_end(const TraceJob& job) {
    if (!job.ran()) return job.particulars->left;
    return job.started != never ? job.started + job.run : never;
}

Arrivals::Arrivals(Trace& trace, const std::string& since) : trace_(trace), front_(trace.next()) {
    if (equal_ignoring_case(since, "none")) return;
    if (since.empty()) {
        if (trace.format() != TraceFormat::sacct) return;
        read_to_the_first_end();
        window_ = find_window();
        return;
    }
    window_ = DateReader().read(since);
    if (!window_) throw Error(fmt::format("--since {:.60} is neither a date such as 2025-01-31T08:00 nor none", since));
    if (*window_ <= next()) {
        window_.reset();
    } else if (front_->ran() && front_->started == never) {
        throw Error("--since needs to know which jobs ran then, but the trace has no start times; export Start too");
    }
}

void Arrivals::read_to_the_first_end() {
    for (; front_ != nullptr; front_ = trace_.next()) {
        head_.push_back(*front_);
        if (front_->submit > first_end_ || (front_->ran() && front_->started == never)) break;
        first_end_ = std::min(first_end_, recorded_end(*front_));
    }
    front_ = head_.empty() ? nullptr : &head_.front();
}

// `sacct -S` leaves out the jobs that ended before the window, so the window began by the first end. The sign of such a
// cut is a job that had to wait, and then ran for an hour in which jobs came but none ended.
std::optional<Instant> Arrivals::find_window() const {
    Instant last_submit = Instant::min();
    for (const TraceJob& job : head_) {
        if (job.submit <= first_end_) last_submit = job.submit;
    }
    const auto is_sign = [&](const TraceJob& job) {
        return job.started - job.submit > std::chrono::minutes(1) && job.started + std::chrono::hours(1) <= last_submit;
    };
    return std::ranges::any_of(head_, is_sign) ? std::optional(last_submit) : std::nullopt;
}

}  // namespace gemello
