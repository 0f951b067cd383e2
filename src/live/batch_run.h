#pragma once

#include <optional>
#include <string>

#include "live/protocol.h"
#include "live/state_folder.h"

namespace gemello {

// The daemon's side of a batch job's shepherd. They meet in the job's folder, so that a later daemon can take over:
// orders go through a FIFO there, which shows an error to its writer when the shepherd ends, and reports go to a file.

/// The absolute names of a batch job's standard streams.
struct BatchFiles {
    std::string input;
    std::string output;
    std::string error;
};

[[nodiscard]] BatchFiles batch_files(const Submission& submission, const JobRecord& job);

[[nodiscard]] std::filesystem::path orders_file(const StateFolder& folder, JobId job);

/// Returns where to write the shepherd's orders. If it throws, nothing was started and `errno` tells why.
[[nodiscard]] Fd start_batch(const StateFolder& folder, const News& news, Script script);

/// Likewise for a shepherd that an earlier daemon started; no descriptor if it has ended.
[[nodiscard]] Fd rejoin_batch(const StateFolder& folder, JobId job);

/// Kills what is left of a job whose shepherd was lost.
void kill_strays(const StateFolder& folder, JobId job);

/// Of the job's present run. None if the script never started, and one without a rank if its end is not known.
[[nodiscard]] std::optional<Report> last_report(const StateFolder& folder, const JobRecord& job);

}  // namespace gemello
