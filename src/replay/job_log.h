#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/output_file.h"
#include "sched/controller.h"
#include "trace/trace.h"

namespace gemello {

/// What a replay keeps of a job from its submission to its start.
struct WaitingJob {
    std::vector<char> columns;  ///< Starts with its first fields of `jobs.csv`, in `columns_size` bytes.
    std::size_t columns_size = 0;
    Instant submit;
    Seconds run{};
    JobState outcome = JobState::completed;
    std::int64_t line = 0;
};

/// Writes `jobs.csv`, a row as each job starts.
class JobLog {
public:
    JobLog(const Machine& machine, const std::filesystem::path& path);

    /// Fills in `waiting.columns`.
    void begin_row(const TraceJob& job, WaitingJob& waiting) const;
    void add(const WaitingJob& job, const Run& run);
    void commit();

private:
    char* make_room(std::size_t bytes);
    char* write_nodelist(const Allocation& allocation, char* out);

    const Machine& machine_;
    OutputFile file_;
    IdVector<PartitionId, std::string> partitions_;
    IdVector<QosId, std::string> qos_;
    std::vector<char> buffer_;
    std::size_t used_ = 0;
    std::vector<NodeRange> ranges_;
};

}  // namespace gemello
