#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "machine/node_set.h"
#include "request/job_request.h"
#include "trace/dates.h"
#include "trace/particulars.h"

namespace gemello {

enum class TraceFormat : std::uint8_t { swf, sacct };

/// A job of a trace.
struct TraceJob {
    std::string id;
    JobRequest request;  ///< Always with a user. It has no time limit only where the partition's is meant.
    Instant submit;      ///< SWF's own seconds, counted from the epoch; or sacct's date, read as UTC.
    Seconds run{};       ///< May pass the limit.
    JobState outcome = JobState::completed;
    std::int64_t line = 0;
    Instant started = never;  ///< As recorded, if it is.
    std::string node_list;    ///< Likewise.
    std::shared_ptr<const Particulars> particulars;

    [[nodiscard]] bool ran() const { return !particulars || particulars->fate == Particulars::Fate::ran; }
};

/// Jobs in the order of their submission, and then of the file. A fault in the file throws `Error`.
class Trace {
public:
    virtual ~Trace() = default;

    [[nodiscard]] virtual TraceFormat format() const = 0;
    /// The size of the machine, if the header gives it.
    [[nodiscard]] virtual std::optional<NodeCount> processors() const = 0;
    /// The next job, which lasts until the next call; null at the end.
    [[nodiscard]] virtual const TraceJob* next() = 0;
    /// How many jobs were passed over so far, by reason. Steps are not jobs.
    [[nodiscard]] virtual const std::map<std::string, std::int64_t>& skipped() const = 0;
    /// The share of the jobs already handed out, roughly, from 0 to 1.
    [[nodiscard]] virtual double progress() const = 0;
};

/// Thrown by `Trace::next` of a streamed trace, at a job submitted before the one that it last returned.
struct TraceOutOfOrder {};

enum class TraceOrder : std::uint8_t {
    streamed,  ///< Take the file's order, and read it once.
    sorted,    ///< Sort it first, in bounded memory.
};

struct TraceReading {
    bool unstarted = false;  ///< Hand out the jobs that never started too, rather than skip them.
    DateStyle dates;
    /// Told of each job that is skipped.
    std::function<void(std::string_view id, std::string_view reason, std::int64_t line)> on_skip;
};

/// Opens an SWF or sacct file, compressed or not. A file that cannot be read twice, such as a pipe, is always sorted.
[[nodiscard]] std::unique_ptr<Trace> open_trace(const std::filesystem::path& path, TraceOrder order,
                                                const TraceReading& reading = {});

}  // namespace gemello
