#include "sched/narrowing.h"

#include <algorithm>

#include "sched/dispatcher.h"

namespace gemello {
namespace {

constexpr std::size_t max_confined_shapes = 20'000;
constexpr Seconds one_minute{60};

/// `is_caller` tests a name of the list.
template <class Test>
bool list_admits(const std::vector<std::string>& names, Test is_caller) {
    const bool excludes = !names.empty() && names.front().starts_with('-');
    const auto named = [&](const std::string& name) { return is_caller(excludes ? name.substr(1) : name); };
    return names.empty() || std::ranges::any_of(names, named) != excludes;
}

}  // namespace

void Narrowing::set(Availability availability) {
    availability_ = std::move(availability);
}

void Narrowing::roll(Instant now) {
    for (ReservedNodes& reserved : availability_.reservations) roll_on(reserved, now);
}

const ReservedNodes* Narrowing::reservation_of(const JobRequest& request, Instant now) const {
    const auto found = std::ranges::find(availability_.reservations, request.reservation, &ReservedNodes::name);
    return found != availability_.reservations.end() && found->end > now ? &*found : nullptr;
}

std::optional<Refusal> Narrowing::check(const JobRequest& request, const std::vector<Route>& routes,
                                        const Associations& associations, Instant now) {
    roll(now);
    const auto is_closed = [&](const Route& route) {
        return std::ranges::count(availability_.closed, route.terms->partition) > 0;
    };
    if (std::ranges::any_of(routes, is_closed)) return Refusal{Refusal::Code::partition_unavailable};
    if (request.deadline && *request.deadline < now) return Refusal{Refusal::Code::invalid_time_limit};
    if (request.reservation.empty()) return std::nullopt;
    const ReservedNodes* reserved = reservation_of(request, now);
    if (reserved == nullptr) return strict_ ? std::optional(Refusal{Refusal::Code::invalid_reservation}) : std::nullopt;
    const AssociationId association = routes.front().terms->association;
    const bool admitted = list_admits(reserved->users, [&](const std::string& user) { return user == request.user; }) &&
                          list_admits(reserved->accounts, [&](const std::string& account) {
                              return associations.belongs_to(association, {account});
                          });
    return admitted ? std::nullopt : std::optional(Refusal{Refusal::Code::reservation_access});
}

Narrowing::Verdict Narrowing::narrow(const JobRequest& request, std::vector<Route>& routes, Instant now) {
    roll(now);
    const ReservedNodes* own = reservation_of(request, now);
    Verdict verdict{.overdue = request.deadline.has_value()};
    const auto review_at = [&](Instant when) { verdict.review = std::min(verdict.review, when); };
    for (Route& route : routes) {
        const Seconds least = std::min(request.min_time_limit.value_or(forever), route.time_limit);
        // With `--time-min`, the limit shrinks by whole minutes to end in time. Returns whether it can.
        const auto end_by = [&](Instant end) {
            if (end - now < least) return false;
            route.time_limit = std::clamp<Seconds>((end - now) / one_minute * one_minute, least, route.time_limit);
            review_at(end - route.time_limit + Seconds(1));
            return true;
        };
        if (request.deadline)
            end_by(*request.deadline) ? void(verdict.overdue = false) : void(route.barred = "DeadLine");
        if (!route.barred.empty()) continue;
        if (std::ranges::count(availability_.stopped, route.terms->partition) > 0) {
            const bool inactive = std::ranges::count(availability_.closed, route.terms->partition) > 0;
            route.barred = inactive ? "PartitionInactive" : "PartitionDown";
        } else if (own != nullptr && own->start > now) {
            route.barred = "Reservation";
            review_at(own->start);
            verdict.recurs = own->every > Seconds(0);
        } else {
            for (const ReservedNodes& other : availability_.reservations) {
                if (other.maintenance && &other != own && request.min_time_limit) end_by(other.start);
            }
            if (own != nullptr) route.reserved_until = own->end;
            narrow_nodes(own, route, now, verdict);
        }
    }
    return verdict;
}

void Narrowing::narrow_nodes(const ReservedNodes* own, Route& route, Instant now, Verdict& verdict) {
    if (availability_.unavailable.empty() && availability_.reservations.empty()) return;
    const auto review_for = [&](const ReservedNodes& reserved, Instant when) {
        if (when >= verdict.review) return;
        verdict.review = when;
        verdict.recurs = reserved.every > Seconds(0);
    };
    const Shape& shape = *route.shape;
    NodeSet nodes = own != nullptr ? shape.eligible.intersection(own->nodes) : shape.eligible;
    nodes.remove_all(availability_.unavailable);
    if (own != nullptr) review_for(*own, own->end);
    std::string_view reserved;
    for (const ReservedNodes& other : availability_.reservations) {
        if (&other == own || other.end <= now || !overlap(nodes, other.nodes)) continue;
        const bool overlaps = now + route.time_limit > other.start;
        const bool fits_between =
            other.every == Seconds(0) || route.time_limit <= other.every - (other.end - other.start);
        if (!overlaps || fits_between)
            review_for(other, overlaps ? other.end : other.start - route.time_limit + Seconds(1));
        if (!overlaps) continue;
        nodes.remove_all(other.nodes);
        if (other.maintenance || reserved.empty()) {
            reserved = other.maintenance ? "ReqNodeNotAvail, Reserved for maintenance"
                                         : "ReqNodeNotAvail, May be reserved for other job";
        }
    }
    if (nodes.size() == shape.eligible.size()) return;
    if (auto confined = confine(route.shape, nodes)) {
        route.shape = std::move(confined);
    } else if (const NodeSet missed = shape.required.intersection(availability_.unavailable); !missed.empty()) {
        route.barred = *reasons_.insert("ReqNodeNotAvail, UnavailableNodes:" + machine_.nodes.hostlist(missed)).first;
    } else {
        route.barred = !reserved.empty() ? reserved : own != nullptr ? "Reservation" : nodes_kept_from_job;
    }
}

std::shared_ptr<const Shape> Narrowing::confine(const std::shared_ptr<const Shape>& shape, const NodeSet& nodes) {
    if (confined_.size() > max_confined_shapes) confined_.clear();
    Confined& known = confined_[shape.get()];
    if (known.original && known.nodes == nodes) return known.shape;
    auto made = std::make_shared<Shape>(*shape);
    made->eligible = nodes;
    const bool fits = !nodes.empty() && nodes.intersection(made->required).size() == made->required.size() &&
                      !place_on_idle_machine(machine_, *made).shares.empty();
    known = {shape, nodes, fits ? std::move(made) : nullptr};
    return known.shape;
}

}  // namespace gemello
