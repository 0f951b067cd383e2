#pragma once

#include <memory>

#include "live/operations.h"
#include "live/records.h"

namespace gemello {

class Trace;
struct TraceJob;

/// The jobs of a trace as submissions that run no process, at the times at which they are due in a twin.
class TraceFeed {
public:
    /// Goes on from where `load` has got to. It reads the whole file first, so any fault in it throws `Error` here.
    explicit TraceFeed(const BackgroundLoad& load);

    /// `never` at the end.
    [[nodiscard]] Instant next_time() const;
    /// Counts the job in `load`.
    [[nodiscard]] Submission take(BackgroundLoad& load);

private:
    std::shared_ptr<Trace> trace_;
    const TraceJob* next_ = nullptr;
    Seconds shift_{0};
};

}  // namespace gemello
