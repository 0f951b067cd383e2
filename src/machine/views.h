#pragma once

#include <span>
#include <string>
#include <vector>

#include "machine/machine.h"
#include "machine/provenance.h"

// The forms in which `describe` and `machines` print a machine.

namespace gemello {

[[nodiscard]] std::string machine_sheet(const Machine& machine, std::span<const Figure> figures);

/// It has `figures` only if there are any.
[[nodiscard]] std::string machine_json(const Machine& machine, std::span<const Figure> figures);
[[nodiscard]] std::string node_json(const Machine& machine, NodeIndex node);
[[nodiscard]] std::string totals_json(std::span<const Machine> machines);

[[nodiscard]] std::vector<std::string> partitions_of(const Machine& machine, NodeIndex node);

[[nodiscard]] inline bool is_default_partition(const Machine& machine, const Partition& partition) {
    return !machine.require_partition && machine.partitions.id_of(partition) == machine.default_partition;
}

/// Those of the fabric or, without one, those that Slurm is told of.
[[nodiscard]] inline std::int64_t switch_count(const Machine& machine) {
    return machine.fabric.switches() > 0 ? machine.fabric.switches() : std::ssize(machine.switches);
}

template <class Id, class T>
[[nodiscard]] std::vector<std::string> names_of(const std::vector<Id>& ids, const IdVector<Id, T>& items) {
    std::vector<std::string> names;
    names.reserve(ids.size());
    for (const Id id : ids) names.push_back(items[id].name);
    return names;
}

}  // namespace gemello
