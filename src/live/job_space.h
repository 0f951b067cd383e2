#pragma once

#include <filesystem>
#include <string>

#include "live/protocol.h"
#include "live/state_folder.h"

namespace gemello {

// A running job's folder in the twin holds its `/tmp` of each node, and its `/dev/shm`. In the site's view these are
// file systems in memory, of the size that the partition's rule gives.

/// A larger job's `/tmp` is a folder without a size, for each mount slows the start of all tasks.
inline constexpr std::size_t most_sized_nodes = 64;

/// Throws `Error`.
void make_job_space(const StateFolder& folder, const Machine& machine, const Submission& submission,
                    const JobRecord& job);
void remove_job_space(const StateFolder& folder, JobId job);

/// It is made if need be.
[[nodiscard]] std::filesystem::path private_tmp(const StateFolder& folder, JobId job, const std::string& node);
/// It exists only if the job has one.
[[nodiscard]] std::filesystem::path private_shm(const StateFolder& folder, JobId job);

/// `$TMPDIR` by the rule of the job's partition; empty if that has none.
[[nodiscard]] std::string ruled_tmpdir(const Machine& machine, const JobRecord& job);

}  // namespace gemello
