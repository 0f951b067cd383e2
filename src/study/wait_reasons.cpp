#include "study/wait_reasons.h"

#include <algorithm>
#include <array>

namespace gemello {
namespace {

constexpr auto wait_reasons = std::to_array<WaitReason>({
    {"Resources", "It was next in line, but the nodes that it needed were busy.",
     "It is next in line, but the nodes that it needs are busy."},
    {"Priority", "Other jobs were ahead of it in the queue, and it could not be fitted in without delaying them.",
     "Other jobs are ahead of it, and it cannot be fitted in without delaying them."},
    {"PowerNotAvail", "It would have taken the machine past its power cap, or the power was kept for an earlier job.",
     "It would take the machine past its power cap, or the power is kept for an earlier job."},
    {"Licenses", "Other jobs held the licences that it needed.", "Other jobs hold the licences that it needs."},
    {"DependencyNeverSatisfied", "A job that it depended on did not end well.",
     "A job that it depends on did not end as it needs, so it will never start."},
    {"Dependency", "It waited for the jobs that it depends on.", "It waits for the jobs that it depends on."},
    {"JobArrayTaskLimit", "As many tasks of its array were under way as the array allows.",
     "As many tasks of its array are under way as the array allows."},
    {"BeginTime", "It was not eligible yet.", "The time at which it may begin has not come."},
    {"ReservationDeleted", "", "Its reservation is gone, so it is held."},
    {"Reservation", "Its reservation had not begun, or had no room for it.",
     "Its reservation has not begun, or has no room for it."},
    {"ReqNodeNotAvail, Reserved for maintenance", "It could not have ended before a maintenance.",
     "It could not end before a maintenance."},
    {"ReqNodeNotAvail, May be reserved", "It could not have ended before nodes that it needed were reserved.",
     "It could not end before nodes that it needs are reserved."},
    {"ReqNodeNotAvail", "Nodes that it needed were down.", "Nodes that it needs are down or drained."},
    {"Nodes required", "Too many of its partition's nodes were down or reserved.",
     "Too many of its partition's nodes are down, drained or reserved."},
    {"PartitionTimeLimit", "Its partition started no such job.", "Its time limit is past its partition's."},
    {"PartitionNodeLimit", "Its partition started no such job.", "Its partition does not allow that number of nodes."},
    {"PartitionDown", "Its partition started no such job.", "Its partition is down."},
    {"Partition", "Its partition started no such job.", "Its partition starts no such job."},
    {"None", "It waited for another component of its heterogeneous job.",
     "It waits for another component of its heterogeneous job."},
    // A replay has none of the next six, and a live twin neither of the two after them.
    {"JobHeldUser", "", "Its user holds it; scontrol release lets it go."},
    {"JobHeldAdmin", "", "An administrator holds it."},
    {"job requeued in held state", "", "It was requeued and held; scontrol release lets it go."},
    {"HostJobLimit", "", "The twin runs as many real jobs as this computer is given; see gemello shell --max-jobs."},
    {"BadConstraints", "", "No nodes of the machine can meet what it asks for."},
    {"DeadLine", "", "It can no longer end before its deadline."},
    {"BeforeWindow", "This was before the start of the window, and is taken from the trace.", ""},
    {"Unknown", "jobs.csv does not tell the cause.", ""},
    {"", "A limit held it back.", "A limit holds it back."},
});

}  // namespace

const WaitReason& wait_reason(std::string_view reason) {
    return *std::ranges::find_if(wait_reasons,
                                 [&](const WaitReason& known) { return reason.starts_with(known.start); });
}

}  // namespace gemello
