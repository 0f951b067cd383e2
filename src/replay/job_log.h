#pragma once

#include <filesystem>
#include <future>
#include <string>
#include <vector>

#include "base/output_file.h"
#include "base/relay.h"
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

/// Writes `jobs.csv`, a row for each job in the order of their starts. A thread of its own makes the text.
class JobLog {
public:
    JobLog(const Machine& machine, const std::filesystem::path& path);
    JobLog(const JobLog&) = delete;
    JobLog& operator=(const JobLog&) = delete;
    ~JobLog() { relay_.close(); }

    /// Fills in `waiting.columns`.
    void begin_row(const TraceJob& job, WaitingJob& waiting) const;
    void add(const WaitingJob& job, const Run& run);
    void commit();

private:
    struct Row {
        std::array<std::int64_t, 3> times;
        std::array<std::int64_t, 4> sizes;
        PartitionId partition;
        QosId qos;
        JobState state;
        std::uint32_t columns_size;
        std::uint32_t range_count;
    };

    /// Each row's columns and ranges follow those of the row before.
    struct Batch {
        std::vector<Row> rows;
        std::string columns;
        std::vector<NodeRange> ranges;
    };

    void hand_over();
    void write_batches();
    [[nodiscard]] char* write_row(const Row& row, const char* columns, const NodeRange* ranges, char* out) const;

    const Machine& machine_;
    OutputFile file_;
    IdVector<PartitionId, std::string> partitions_;
    IdVector<QosId, std::string> qos_;
    Batch batch_;
    Relay<Batch> relay_;
    std::future<void> writer_;
};

}  // namespace gemello
