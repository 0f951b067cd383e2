#pragma once

#include <array>
#include <string_view>
#include <variant>

#include "machine/policy.h"

// The settings of slurm.conf that are each one key of a machine file. Import and export both go by these tables, and
// leave out what has the default of its `Owner`, which is Slurm's.

namespace gemello {

enum class ConfForm : std::uint8_t {
    number,
    memory,
    flag,
    seconds,  ///< A bare number of them, like the next.
    minutes,
    time,  ///< Such as `1-12:00:00`, in whole minutes.
};

template <class Owner>
struct ConfKey {
    std::string_view name;
    std::string_view key;
    ConfForm form{};
    std::variant<std::int64_t Owner::*, std::int32_t Owner::*, Seconds Owner::*, bool Owner::*> member;
    /// Slurm passes over a value outside these, which are in seconds for a duration.
    std::int64_t least = 0;
    std::int64_t most = unlimited;

    [[nodiscard]] std::int64_t default_value() const {
        static const Owner defaults{};
        return value_in(defaults);
    }

    [[nodiscard]] std::int64_t value_in(const Owner& owner) const {
        if (const auto* duration = std::get_if<2>(&member)) return (owner.**duration).count();
        if (const auto* flag = std::get_if<3>(&member)) return owner.**flag ? 1 : 0;
        return member.index() == 0 ? owner.*std::get<0>(member) : owner.*std::get<1>(member);
    }
};

/// A reservation's flag, and the time after which it makes it come again.
using ReservationPeriod = std::pair<std::string_view, Seconds>;
inline constexpr std::array<ReservationPeriod, 3> reservation_periods{
    {{"HOURLY", std::chrono::hours(1)}, {"DAILY", std::chrono::days(1)}, {"WEEKLY", std::chrono::weeks(1)}}};

// clang-format off
inline constexpr std::array<ConfKey<Scheduling>, 5> scheduling_conf_keys{{
    {"FirstJobId", "first_job_id", ConfForm::number, &Scheduling::first_job_id, 1, 67'108'863},
    {"MaxArraySize", "max_array_size", ConfForm::number, &Scheduling::max_array_size},
    {"MinJobAge", "min_job_age", ConfForm::seconds, &Scheduling::min_job_age},
    {"KillWait", "kill_wait", ConfForm::seconds, &Scheduling::kill_wait},
    {"JobRequeue", "requeue", ConfForm::number, &Scheduling::requeue},
}};

/// The items of SchedulerParameters.
inline constexpr std::array<ConfKey<Scheduling>, 12> scheduler_parameter_keys{{
    {"bf_interval", "backfill_interval", ConfForm::seconds, &Scheduling::backfill_interval, 1, 10'800},
    {"bf_max_job_test", "backfill_depth", ConfForm::number, &Scheduling::backfill_depth, 1, 1'000'000},
    {"bf_window", "backfill_window", ConfForm::minutes, &Scheduling::backfill_window, 1, 30 * 86'400},
    {"bf_resolution", "backfill_resolution", ConfForm::seconds, &Scheduling::backfill_resolution, 1, 3600},
    {"bf_max_job_user", "backfill_per_user", ConfForm::number, &Scheduling::backfill_per_user},
    {"bf_max_job_part", "backfill_per_partition", ConfForm::number, &Scheduling::backfill_per_partition},
    {"bf_max_job_assoc", "backfill_per_association", ConfForm::number, &Scheduling::backfill_per_association},
    {"bf_max_job_user_part", "backfill_per_user_partition", ConfForm::number, &Scheduling::backfill_per_user_partition},
    {"bf_max_job_start", "backfill_starts", ConfForm::number, &Scheduling::backfill_starts},
    {"bf_min_age_reserve", "backfill_min_age", ConfForm::seconds, &Scheduling::backfill_min_age, 0, 30 * 86'400},
    {"bf_min_prio_reserve", "backfill_min_priority", ConfForm::number, &Scheduling::backfill_min_priority},
    {"max_switch_wait", "max_switch_wait", ConfForm::seconds, &Scheduling::max_switch_wait},
}};

inline constexpr std::array<ConfKey<Priority>, 11> priority_conf_keys{{
    {"PriorityWeightAge", "weight_age", ConfForm::number, &Priority::weight_age},
    {"PriorityWeightAssoc", "weight_association", ConfForm::number, &Priority::weight_association},
    {"PriorityWeightFairShare", "weight_fair_share", ConfForm::number, &Priority::weight_fair_share},
    {"PriorityWeightJobSize", "weight_job_size", ConfForm::number, &Priority::weight_job_size},
    {"PriorityWeightPartition", "weight_partition", ConfForm::number, &Priority::weight_partition},
    {"PriorityWeightQOS", "weight_qos", ConfForm::number, &Priority::weight_qos},
    {"PriorityMaxAge", "max_age", ConfForm::time, &Priority::max_age, 1},
    {"PriorityDecayHalfLife", "decay_half_life", ConfForm::time, &Priority::decay_half_life},
    {"PriorityCalcPeriod", "period", ConfForm::time, &Priority::period, 1},
    {"FairShareDampeningFactor", "dampening", ConfForm::number, &Priority::dampening, 1},
    {"PriorityFavorSmall", "favor_small", ConfForm::flag, &Priority::favor_small},
}};

/// The items of PriorityFlags, each of which turns its member from its default.
inline constexpr std::array<ConfKey<Priority>, 9> priority_flag_keys{{
    {"ACCRUE_ALWAYS", "accrue_always", ConfForm::flag, &Priority::accrue_always},
    {"SMALL_RELATIVE_TO_TIME", "small_relative_to_time", ConfForm::flag, &Priority::small_relative_to_time},
    {"CALCULATE_RUNNING", "calculate_running", ConfForm::flag, &Priority::calculate_running},
    {"INCR_ONLY", "increase_only", ConfForm::flag, &Priority::increase_only},
    {"MAX_TRES", "bill_largest_tres", ConfForm::flag, &Priority::bill_largest_tres},
    {"NO_NORMAL_ASSOC", "normalize_association", ConfForm::flag, &Priority::normalize_association},
    {"NO_NORMAL_PART", "normalize_partition", ConfForm::flag, &Priority::normalize_partition},
    {"NO_NORMAL_QOS", "normalize_qos", ConfForm::flag, &Priority::normalize_qos},
    {"NO_NORMAL_TRES", "normalize_tres", ConfForm::flag, &Priority::normalize_tres},
}};

inline constexpr std::array<ConfKey<Partition>, 15> partition_conf_keys{{
    {"MaxTime", "max_time", ConfForm::time, &Partition::max_time},
    {"MinNodes", "min_nodes", ConfForm::number, &Partition::min_nodes},
    {"DefMemPerCPU", "default_memory_per_cpu", ConfForm::memory, &Partition::default_memory_per_cpu_mib},
    {"DefMemPerNode", "default_memory_per_node", ConfForm::memory, &Partition::default_memory_per_node_mib},
    {"DefMemPerGPU", "default_memory_per_gpu", ConfForm::memory, &Partition::default_memory_per_gpu_mib},
    {"MaxMemPerCPU", "max_memory_per_cpu", ConfForm::memory, &Partition::max_memory_per_cpu_mib},
    {"MaxMemPerNode", "max_memory_per_node", ConfForm::memory, &Partition::max_memory_per_node_mib},
    {"DefCpuPerGPU", "default_cpus_per_gpu", ConfForm::number, &Partition::default_cpus_per_gpu},
    {"MaxCPUsPerNode", "max_cpus_per_node", ConfForm::number, &Partition::max_cpus_per_node},
    {"PriorityJobFactor", "priority_factor", ConfForm::number, &Partition::priority_factor},
    {"PriorityTier", "priority_tier", ConfForm::number, &Partition::priority_tier},
    {"GraceTime", "grace_time", ConfForm::seconds, &Partition::grace_time},
    {"Hidden", "hidden", ConfForm::flag, &Partition::hidden},
    {"LLN", "least_loaded_first", ConfForm::flag, &Partition::least_loaded_first},
    {"RootOnly", "root_only", ConfForm::flag, &Partition::root_only},
}};
// clang-format on

}  // namespace gemello
