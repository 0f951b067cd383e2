#pragma once

#include <array>
#include <limits>

#include "machine/load.h"
#include "machine/provenance.h"
#include "machine/section.h"

// The readers of a machine file's tables. Each fills its part of the machine, and needs those above it.

namespace gemello {

inline constexpr std::int64_t max_nodes = 1'000'000;
inline constexpr std::int64_t max_setting = std::numeric_limits<std::int32_t>::max();
inline constexpr std::array<std::string_view, 3> role_names{"compute", "login", "service"};
inline constexpr std::size_t max_host_name_bytes = 64;
inline constexpr std::array<std::string_view, 5> command_kind_names{"script", "budgets", "storage", "gpus",
                                                                    "containers"};
inline constexpr std::array<std::string_view, 2> topology_names{"fat-tree", "dragonfly+"};

/// The figures that `parse_machine` makes its machine of.
[[nodiscard]] std::vector<Figure> list_figures(const MachineSource& source);

void read_node_types(const Section& node_types, Machine& machine);
void read_fabric(Section section, Machine& machine);
void read_storage(const Section& file_systems, const Section& areas, Machine& machine);
void read_scheduling(Section section, Section priority, Machine& machine);
void read_qos(const Section& qos, Machine& machine);
void read_accounting(Section section, const Section& accounts, const Section& users, Machine& machine);
void read_partitions(const Section& partitions, Machine& machine);
void read_site(Section section, Machine& machine);
void read_modules(Section section, Modules& modules);
void read_budgets(const Section& budgets, Machine& machine);
void read_commands(const Section& commands, Machine& machine);
void read_login(Section section, Machine& machine);

/// An absolute path without `.` or `..`, which can have these placeholders below its first folder.
void read_folder(Section& section, std::string_view key, std::string& path,
                 std::initializer_list<std::string_view> placeholders);
void check_variable_name(const Section& section, std::string_view key, std::string_view name);

/// The nodes that a host list names. As in Slurm's node sets, it can also have node types, and `ALL` compute nodes.
[[nodiscard]] NodeSet select_nodes(const Section& section, std::string_view key, std::string_view hostlist,
                                   const Machine& machine);

/// A resource's key in limits and billing weights: `cpus`, `memory`, `nodes`, `gpus`, or the name of a gres.
[[nodiscard]] std::string_view resource_key(const Machine& machine, std::size_t tres);
[[nodiscard]] inline std::size_t resource_count(const Machine& machine) {
    return Tres::first_gres + machine.gres.size();
}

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
