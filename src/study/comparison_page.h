#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

namespace gemello {

struct NamedRun {
    std::string name;
    std::filesystem::path folder;
};

/// The `Run`s of `web/src/report/runs.ts`, from their files. They share the bytes that one replay's page has. Throws
/// `Error`.
[[nodiscard]] std::string shown_runs(std::span<const NamedRun> runs);

/// The `Comparison` of `web/src/report/comparison.ts`, from the JSON of `compare_runs` and of `shown_runs`.
[[nodiscard]] std::string shown_comparison(std::span<const NamedRun> runs, std::string_view compared,
                                           std::string_view shown);

/// `run_metrics`, for a page.
[[nodiscard]] nlohmann::ordered_json metrics_json();

}  // namespace gemello
