#include "sched/availability.h"

namespace gemello {

Availability planned_availability(const Machine& machine, Instant start) {
    Availability planned;
    for (const PlannedReservation& reservation : machine.reservations) {
        const Instant begin = reservation.start.from(start);
        planned.reservations.push_back({reservation.name, reservation.nodes, begin, begin + reservation.duration,
                                        reservation.maintenance, reservation.users, reservation.accounts,
                                        reservation.every});
    }
    for (const Partition& partition : machine.partitions) {
        const PartitionId id = machine.partitions.id_of(partition);
        const bool inactive = partition.state == PartitionMode::inactive;
        if (inactive || partition.state == PartitionMode::down) planned.stopped.push_back(id);
        if (inactive || partition.state == PartitionMode::drain) planned.closed.push_back(id);
    }
    return planned;
}

}  // namespace gemello
