#pragma once

#include "live/protocol.h"
#include "sched/availability.h"

namespace gemello {

/// What an administrator's change is made against.
struct AdminContext {
    const Machine& machine;
    std::span<const JobRecord* const> active_jobs;
    std::string user;
    Instant now;
};

// Each throws `SlurmError`: a `bare` one has all that `scontrol` prints, and another only the controller's words.

void administer_nodes(const Administer& request, const AdminContext& context, Operations& operations);
void administer_partition(const Administer& request, const AdminContext& context, Operations& operations);
/// Returns the reservation's name.
std::string administer_reservation(const Administer& request, const AdminContext& context, Operations& operations);

/// Gives a new twin the machine file's reservations, and the nodes that are down from the start for good.
void adopt_planned_reservations(const Machine& machine, Instant now, Operations& operations);
void adopt_lasting_outages(const Machine& machine, Instant now, Operations& operations);

/// It passes over what the machine no longer has.
[[nodiscard]] Availability availability_of(const Machine& machine, const Operations& operations);

}  // namespace gemello
