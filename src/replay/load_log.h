#pragma once

#include <vector>

#include "base/span_log.h"
#include "machine/resources.h"

namespace gemello {

/// How busy the machine was over some time. Each figure is summed over its seconds.
struct LoadSpan {
    Seconds length{0};
    double cpus = 0;
    double gpus = 0;
    double running = 0;
    double pending = 0;

    void add(const LoadSpan& other) {
        length += other.length;
        cpus += other.cpus;
        gpus += other.gpus;
        running += other.running;
        pending += other.pending;
    }
};

/// What the jobs hold, and how many run and wait, over time.
class LoadLog {
public:
    explicit LoadLog(Instant start) : log_(start) {}

    /// With -1, a run gives back what it held.
    void hold(const Resources& held, std::int64_t sign) {
        cpus_ += sign * held[Tres::cpu];
        gpus_ += sign * held[Tres::gpu];
    }

    /// So many jobs have run and waited since the last call.
    void pass_to(Instant until, std::int64_t running, std::int64_t pending) {
        log_.extend(until, [&](Seconds length) {
            const auto over = [&](std::int64_t level) { return double(level) * double(length.count()); };
            return LoadSpan{length, over(cpus_), over(gpus_), over(running), over(pending)};
        });
    }

    /// Those that begin before `end`.
    [[nodiscard]] std::vector<LoadSpan> spans_before(Instant end) const {
        std::vector<LoadSpan> spans;
        for (Instant at = log_.start(); at < end && spans.size() < log_.spans().size(); at += spans.back().length)
            spans.push_back(log_.spans()[spans.size()]);
        return spans;
    }

private:
    SpanLog<LoadSpan> log_;
    std::int64_t cpus_ = 0;
    std::int64_t gpus_ = 0;
};

}  // namespace gemello
