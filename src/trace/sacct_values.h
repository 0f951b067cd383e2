#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "request/job_request.h"

namespace gemello {

/// `[D-][HH:]MM:SS`, as sacct prints it, without any fraction of a second; or a bare count of `unit`.
[[nodiscard]] std::optional<Seconds> parse_sacct_duration(std::string_view text, std::optional<Seconds> unit);

/// A count, which sacct may shorten to `2K` or `1.50K`, where K is 1024.
[[nodiscard]] std::optional<std::int64_t> parse_sacct_count(std::string_view text);

/// An amount of memory, and what it is for. `MemoryPer::unset` means the whole job.
struct SacctMemory {
    std::int64_t mib = 0;
    MemoryPer per = MemoryPer::unset;
};

/// `1.50T`; before Slurm 21.08, ReqMem also has `4Gn` for each node and `500Mc` for each CPU.
[[nodiscard]] std::optional<SacctMemory> parse_sacct_memory(std::string_view text);

/// What a row says that a job holds in all. 0 is not said. The texts point into the row.
struct JobTotals {
    struct Gres {
        std::string_view name;
        std::int64_t count = 0;
    };

    std::int64_t nodes = 0;
    std::int64_t cpus = 0;
    std::int64_t gpus = 0;
    SacctMemory memory;
    std::string_view gpu_type;
    std::vector<Gres> gres;
    std::vector<Gres> licenses;

    void clear();
    /// Takes from a list such as `cpu=8,gres/gpu:a100=1,mem=60G` the figures that are still missing. A GPU type counts
    /// only if it was `requested`. False if the list is malformed.
    [[nodiscard]] bool add_tres(std::string_view list, bool requested);
    /// Sets the fields of `geometry` that a trace can give, but for the constraint. The counts must fit its fields.
    void shape(Geometry& geometry) const;
};

}  // namespace gemello
