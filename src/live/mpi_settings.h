#pragma once

#include "live/environment.h"

namespace gemello {

/// Tells MPI libraries to keep to shared memory and the loopback interface, and to share this host's few cores. What
/// the user has set stays.
void settle_mpi_on_host(Environment& environment);

}  // namespace gemello
