#pragma once

#include <string>

#include "live/pmix_records.h"
#include "mpi/pmix_library.h"

namespace gemello {

/// Starts libpmix's server for one node of a step, with its files in `folder`, and tells it the step. Returns the port
/// of 127.0.0.1 where it takes that node's tasks. Throws `Error`.
[[nodiscard]] std::uint16_t host_pmix_job(pmix_server_module_t& callbacks, const MpiWorld& world, std::int32_t node,
                                          const std::string& folder);

[[nodiscard]] pmix_proc_t pmix_process(const MpiWorld& world, std::int32_t rank);

}  // namespace gemello
