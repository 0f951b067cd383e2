#pragma once

#include <string>

#include "study/story.h"

namespace gemello {

/// Replays a run again as far as the job, and notes at every instant what it waits for. The story has no `id` if the
/// trace lacks the job.
[[nodiscard]] JobStory inquire(const ReplaySettings& settings, const std::string& job);

/// Whether a row's id is the job's: the same, the range of an array that has the task, or the first component.
[[nodiscard]] bool is_id_of(std::string_view row, std::string_view job);

}  // namespace gemello
