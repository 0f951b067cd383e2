#include "trace/file_trace.h"

#include <algorithm>

namespace gemello {

std::string shown(std::string_view value) {
    constexpr std::size_t longest = 60;
    std::string text(value.substr(0, longest));
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
    return "'" + text + (value.size() > longest ? "...'" : "'");
}

const TraceJob* FileTrace::next() {
    const TraceJob* job = next_in_file();
    if (job != nullptr && job->submit < std::exchange(latest_, job->submit)) throw TraceOutOfOrder{};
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

void FileTrace::skip(const char* reason) {
    ++skipped_[reason_ = reason];
}

}  // namespace gemello
