#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "live/accounting_edits.h"

namespace gemello {

// What a QOS has beside its limits, as `sacctmgr` writes it.

/// Whether it is `Priority`, `Flags`, `UsageFactor`, `LimitFactor`, or one of the settings of preemption.
[[nodiscard]] bool is_qos_key(std::string_view key);

/// It passes over other keys. Throws `Error` for a bad value, and for a QOS that would preempt itself through others.
void set_qos(Machine& machine, QosId id, const AccountingSetting& setting);

/// Each of those keys, with its text in `sacctmgr show`.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> qos_texts(const Machine& machine, const Qos& qos);

/// In any letter case.
[[nodiscard]] std::optional<QosId> find_qos(const Machine& machine, std::string_view name);
/// Likewise, but throws `Error` in Slurm's words.
[[nodiscard]] QosId qos_named(const Machine& machine, std::string_view name);

}  // namespace gemello
