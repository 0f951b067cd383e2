#include "replay/skip_reasons.h"

#include <algorithm>
#include <array>

namespace gemello {
namespace {

constexpr auto skip_meanings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"no_submit_time", "The trace does not say when it was submitted."},
    {"no_run_time", "The trace gives it no run time."},
    {"no_size", "The trace gives it no node, CPU or GPU."},
    {"too_large", "Its size in the trace is past what any machine has."},
    {"cancelled_before_start", "The trace has it cancelled in the queue, so its run time is unknown."},
    {"still_pending", "It had not started when the trace was made, so its run time is unknown."},
    {"never_started", "It never started in the trace, so its run time is unknown."},
    {"not_ended", "The trace has it running, with neither a time so far nor a limit."},
    {"duplicate", "An earlier part of the trace has it too."},
    {"ends_before_start", "The trace has it end before it starts."},
    {"probable_step", "Its row seems to be that of a step."},
    {"before_window", "It had ended before the start of the window."},
    {"invalid_partition", "The machine refused it: it lacks the job's partition, or closes that to it."},
    {"invalid_qos", "The machine refused it: it lacks the job's QOS, or does not allow it that one."},
    {"invalid_account", "The machine refused it: it lacks the job's account, or its user may not use that."},
    {"invalid_time_limit", "The machine refused it: its time limit is past its partition's."},
    {"invalid_node_count", "The machine refused it: its partition does not allow that number of nodes."},
    {"too_many_cpus", "The machine refused it: it needs more CPUs than its partition has."},
    {"node_configuration", "The machine refused it: no set of its partition's nodes can hold it."},
    {"accounting_policy", "The machine refused it: it passes a limit of its QOS or account."},
    {"held_by_limit", "A limit would have kept it pending for ever."},
    {"power_cap", "It could never have run within the power cap."},
    {"nodes_unavailable", "The nodes that it needed were never in service and free of reservations for long enough."},
    {"partition_unavailable", "Its partition was not up."},
    {"dependency_never_satisfied", "A job that it depended on did not end as it had in the trace."},
    {"component_refused", "Another component of its heterogeneous job was refused."},
});

}  // namespace

std::string_view skip_meaning(std::string_view reason) {
    const auto* found = std::ranges::find_if(skip_meanings, [&](const auto& entry) { return entry.first == reason; });
    return found != skip_meanings.end() ? found->second : "The machine refused it.";
}

}  // namespace gemello
