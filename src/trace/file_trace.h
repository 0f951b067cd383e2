#pragma once

#include <string_view>
#include <utility>

#include "base/line_reader.h"
#include "trace/pseudonyms.h"
#include "trace/trace.h"

namespace gemello {

/// Stands for a user that the trace does not name.
inline constexpr std::string_view unknown_user = "unknown";

/// A value of a file as a message shows it: in quotes, on one line, and cut if it is long.
[[nodiscard]] std::string shown(std::string_view value);

/// A trace that is read as its jobs are asked for. Each format adds `read`.
class FileTrace : public Trace {
public:
    FileTrace(LineReader lines, TraceReading reading) : lines_(std::move(lines)), reading_(std::move(reading)) {
        job_.request.recorded = true;
    }

    [[nodiscard]] const TraceJob* next() final;
    /// Like `next`, but it takes the jobs in any order.
    [[nodiscard]] const TraceJob* next_in_file();
    [[nodiscard]] const std::map<std::string, std::int64_t>& skipped() const final { return skipped_; }
    [[nodiscard]] double progress() const final { return lines_.progress(); }
    /// Whether several dumps were joined to make it, as far as it has been read.
    [[nodiscard]] virtual bool joined() const { return false; }

    using RowSink = std::function<void(std::string_view)>;
    /// From now on, `sink` gets the row of each job, skipped or not, with pseudonyms and below any header that it
    /// needs.
    virtual void copy_rows(Pseudonyms& names, RowSink sink) = 0;

protected:
    /// Turns the last job into the next one. False at the end.
    virtual bool read(TraceJob& job) = 0;

    [[nodiscard]] LineReader& lines() { return lines_; }
    [[nodiscard]] const TraceReading& reading() const { return reading_; }
    void skip(std::string_view id, const char* reason, std::int64_t jobs = 1);

private:
    LineReader lines_;
    TraceReading reading_;
    TraceJob job_;
    Instant latest_ = Instant::min();
    std::map<std::string, std::int64_t> skipped_;
    std::string reason_;  ///< Spares an allocation for each skipped job.
};

/// Tells the format from the first lines, and passes over any title. Throws `Error` if it is neither.
[[nodiscard]] std::unique_ptr<FileTrace> read_trace(LineReader lines, const TraceReading& reading = {});

}  // namespace gemello
