#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/fields.h"
#include "machine/machine.h"

namespace gemello {

/// `MaxWall=1:00:00` or `QOS+=long`, with the key spelled out as `accounting_limits.h` and `apply_edits` know it.
struct AccountingSetting {
    enum class Change : std::uint8_t { assign, extend, reduce };

    std::string key;
    std::string value;
    Change change = Change::assign;

    GEMELLO_FIELDS(key, value, change)
};

/// One change that `sacctmgr` made. A twin stores these, and applies them to its machine in order.
struct AccountingEdit {
    /// To adopt is to add what the twin had made on first use.
    enum class Verb : std::uint8_t { add, adopt, modify, remove };
    enum class Entity : std::uint8_t { account, user, qos };

    Verb verb = Verb::add;
    Entity entity = Entity::account;
    std::string name;
    std::string account;  ///< Of a user's association; empty for the user as a whole.
    std::vector<AccountingSetting> settings;
    std::string partition;  ///< Of an association that is for one alone.

    GEMELLO_FIELDS(verb, entity, name, account, settings, partition)
};

/// Beside limits, it knows the keys `Fairshare`, `QOS`, `DefaultQOS`, `Parent`, `DefaultAccount`, `Priority` and
/// those of `qos_settings.h`; others, such as `Description`, do not bear on jobs. Adding what exists, or changing what
/// does not, does nothing. Throws `Error` for a setting that does not fit the machine.
void apply_edits(std::span<const AccountingEdit> edits, Machine& machine);

}  // namespace gemello
