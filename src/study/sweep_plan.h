#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <span>

#include "page/page.h"
#include "study/grid.h"
#include "study/sweep.h"

namespace gemello {

/// The runs of a sweep: each seed of the first point, then each of the next. A run's folder is named by a digest of all
/// that it depends on, and appears only when it is whole. So whatever is there can be used, whichever sweep made it.
class SweepPlan {
public:
    /// It reads the trace, and tries every point's machine.
    explicit SweepPlan(const SweepOptions& options);
    explicit SweepPlan(const nlohmann::ordered_json& saved);
    [[nodiscard]] nlohmann::ordered_json saved() const;

    /// The first is `policy`.
    [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
    [[nodiscard]] const std::vector<std::vector<std::string>>& points() const { return points_; }
    [[nodiscard]] const std::vector<std::int64_t>& seeds() const { return seeds_; }
    [[nodiscard]] std::size_t size() const { return points_.size() * seeds_.size(); }

    /// Within the sweep's.
    [[nodiscard]] std::filesystem::path folder(std::size_t run) const;
    /// The command that would make it. It names no folder, so that the same input gives the same bytes.
    [[nodiscard]] PageOrigin origin() const;
    /// `policy=easy, priority.weight_age=10`: the settings that vary, or else the policy.
    [[nodiscard]] std::string point_name(std::size_t point) const;
    /// `policy=easy, priority.weight_age=10, seed 2`.
    [[nodiscard]] std::string title(std::size_t run) const;
    [[nodiscard]] std::vector<std::size_t> missing(const std::filesystem::path& out) const;
    /// Prints what goes wrong, and returns whether the run is there.
    [[nodiscard]] bool make(std::size_t run, const std::filesystem::path& out) const;

private:
    [[nodiscard]] ReplaySettings settings(std::size_t run) const;
    [[nodiscard]] MachineSource fixed_machine() const;
    [[nodiscard]] std::string workload_name(std::int64_t seed) const;
    [[nodiscard]] std::uint64_t prices_of(std::size_t run) const {
        return prices_.at(run / seeds_.size() % prices_.size());
    }
    void write_run(std::size_t run, const std::filesystem::path& out) const;

    ReplaySettings base_;
    WorkloadOptions workload_;
    std::vector<Axis> axes_;
    std::vector<std::vector<std::string>> points_;
    std::vector<std::int64_t> seeds_;
    std::string inputs_;                 ///< A digest of the program, the trace and the machine file.
    std::vector<std::uint64_t> prices_;  ///< A hash of the file of prices, for each point of one policy.
    std::string stamp_;                  ///< The trace's size and time of change when it was read.
};

/// Twelve hexadecimal digits.
[[nodiscard]] std::string digest_of(std::string_view text);

/// Removes what killed runs have left.
void remove_drafts(const std::filesystem::path& out);

/// Makes the runs in processes of their own, which end with this one. It starts no more after one has failed.
void make_here(const SweepPlan& plan, std::span<const std::size_t> runs, const std::filesystem::path& out,
               std::int64_t at_once);

/// Submits the runs as a job array, and waits for it.
void make_on_slurm(const SweepPlan& plan, std::span<const std::size_t> runs, const std::filesystem::path& out,
                   const SweepOptions& options);
/// Waits for an array that a sweep in this folder submitted before it was killed.
void await_earlier_array(const std::filesystem::path& out);

/// The text of `report.html`, from that of `sweep.json` and the runs.
[[nodiscard]] std::string sweep_report(const SweepPlan& plan, const std::filesystem::path& out,
                                       const nlohmann::ordered_json& results);

/// Writes `report.html`, `sweep.json`, `sweep.csv` and `runs.csv`.
[[nodiscard]] ReplayResult gather_results(const SweepPlan& plan, const std::filesystem::path& out);

}  // namespace gemello
