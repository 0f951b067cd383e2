#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace gemello {

/// A row of `jobs.csv`. Its texts last until the next is read.
struct LoggedJob {
    std::string_view id, user, account, partition, qos, state, nodelist;
    std::int64_t submit = 0;
    std::int64_t start = 0;
    std::int64_t end = 0;
    std::int64_t nodes = 0;
    std::int64_t cpus = 0;
    std::int64_t gpus = 0;
};

// These throw `Error` if the folder is no run's, or its file is damaged.

/// The folder of a run that is named by it, or by one of its files.
[[nodiscard]] std::filesystem::path run_folder(const std::string& name);
void read_job_log(const std::filesystem::path& run, const std::function<void(const LoggedJob&)>& visit);
[[nodiscard]] nlohmann::ordered_json read_summary(const std::filesystem::path& run);

}  // namespace gemello
