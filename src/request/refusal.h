#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gemello {

/// Why a job is not admitted.
struct Refusal {
    /// Slurm's error numbers, as far as a submission can meet them.
    enum class Code : std::uint8_t {
        invalid_account,
        invalid_partition,
        invalid_qos,
        invalid_time_limit,
        invalid_node_count,
        invalid_node_name,
        invalid_feature,
        invalid_gres,
        invalid_array,
        invalid_license,
        invalid_reservation,
        invalid_nice,
        nodes_not_in_partition,
        too_many_cpus,
        node_configuration,
        accounting_policy,
        dependency,
        circular_dependency,
        invalid_time_min,
        partition_unavailable,
        reservation_access,
        invalid_preference,
        partition_configuration,
        invalid_memory,
        no_default_partition,
    };

    Code code;
    /// The line that Slurm prints before the error itself, such as `QOSMaxNodePerJobLimit`. Often empty.
    std::string detail;

    /// Slurm's words, such as `Invalid qos specification`.
    [[nodiscard]] std::string_view message() const;
    /// The code's own name, such as `invalid_qos`.
    [[nodiscard]] std::string_view name() const;
};

}  // namespace gemello
