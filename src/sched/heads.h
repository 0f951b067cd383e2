#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "sched/job.h"

namespace gemello {

/// The jobs for which a main pass found no room, in its order. Each job that names its nodes is one, so they can be
/// many: adding one does not touch the job, and they are indexed only for those who ask much.
class Heads {
public:
    void clear();
    void add(const Job* job, std::uint32_t turn, PartitionId partition) { all_.push_back({job, turn, partition}); }
    /// The last one keeps later jobs from all the nodes of its partition.
    void close_partition() { closers_.push_back(all_.size() - 1); }

    [[nodiscard]] bool empty() const { return all_.empty(); }
    [[nodiscard]] bool closes_any() const { return !closers_.empty(); }
    [[nodiscard]] bool has(const Job& job) const { return position_of(job).has_value(); }
    [[nodiscard]] bool has_task_of(JobId array) const;
    /// Whether the job is one, and those before it keep it from nodes enough.
    [[nodiscard]] bool is_shut_out(const Job& job, const Machine& machine) const;

private:
    struct Head {
        const Job* job = nullptr;
        std::uint32_t turn = 0;
        PartitionId partition{};

        /// A job may have ended since the pass, and another have its memory.
        [[nodiscard]] bool lasts() const { return job->turn == turn && job->phase != Job::Phase::unused; }
    };

    [[nodiscard]] std::optional<std::size_t> position_of(const Job& job) const;

    std::vector<Head> all_;
    std::vector<std::size_t> closers_;
    mutable std::size_t searches_ = 0;
    mutable absl::flat_hash_map<const Job*, std::size_t> positions_;
    mutable absl::flat_hash_map<JobId, std::vector<Head>> by_array_;
    mutable std::size_t in_positions_ = 0;  ///< So many of `all_` are in each index.
    mutable std::size_t in_arrays_ = 0;
};

}  // namespace gemello
