#pragma once

#include <string>

#include "machine/machine.h"

namespace gemello {

/// A node as it is built, in the XML of hwloc 2. The CPUs that jobs can have bear Slurm's numbers as their physical
/// ones, and those that the site keeps follow. Throws `Error` if its NUMA domains and sockets make no tree.
[[nodiscard]] std::string hwloc_xml(const NodeType& type, const std::string& node_name);

}  // namespace gemello
