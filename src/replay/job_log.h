#pragma once

#include <filesystem>
#include <future>
#include <string>
#include <vector>

#include "base/output_file.h"
#include "base/relay.h"
#include "replay/replayed_job.h"
#include "replay/wait_table.h"
#include "sched/controller.h"
#include "trace/pseudonyms.h"
#include "trace/trace.h"

namespace gemello {

/// Writes `jobs.csv`, a row for each job in the order of their ends. A thread of its own makes the text, and sums up
/// the waits.
class JobLog {
public:
    JobLog(const Machine& machine, const std::filesystem::path& path, bool anonymize, bool sum_waits);
    JobLog(const JobLog&) = delete;
    JobLog& operator=(const JobLog&) = delete;
    ~JobLog() { relay_.close(); }

    void count_from(Instant origin) { origin_ = origin; }
    /// Fills in `record.names`.
    void begin_row(const TraceJob& job, ReplayedJob& record);
    void add(const ReplayedJob& job, const Run& run);
    /// No row comes after it.
    [[nodiscard]] const WaitTable& finish();
    [[nodiscard]] OutputFile& file() { return file_; }

private:
    struct Row {
        std::array<std::int64_t, 3> times;
        std::array<std::int64_t, 4> sizes;
        std::int64_t eligible;
        std::int64_t recorded_start;  ///< Negative if it is not known.
        std::int64_t suspended;
        std::int64_t joules;
        std::int32_t restarts;
        PartitionId partition;
        QosId qos;
        JobState state;
        std::array<std::uint32_t, 3> name_ends;
        std::uint32_t range_count;
    };

    /// Each row's names and ranges follow those of the row before.
    struct Batch {
        std::vector<Row> rows;
        std::string names;
        std::vector<NodeRange> ranges;
    };

    void hand_over();
    void write_batches();
    [[nodiscard]] char* write_row(const Row& row, const char* names, const NodeRange* ranges, char* out) const;

    const Machine& machine_;
    OutputFile file_;
    Instant origin_;
    std::optional<Pseudonyms> pseudonyms_;
    IdVector<PartitionId, std::string> partitions_;
    IdVector<QosId, std::string> qos_;
    bool sum_waits_;
    WaitTable waits_;
    Batch batch_;
    Relay<Batch> relay_;
    std::future<void> writer_;
};

}  // namespace gemello
