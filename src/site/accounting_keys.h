#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "machine/policy.h"

// sacctmgr's words for what a machine file says of QOS and associations.

namespace gemello {

struct SacctmgrLimit {
    enum class Form : std::uint8_t { resources, jobs, minutes };

    std::string_view name;              ///< As a QOS has it.
    std::string_view association_name;  ///< Empty if no association has it.
    Form form{};
    std::string_view key;        ///< In a machine file.
    std::string_view spellings;  ///< The others, beside the starts of `name`.
};

[[nodiscard]] std::span<const SacctmgrLimit> sacctmgr_limits();

struct QosFlag {
    std::string_view name;
    std::string_view key;
    bool Qos::*member;
};

inline constexpr std::array<QosFlag, 8> qos_flags{{
    {"DenyOnLimit", "deny_on_limit", &Qos::deny_on_limit},
    {"OverPartQOS", "over_partition_qos", &Qos::over_partition_qos},
    {"PartitionTimeLimit", "over_partition_time", &Qos::over_partition_time},
    {"PartitionMaxNodes", "over_partition_max_nodes", &Qos::over_partition_max_nodes},
    {"PartitionMinNodes", "over_partition_min_nodes", &Qos::over_partition_min_nodes},
    {"NoReserve", "no_reserve", &Qos::no_reserve},
    {"NoDecay", "no_decay", &Qos::no_decay},
    {"RequiresReservation", "requires_reservation", &Qos::requires_reservation},
}};

/// The full spelling of a key or of a column's title; an unknown one stays as it is. A limit on one resource, such as
/// GrpCPUs, is `GrpTRES=cpu`.
[[nodiscard]] std::string accounting_key(std::string_view written);

/// The name of the user who runs this, for whom a script says `$USER`.
[[nodiscard]] std::string invoking_user();

}  // namespace gemello
