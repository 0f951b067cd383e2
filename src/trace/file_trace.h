#pragma once

#include <string_view>
#include <utility>

#include "base/line_reader.h"
#include "trace/trace.h"

namespace gemello {

/// Stands for a user that the trace does not name.
inline constexpr std::string_view unknown_user = "unknown";

/// A value of a file as a message shows it: in quotes, on one line, and cut if it is long.
[[nodiscard]] std::string shown(std::string_view value);

/// A trace that is read as its jobs are asked for. Each format adds `read`.
class FileTrace : public Trace {
public:
    explicit FileTrace(LineReader lines) : lines_(std::move(lines)) { job_.request.recorded = true; }

    [[nodiscard]] const TraceJob* next() final;
    /// Like `next`, but it takes the jobs in any order.
    [[nodiscard]] const TraceJob* next_in_file();
    [[nodiscard]] const std::map<std::string, std::int64_t>& skipped() const final { return skipped_; }
    [[nodiscard]] double progress() const final { return lines_.progress(); }

protected:
    /// Turns the last job into the next one. False at the end.
    virtual bool read(TraceJob& job) = 0;

    [[nodiscard]] LineReader& lines() { return lines_; }
    void skip(const char* reason);

private:
    LineReader lines_;
    TraceJob job_;
    Instant latest_ = Instant::min();
    std::map<std::string, std::int64_t> skipped_;
    std::string reason_;  ///< Spares an allocation for each skipped job.
};

/// Tells the format from the first lines, and passes over any title. Throws `Error` if it is neither.
[[nodiscard]] std::unique_ptr<FileTrace> read_trace(LineReader lines);

}  // namespace gemello
