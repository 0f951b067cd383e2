#pragma once

#include <span>

#include "slurm/job_view.h"

namespace gemello {

/// A line of `sacct`.
struct AccountingRow : JobView {
    std::span<const Step> steps;  ///< Its job's, or only its own if it is a step.
    std::string_view cluster;
};

struct AccountingField {
    enum class Of : std::uint8_t { both, jobs, steps };

    std::string_view name;
    int width = 10;  ///< Negative aligns to the left.
    /// None for what the twin does not measure, which is left blank.
    std::string (*text)(const AccountingRow&) = nullptr;
    Of of = Of::both;

    [[nodiscard]] std::string text_for(const AccountingRow& row) const;
};

/// In the order in which abbreviations are tried.
[[nodiscard]] std::span<const AccountingField> accounting_fields();

}  // namespace gemello
