#pragma once

#include <array>

#include "live/environment.h"
#include "live/protocol.h"
#include "machine/machine.h"

namespace gemello {

/// They name the file from which Open MPI 4 and 5 take a node's sockets and cores, in place of this host's.
inline constexpr std::array mpi_topology_variables{"OMPI_MCA_hwloc_base_topo_file",
                                                   "PRTE_MCA_prte_hwloc_use_topo_file"};

/// Tells MPI libraries to keep to shared memory and the loopback interface, and to share this host's cores.
void settle_mpi_on_host(Environment& environment);

/// Writes such a file for each node type.
void write_mpi_topologies(const StateFolder& folder, const Machine& machine);

/// Adds what Open MPI must know of a running job's nodes.
void describe_nodes_to_mpi(Environment& environment, const StateFolder& folder, const News& news);

}  // namespace gemello
