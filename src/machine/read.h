#pragma once

#include <array>
#include <limits>

#include "machine/load.h"
#include "machine/provenance.h"
#include "machine/section.h"

// The readers of a machine file's tables. Each fills its part of the machine, and needs those above it.

namespace gemello {

inline constexpr std::int64_t max_nodes = 1'000'000;
inline constexpr std::int64_t max_gpus = 64;  ///< Of a node.
inline constexpr std::int64_t max_setting = std::numeric_limits<std::int32_t>::max();
inline constexpr std::int64_t max_priority = std::numeric_limits<std::uint32_t>::max();
inline constexpr std::array<std::string_view, 3> role_names{"compute", "login", "service"};
inline constexpr std::size_t max_host_name_bytes = 64;
inline constexpr std::array<std::string_view, 6> command_kind_names{"script", "budgets",    "storage",
                                                                    "gpus",   "containers", "lustre"};
inline constexpr std::int64_t max_fabric_parts = 1'000'000;
inline constexpr std::array<std::string_view, 4> preempt_mode_names{"off", "cancel", "requeue", "suspend"};
inline constexpr std::array<std::string_view, 3> preempt_by_names{"none", "partition", "qos"};
inline constexpr std::array<std::string_view, 4> partition_mode_names{"up", "down", "drain", "inactive"};
inline constexpr std::array<std::string_view, 3> share_algorithm_names{"fair-tree", "classic", "depth-oblivious"};
inline constexpr std::array<std::string_view, 6> usage_reset_names{"none",    "daily",     "weekly",
                                                                   "monthly", "quarterly", "yearly"};
/// The tables that hold each `Allowance::Kind`.
inline constexpr std::array<std::string_view, 11> allowance_keys{"per_user",
                                                                 "per_account",
                                                                 "group",
                                                                 "max_per_job",
                                                                 "max_per_node",
                                                                 "min_per_job",
                                                                 "group_minutes",
                                                                 "group_run_minutes",
                                                                 "per_user_run_minutes",
                                                                 "per_account_run_minutes",
                                                                 "max_minutes_per_job"};
inline constexpr Seconds longest_setting = std::chrono::days(3650);

/// The figures that `parse_machine` makes its machine of.
[[nodiscard]] std::vector<Figure> list_figures(const MachineSource& source);

void read_node_types(const Section& node_types, Machine& machine);
void read_fabric(Section section, Machine& machine);
/// The tables `[fabric.switches.NAME]`.
void read_listed_fabric(const Section& switches, Machine& machine);
void read_storage(const Section& file_systems, const Section& areas, Machine& machine);
/// Refuses a fabric in which a switch has more cables than ports.
void check_ports(const Section& fabric, const Machine& machine);
void read_contention(Section section, Machine& machine);
void read_power(Section section, Machine& machine);
void read_measurements(const Section& measurements, Machine& machine);
void read_licenses(Section section, Machine& machine);
void read_scheduling(Section section, Section priority, Machine& machine);
void read_preemption(Section section, Machine& machine);
void read_switches(const Section& switches, const Section& scheduling, Machine& machine);
void read_qos(const Section& qos, Machine& machine);
void read_accounting(Section section, const Section& accounts, const Section& users, Machine& machine);
void read_partitions(const Section& partitions, Machine& machine);
void check_memberships(const Section& users, const Machine& machine);
void read_reservations(const Section& reservations, Machine& machine);
void read_failures(Section section, Machine& machine);
void read_site(Section section, Machine& machine);
void read_modules(Section section, Modules& modules);
void read_budgets(const Section& budgets, Machine& machine);
void read_commands(const Section& commands, Machine& machine);
void read_login(Section section, Machine& machine);

/// Without the key, the start.
[[nodiscard]] Moment read_moment(Section& section, std::string_view key);

/// A number from 0 to 1.
void read_share(Section& section, std::string_view key, double& share);

/// The keys `preempt_mode` and `grace_time` of a partition or a QOS.
void read_preempted(Section& section, std::optional<PreemptMode>& mode, Seconds& grace_time);

/// A key of a table of resources, with Slurm's name of the resource.
struct TresKey {
    Section table;
    std::string_view key;
    std::string tres;
};
/// Those that `section` has of `billing`, `licenses.NAME` and `gpu_types.NAME` and, with `all`, of a node's resources.
[[nodiscard]] std::vector<TresKey> tres_keys(Section& section, bool all, const Machine& machine);

/// An absolute path without `.` or `..`, which can have these placeholders below its first folder.
void read_folder(Section& section, std::string_view key, std::string& path,
                 std::initializer_list<std::string_view> placeholders);
void check_variable_name(const Section& section, std::string_view key, std::string_view name);

/// The nodes that a host list names. As in Slurm's node sets, it can also have node types, and `ALL` compute nodes.
[[nodiscard]] NodeSet select_nodes(const Section& section, std::string_view key, std::string_view hostlist,
                                   const Machine& machine);

/// A resource's key in limits and billing weights: `cpus`, `memory`, `nodes`, `gpus`, or the name of a gres.
[[nodiscard]] std::string_view resource_key(const Machine& machine, std::size_t tres);

template <class Items>
[[nodiscard]] std::vector<std::string> names_of(const Items& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) names.push_back(item.name);
    return names;
}

/// The id of the `noun` that `key` refers to by `name`.
template <class Id, class T>
[[nodiscard]] Id resolve(const Section& section, std::string_view key, std::string_view noun, std::string_view name,
                         const IdVector<Id, T>& items) {
    if (const auto id = items.find(name)) return *id;
    throw section.error(key, unknown(noun, name, names_of(items)));
}

template <class Id, class T>
[[nodiscard]] std::vector<Id> read_references(Section& section, std::string_view key, std::string_view noun,
                                              const IdVector<Id, T>& items) {
    std::vector<Id> ids;
    for (const std::string& name : section.names(key)) ids.push_back(resolve(section, key, noun, name, items));
    return ids;
}

}  // namespace gemello
