#pragma once

#include <string>

#include "trace/dates.h"
#include "trace/pseudonyms.h"
#include "trace/sacct_rows.h"

namespace gemello {

/// Spells rows again as `sacct --parsable2` would, with only the columns that a replay reads, and with pseudonyms.
class SacctCopy {
public:
    SacctCopy(Pseudonyms& names, const DateStyle& dates) : names_(names), dates_(dates) {}

    /// The row's line, after a header if its columns are not those of the row before.
    [[nodiscard]] std::string line(const SacctRows& row);

private:
    [[nodiscard]] std::string cell(SacctColumn column, std::string_view value);

    Pseudonyms& names_;
    DateReader dates_;
    std::string header_;
};

}  // namespace gemello
