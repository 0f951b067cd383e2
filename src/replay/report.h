#pragma once

#include <map>
#include <optional>
#include <string>

#include "page/page.h"
#include "replay/course.h"
#include "replay/replay.h"
#include "replay/summary.h"
#include "replay/wait_table.h"

namespace gemello {

inline constexpr const char* report_file_name = "report.html";
inline constexpr const char* load_file_name = "load.csv";

/// What a page shows of one replay, alone or beside others.
struct ShownRun {
    std::string name;
    Course load{Course::load_columns};
    Course power{Course::power_columns};
    std::string occupancy = "null";  ///< JSON.
    std::map<std::string, Skipped> skipped;
    std::optional<PageOrigin> origin;

    /// With so many spans of each course made one.
    [[nodiscard]] std::string json(std::size_t together = 1) const;
};

/// A replay that has ended. If it is `anonymous`, there is no name or path.
[[nodiscard]] ShownRun show_run(const Machine& machine, const Summary& summary, const ReplaySettings& settings,
                                bool anonymous);

/// The command that would make the run. It names no folder, so that the same input gives the same bytes.
[[nodiscard]] PageOrigin origin_of_run(const ReplaySettings& settings);
/// The words of that command that name the trace and the machine, and say how to read the trace.
[[nodiscard]] std::vector<std::string> input_words(const ReplaySettings& settings);

/// The text of `report.html`. `json` is that of `summary.json`.
[[nodiscard]] std::string replay_report(const Machine& machine, const Summary& summary, std::string_view json,
                                        const ShownRun& run, const WaitTable& waits);

}  // namespace gemello
