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
    /// In thousands, whether they are whole or not: `999`, `12.35K`.
    [[nodiscard]] std::string decimal(double amount) const;
    /// `cpu=1,mem=1.50G,node=1`, by name.
    [[nodiscard]] std::string tres(const TresCounts& counts) const;

    std::optional<std::size_t> power;  ///< Of 1024.
    bool convert = true;
};

enum class FrequencyPart : std::uint8_t { least, most, governor };

/// Of the step's `--cpu-freq`, as `sacct` and `sstat` show it.
[[nodiscard]] std::string requested_frequency(const Step& step, FrequencyPart part);

/// A field that tells what a step's tasks used. It is blank unless `Usage::tasks` is positive.
struct UsageField {
    std::string_view name;
    int width = 10;
    std::string (*text)(const Usage&, const Units&) = nullptr;
};

[[nodiscard]] std::span<const UsageField> usage_fields();

}  // namespace gemello
