#pragma once

#include <fmt/core.h>

#include <vector>

#include "text_file.h"
#include "trace/trace.h"

namespace gemello {

using Skips = std::map<std::string, std::int64_t>;

/// All that a trace gives.
struct Reading {
    std::vector<TraceJob> jobs;
    Skips skipped;
    std::optional<NodeCount> processors;

    explicit Reading(Trace& trace) : processors(trace.processors()) {
        while (const TraceJob* job = trace.next()) jobs.push_back(*job);
        skipped = trace.skipped();
    }

    [[nodiscard]] std::string ids() const {
        std::string text;
        for (const TraceJob& job : jobs) text += (text.empty() ? "" : " ") + job.id;
        return text;
    }
};

inline Reading read_text(std::string_view text, TraceOrder order = TraceOrder::streamed, const TraceReading& how = {}) {
    return Reading(*open_trace(TextFile(text).path(), order, how));
}

inline std::string error_in(std::string_view text) {
    return TextFile(text).error_of([](const auto& path) { return Reading(*open_trace(path, TraceOrder::sorted)); });
}

inline std::int64_t submit_s(const TraceJob& job) {
    return job.submit.time_since_epoch().count();
}

/// But for their lines.
inline bool same_job(const TraceJob& a, const TraceJob& b) {
    const auto fields = [](const TraceJob& job) {
        const JobRequest& r = job.request;
        return std::tie(job.id, job.submit, job.run, job.outcome, r.user, r.account, r.partition, r.qos, r.name,
                        r.geometry, r.time_limit);
    };
    return fields(a) == fields(b);
}

}  // namespace gemello
