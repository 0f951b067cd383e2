#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <span>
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

/// A figure of `summary.json` by which runs are compared.
struct Metric {
    enum class Unit : std::uint8_t { seconds, share, count, factor, watts, megawatt_hours };

    const char* key;
    const char* title;
    Unit unit;
    int direction = -1;  ///< 1 if more is better; 0 if that cannot be said.

    [[nodiscard]] std::string text(double value) const;
    /// With its sign.
    [[nodiscard]] std::string change(double difference) const;
};

[[nodiscard]] std::span<const Metric> run_metrics();
/// That of the mean wait, by which any span of time can be shown.
[[nodiscard]] const Metric& wait_metric();

}  // namespace gemello
