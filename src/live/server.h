#pragma once

#include "live/state_folder.h"

namespace gemello {

/// Runs the folder's twin, for those who connect to `listener`, until it is stopped. False if it could not be started.
[[nodiscard]] bool serve_twin(const StateFolder& folder, int listener);

}  // namespace gemello
