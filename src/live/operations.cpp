#include "live/operations.h"

namespace gemello {

Machine machine_of(const TwinSettings& settings, const Operations& operations) {
    MachineSource source = settings.source;
    source.overrides.insert(source.overrides.end(), operations.overrides.begin(), operations.overrides.end());
    Machine machine = parse_machine(source);
    apply_edits(operations.edits, machine);
    return machine;
}

std::string partition_state(const Partition& partition, const Operations& operations) {
    const auto set = operations.partition_states.find(partition.name);
    return set != operations.partition_states.end() ? set->second
                                                    : std::string(partition_state_words[index(partition.state)]);
}

}  // namespace gemello
