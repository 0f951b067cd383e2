#include "live/accounting_edits.h"

#include "base/error.h"

namespace gemello {

void apply_edits(std::span<const AccountingEdit> edits, Machine& /*machine*/) {
    if (!edits.empty()) throw Error("the twin cannot change its accounts");
}

}  // namespace gemello
