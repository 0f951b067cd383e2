#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "live/state_folder.h"
#include "live/step_records.h"

namespace gemello {

/// The processes that run a step. They and all below them are that step's, and not its batch script's.
inline constexpr std::array<std::string_view, 2> step_keepers{"srun", shepherd_name};

/// One process at one moment. The counts include the children that it has waited for.
struct ProcessReading {
    pid_t id = 0;
    std::int64_t user_ms = 0;
    std::int64_t system_ms = 0;
    std::int64_t pages = 0;
    std::int64_t rss_kib = 0;
    std::int64_t vm_kib = 0;
    std::int64_t read_bytes = 0;
    std::int64_t written_bytes = 0;
};

[[nodiscard]] std::vector<pid_t> children_of(pid_t parent);

/// A process and its descendants, without the steps that they started.
[[nodiscard]] std::vector<ProcessReading> read_family(pid_t root);

/// The number after `label` in a file such as `/proc/ID/status`; 0 if there is none.
[[nodiscard]] std::int64_t labelled_number(std::string_view text, std::string_view label);

/// What a task and its descendants have used so far. Shepherds keep these in files, byte for byte.
struct Gauge {
    ProcessReading most;  ///< Its `id` is the task's, or 0 once that has ended.
    std::int32_t rank = 0;
    bool out_of_memory = false;
    std::int64_t rss_kib = 0;        ///< Now.
    std::int64_t charged_kib = 0;    ///< What of that counts towards a limit. It is 0 while no limit is near.
    std::int64_t most_file_kib = 0;  ///< Of resident pages that did not count.

    void take(const std::vector<ProcessReading>& family);
    [[nodiscard]] Usage usage(const std::string& node) const;
};

/// Where a job's shepherds on a node keep their gauges, in a file named as their step. The name has the version of
/// the files' layout.
[[nodiscard]] std::filesystem::path gauge_folder(const StateFolder& folder, JobId job, const std::string& node);

[[nodiscard]] std::vector<Gauge> read_gauges(const std::filesystem::path& file);

/// A child that has ended, with all that it used.
struct Reaped {
    pid_t id = 0;  ///< 0 if all children still run, and negative if there are none.
    int status = 0;
    ProcessReading used;  ///< `rss_kib` is the peak of the largest process.
};

/// It does not wait.
[[nodiscard]] Reaped reap_child();

}  // namespace gemello
