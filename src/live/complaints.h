#pragma once

/// Slurm's words for why it does not do something to a job.
namespace gemello::complaint {

inline constexpr const char* already_done = "Job/step already completing or completed";
inline constexpr const char* batch_only = "Only batch jobs are accepted or processed";
inline constexpr const char* denied = "Access/permission denied";
inline constexpr const char* disabled = "Requested operation is presently disabled";
inline constexpr const char* finished = "Job has already finished";
inline constexpr const char* no_such_job = "Invalid job id specified";
inline constexpr const char* not_pending = "Job is no longer pending execution";
inline constexpr const char* not_supported = "Requested operation not supported on this system";
inline constexpr const char* pending = "Job is pending execution";
inline constexpr const char* too_many_threads = "Cannot request more threads per core than the job allocation";

}  // namespace gemello::complaint
