#pragma once

#include <string>

#include "machine/machine.h"

namespace gemello {

/// Writes `hwloc_xml` of a node type, which may also be given by one of its nodes, to `out`: a file, `-` for standard
/// output, or a folder. Without a type, a file gets the first of compute nodes, and a folder gets each as `TYPE.xml`.
/// Returns what to print. Throws `Error`.
[[nodiscard]] std::string export_hwloc(const Machine& machine, const std::string& node_type, const std::string& out,
                                       bool json);

}  // namespace gemello
