#pragma once

#include <vector>

#include "base/fd.h"

namespace gemello {

/// Copies standard input to each of the pipes, in the background and for as long as this process lasts. It reads as
/// fast as the fastest reader, so a task that never reads holds up no other.
void broadcast_input(std::vector<Fd> pipes);

}  // namespace gemello
