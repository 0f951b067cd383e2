#include <algorithm>

#include "live/administration.h"
#include "live/complaints.h"
#include "live/twin.h"
#include "request/command_line.h"

namespace gemello {

void Twin::serve(PeerId peer, const Administer& request) {
    constexpr const char* not_allowed = "Invalid user id";
    std::vector<const JobRecord*> active;
    bool in_use = false;
    for (const auto& [id, live] : jobs_) {
        const bool member = request.entity == Administer::Entity::reservation &&
                            live.submission().request.reservation == request.name && !request.name.empty();
        if (live.job.is_active() && !member) active.push_back(&live.job);
        in_use |= member && !live.job.is_over();
    }
    const AdminContext context{machine_, active, caller_.user, now_};
    try {
        Operations changed = operations_;
        Done done;
        switch (request.entity) {
            case Administer::Entity::node: administer_nodes(request, context, changed); break;
            case Administer::Entity::partition: administer_partition(request, context, changed); break;
            case Administer::Entity::reservation: done.name = administer_reservation(request, context, changed); break;
        }
        if (!caller_.may_administer()) throw SlurmError(not_allowed);
        if (request.verb == Administer::Verb::remove && in_use) throw SlurmError("Requested reservation is in use");
        adopt(std::move(changed));
        evict_from_down_nodes(request.on_demand);
        outbox_.emplace_back(peer, std::move(done));
    } catch (const SlurmError& error) {
        const bool by_client = error.style == SlurmError::Style::bare;
        outbox_.emplace_back(
            peer, Refused{by_client || caller_.may_administer() ? error.what() : not_allowed, "", by_client});
    } catch (const Error& error) {
        outbox_.emplace_back(peer, Refused{error.what()});
    }
}

void Twin::serve(PeerId peer, const EditAccounting& request) {
    try {
        if (!caller_.may_administer()) throw Error(complaint::denied);
        Operations changed = operations_;
        changed.edits.insert(changed.edits.end(), request.edits.begin(), request.edits.end());
        adopt(std::move(changed));
        outbox_.emplace_back(peer, Done{});
    } catch (const Error& error) {
        outbox_.emplace_back(peer, Refused{error.what()});
    }
}

void Twin::adopt(Operations operations) {
    const bool same_machine =
        operations.edits.size() == operations_.edits.size() && operations.overrides == operations_.overrides;
    std::optional<Machine> machine;
    if (!same_machine) machine = machine_of(settings_, operations);
    operations_ = std::move(operations);
    operations_changed_ = true;
    if (!machine) return controller_->set_availability(availability_of(machine_, operations_));
    // Limits and shares are built into a controller, so a new one takes over, as after a restart.
    controller_.reset();
    machine_ = *std::move(machine);
    save();
    for (const auto& [id, refusal] : make_controller(store_.recent(now_, controller_memory))) {
        LiveJob& live = jobs_.at(id);
        --(live.job.holds_nodes() ? running_ : pending_);
        --live.family->unfinished;
        cores_.release(live.job);
        throw_out(live.job, refusal);
        live.steps.clear();
        meter(live);
        charge(live);
        ended_.emplace_back(now_, id);
        changed_.insert(id);
    }
    for (auto& [id, live] : jobs_) {
        if (live.job.is_active() && live.job.suspend_time) renew_in_new_controller(live);
    }
}

void Twin::evict_from_down_nodes(bool at_once) {
    NodeSet down;
    for (const auto& [name, note] : operations_.nodes) {
        if (const auto node = machine_.nodes.find(name); node && note.down) down.add({*node, *node + 1});
    }
    if (down.empty()) return;
    for (auto& [id, live] : jobs_) {
        const NodeSet lost =
            live.job.is_active() ? machine_.nodes.parse(live.job.nodelist).intersection(down) : NodeSet();
        if (lost.empty()) continue;
        const Submission& submission = live.submission();
        const std::string& node = machine_.nodes[lost.ranges().front().first];
        if (submission.launch.no_kill && node != node_parts(live.job).front().name) continue;
        live.job.failed_node = node;
        if (submission.may_requeue()) {
            requeue(live, JobState::node_fail, at_once ? now_ : now_ + requeue_delay);
        } else {
            terminate(*components(live).front(), JobState::node_fail, machine_.scheduling.kill_wait);
        }
    }
}

void Twin::drop_ended_reservations() {
    for (Reservation& reservation : operations_.reservations) {
        if (reservation.end > now_) continue;
        const bool recurs = reservation.every > Seconds(0);
        for (auto& [id, live] : jobs_) {
            if (live.submission().request.reservation != reservation.name) continue;
            if (live.job.is_active()) terminate(live, JobState::timeout, machine_.scheduling.kill_wait);
            if (live.job.state != JobState::pending || recurs) continue;
            live.job.held = true;
            live.job.hold_reason = "ReservationDeleted";
            controller_->set_held(id, true);
            changed_.insert(id);
        }
        roll_on(reservation, now_);
        operations_changed_ = true;
    }
    std::erase_if(operations_.reservations, [&](const Reservation& reservation) { return reservation.end <= now_; });
}

}  // namespace gemello
