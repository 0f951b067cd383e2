#include "sched/preempt_rules.h"

#include <algorithm>

namespace gemello {

Preemptee as_preemptee(const Terms& terms) {
    const Machine& machine = *terms.machine;
    const Preemption& usual = machine.preemption;
    const Partition& partition = machine.partitions[terms.partition];
    const Qos& qos = machine.qos[terms.qos];
    std::optional<Seconds> exempt = qos.preempt_exempt_time;
    if (partition.qos && machine.qos[*partition.qos].preempt_exempt_time && !(exempt && qos.over_partition_qos))
        exempt = machine.qos[*partition.qos].preempt_exempt_time;
    const Seconds exempt_time = exempt.value_or(usual.exempt_time);
    if (usual.by == PreemptBy::qos)
        return {qos.preempt_mode.value_or(usual.mode), qos.grace_time, exempt_time, qos.priority};
    if (usual.by == PreemptBy::none) return {};
    return {partition.preempt_mode.value_or(usual.mode), partition.grace_time, exempt_time, partition.priority_tier};
}

bool preempts_any(const Terms& terms) {
    const Machine& machine = *terms.machine;
    if (machine.preemption.by == PreemptBy::qos) return !machine.qos[terms.qos].preempts.empty();
    return machine.preemption.by != PreemptBy::none &&
           std::ranges::any_of(machine.partitions, [&](const Partition& other) {
               return other.priority_tier < machine.partitions[terms.partition].priority_tier;
           });
}

bool preempts(const Terms& one, const Terms& other) {
    const Machine& machine = *one.machine;
    const bool outranks =
        machine.preemption.by == PreemptBy::qos
            ? one.qos != other.qos && std::ranges::count(machine.qos[one.qos].preempts, other.qos) > 0
            : machine.partitions[one.partition].priority_tier > machine.partitions[other.partition].priority_tier;
    return outranks && as_preemptee(other).mode != PreemptMode::off;
}

}  // namespace gemello
