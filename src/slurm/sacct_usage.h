#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "live/records.h"
#include "slurm/query_options.h"

namespace gemello {

/// How `sacct` and `sstat` write sizes.
struct Units {
    enum class Prefix : std::uint8_t { none, kibi, mebi };

    /// From the options `units` and `noconvert`.
    [[nodiscard]] static Units asked_by(const QueryOptions& options);

    /// Unless asked otherwise, in the largest unit of which it is a whole number of halves: `1500M`, `1.50G`.
    [[nodiscard]] std::string size(double amount, Prefix from) const;
    /// `cpu=1,mem=1.50G,node=1`, by name.
    [[nodiscard]] std::string tres(const TresCounts& counts) const;

    std::optional<std::size_t> power;  ///< Of 1024.
    bool convert = true;
};

/// A field that tells what a step's tasks used. It is blank unless `Usage::tasks` is positive.
struct UsageField {
    std::string_view name;
    int width = 10;
    std::string (*text)(const Usage&, const Units&) = nullptr;
};

[[nodiscard]] std::span<const UsageField> usage_fields();

}  // namespace gemello
