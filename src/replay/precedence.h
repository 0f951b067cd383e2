#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <string>
#include <vector>

#include "replay/replayed_job.h"
#include "trace/particulars.h"

namespace gemello {

/// Keeps a trace's jobs behind those that they depend on, and within their arrays' throttles. It goes by the trace's
/// ids, and knows only the jobs in flight.
class Precedence {
public:
    struct Release {
        JobTag job = 0;
        Instant eligible;
        bool doomed = false;  ///< A job that had to end as recorded has not.
    };

    void add(JobTag job, std::string_view id, bool started);
    /// Makes a job wait. If it waits for nothing in flight, only its recorded eligible time tells when it could start,
    /// and it is released with that.
    void hold(JobTag job, const Particulars& particulars, Instant now);
    void started(JobTag job, Instant now);
    void ended(JobTag job, bool as_recorded, Instant now);

    /// The jobs that wait no more, until the caller takes them away.
    [[nodiscard]] std::deque<Release>& released() { return released_; }
    /// Slurm's word for why a job is held.
    [[nodiscard]] const char* reason(JobTag job) const {
        return members_[job].open > 0 ? "Dependency" : "JobArrayTaskLimit";
    }

private:
    /// Names a job even when another has taken over its tag.
    struct Ticket {
        JobTag job = 0;
        std::uint64_t serial = 0;
    };

    struct Waiter {
        Ticket ticket;
        Dependency dependency;
    };

    /// One job, or all of an array or a heterogeneous job.
    struct Group {
        std::int32_t unstarted = 0;
        std::int32_t unended = 0;
        bool as_recorded = true;
        std::vector<Waiter> on_start;
        std::vector<Waiter> on_end;
        std::int32_t places_taken = 0;
        std::vector<Ticket> throttled;
        std::size_t throttled_served = 0;
    };

    struct Member {
        std::uint64_t serial = 0;         ///< 0 for no job.
        std::vector<std::string> groups;  ///< Its own id, and then its base if that is another.
        bool started = false;
        bool has_place = false;
        bool any = false;       ///< One condition is enough.
        std::int32_t open = 0;  ///< Its conditions that are not settled.
        std::int32_t throttle = 0;
        Instant eligible;
    };

    [[nodiscard]] bool is_current(Ticket ticket) const { return members_[ticket.job].serial == ticket.serial; }
    void settle(const Waiter& waiter, bool met, Instant now);
    void pass_throttle(JobTag job);

    absl::flat_hash_map<std::string, Group> groups_;
    std::vector<Member> members_;
    std::deque<Release> released_;
    std::uint64_t serials_ = 0;
};

}  // namespace gemello
