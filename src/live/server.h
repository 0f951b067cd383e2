#pragma once

#include "live/state_folder.h"

namespace gemello {

/// Runs the folder's twin, for those who connect to `listener`, until it is stopped. Throws if its store fails.
void serve_twin(const StateFolder& folder, int listener);

}  // namespace gemello
