#include "trace/file_trace.h"

#include <algorithm>

#include "base/text.h"

namespace gemello {

std::string shown(std::string_view value) {
    constexpr std::size_t longest = 60;
    return "'" + legible(value.substr(0, longest)) + (value.size() > longest ? "...'" : "'");
}

const TraceJob* FileTrace::next() {
    const TraceJob* job = next_in_file();
    const Instant before = latest_;
    // Only the sort finds the jobs that two joined dumps both have.
    if (job != nullptr && job->submit <= std::exchange(latest_, job->submit) && (job->submit < before || joined()))
        throw TraceOutOfOrder{};
    return job;
}

const TraceJob* FileTrace::next_in_file() {
    if (read(job_)) {
        job_.line = lines_.line();
        return &job_;
    }
    if (job_.line == 0 && skipped_.empty()) throw Error(lines_.file(), 0, "the trace has no jobs");
    return nullptr;
}

void FileTrace::skip(std::string_view id, const char* reason, std::int64_t jobs) {
    skipped_[reason_ = reason] += jobs;
    if (reading_.on_skip) reading_.on_skip(id, reason, lines_.line());
}

}  // namespace gemello
