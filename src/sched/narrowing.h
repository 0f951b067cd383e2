#pragma once

#include <absl/container/flat_hash_map.h>

#include <set>

#include "request/admission.h"
#include "sched/availability.h"

namespace gemello {

inline constexpr std::string_view nodes_kept_from_job =
    "Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions";

/// Narrows a waiting job's routes to the nodes and the time that are left to it by `Availability` and its deadline.
///
/// A reservation to come closes its nodes to a job that would still run when it starts. That, like a deadline, changes
/// with time alone, so each verdict says when to ask again.
class Narrowing {
public:
    struct Verdict {
        Instant review = never;
        bool recurs = false;   ///< The review is for a reservation that comes again and again.
        bool overdue = false;  ///< It can no longer end by its deadline.
    };

    /// Unless `strict`, a reservation that is not known is taken on trust, and restricts nothing.
    Narrowing(const Machine& machine, bool strict) : machine_(machine), strict_(strict) {}

    void set(Availability availability);
    /// Whether it can make any difference to a job without a deadline.
    [[nodiscard]] bool matters() const {
        return !availability_.reservations.empty() || !availability_.stopped.empty() || !availability_.closed.empty();
    }
    [[nodiscard]] std::optional<Refusal> check(const JobRequest& request, const std::vector<Route>& routes,
                                               const Associations& associations, Instant now);
    [[nodiscard]] Verdict narrow(const JobRequest& request, std::vector<Route>& routes, Instant now);

private:
    /// A shape that is confined to some nodes; null if it does not fit them.
    struct Confined {
        std::shared_ptr<const Shape> original;
        NodeSet nodes;
        std::shared_ptr<const Shape> shape;
    };

    /// Moves the reservations that have ended, and recur, to their next time.
    void roll(Instant now);
    [[nodiscard]] const ReservedNodes* reservation_of(const JobRequest& request, Instant now) const;
    void narrow_nodes(const ReservedNodes* own, Route& route, Instant now, Verdict& verdict);
    std::shared_ptr<const Shape> confine(const std::shared_ptr<const Shape>& shape, const NodeSet& nodes);

    const Machine& machine_;
    bool strict_;
    Availability availability_;
    absl::flat_hash_map<const Shape*, Confined> confined_;
    std::set<std::string> reasons_;  ///< What `Route::barred` points into.
};

}  // namespace gemello
