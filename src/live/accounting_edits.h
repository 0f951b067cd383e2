#pragma once

#include <span>
#include <string>

#include "base/fields.h"
#include "machine/machine.h"

namespace gemello {

/// One change that `sacctmgr` made. A twin stores these, and applies them to its machine in order.
struct AccountingEdit {
    std::string name;

    GEMELLO_FIELDS(name)
};

/// Throws `Error` for one that does not fit the machine.
void apply_edits(std::span<const AccountingEdit> edits, Machine& machine);

}  // namespace gemello
