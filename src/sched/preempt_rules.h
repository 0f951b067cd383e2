#pragma once

#include "request/terms.h"

namespace gemello {

/// What becomes of a job with these terms if it is preempted.
struct Preemptee {
    PreemptMode mode = PreemptMode::off;
    Seconds grace_time{};
    Seconds exempt_time{};
    std::int64_t rank = 0;  ///< The lowest go first.
};

[[nodiscard]] Preemptee as_preemptee(const Terms& terms);

/// Whether there are any terms whose jobs those with these may preempt.
[[nodiscard]] bool preempts_any(const Terms& terms);
/// Whether jobs with the first terms may preempt those with the second.
[[nodiscard]] bool preempts(const Terms& one, const Terms& other);

}  // namespace gemello
