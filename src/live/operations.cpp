#include "live/operations.h"

namespace gemello {

Machine machine_of(const TwinSettings& settings, const Operations& operations) {
    MachineSource source = settings.source;
    source.overrides.insert(source.overrides.end(), operations.overrides.begin(), operations.overrides.end());
    Machine machine = parse_machine(source);
    apply_edits(operations.edits, machine);
    return machine;
}

}  // namespace gemello
