#pragma once

#include <string>
#include <vector>

#include "live/environment.h"
#include "request/job_options.h"

// The options of Pyxis, NVIDIA's plugin that runs tasks in containers.

namespace gemello {

/// The words to put before a task's command; none if the options ask for no container.
[[nodiscard]] std::vector<std::string> container_launcher(const JobOptions& options, const StateFolder& folder);

/// The image, and what is mounted in it.
[[nodiscard]] std::vector<std::string> container_paths(const JobOptions& options);

/// Passes the options of an allocation on to its steps.
void describe_container(Environment& environment, const JobOptions& options);

}  // namespace gemello
