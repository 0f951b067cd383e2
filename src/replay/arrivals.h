#pragma once

#include <deque>
#include <optional>
#include <string>

#include "trace/trace.h"

namespace gemello {

/// A trace's jobs in order, and the start of the window that it was cut to.
class Arrivals {
public:
    /// `since` is a date, `none`, or empty to go by the trace. It throws `Error` if it is none of them.
    Arrivals(Trace& trace, const std::string& since);

    /// Null at the end.
    [[nodiscard]] const TraceJob* front() const { return front_; }
    [[nodiscard]] Instant next() const { return front_ != nullptr ? front_->submit : never; }
    void pop() {
        if (!head_.empty()) head_.pop_front();
        front_ = head_.empty() ? trace_.next() : &head_.front();
    }

    /// Before it, the trace lacks jobs, and a replay follows the record.
    [[nodiscard]] std::optional<Instant> window() const { return window_; }
    [[nodiscard]] const Trace& trace() const { return trace_; }

private:
    void read_to_the_first_end();
    [[nodiscard]] std::optional<Instant> find_window() const;

    Trace& trace_;
    const TraceJob* front_;
    std::deque<TraceJob> head_;  ///< Those that were read ahead.
    Instant first_end_ = never;
    std::optional<Instant> window_;
};

/// When the job ended or left the queue; `never` if the trace does not say.
[[nodiscard]] Instant recorded_end(const TraceJob& job);

}  // namespace gemello
