#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "machine/load.h"

namespace gemello {

class Watcher;
struct TraceReading;

/// How a trace is read, as the command line has it.
struct TraceChoice {
    std::string path;
    std::string since;  ///< Where its window starts: a date, or `none`. Empty goes by the trace.
    std::string time_format;
    std::string dumped;
};

/// All that a schedule depends on, but for the trace's content.
struct ReplaySettings {
    TraceChoice trace;
    MachineSource machine;
    std::string policy;
    /// The first is the trace and the machine as they are. Each other puts off submissions by up to `jitter`, and adds
    /// to the seed of the machine's failures.
    std::int64_t seed = 1;
    Seconds jitter{60};
};

struct ReplayOptions {
    TraceChoice trace;
    MachineChoice machine;  ///< With no name, an SWF trace runs on a flat machine of its own size.
    std::string policy;     ///< Empty is `easy` on a flat machine, else `slurm`.
    std::int64_t seed = 1;
    std::string jitter = "60s";
    bool anonymize = false;
    bool no_report = false;
    std::string out;
};

struct ReplayResult {
    std::string json;
    std::string table;
};

[[nodiscard]] const std::vector<std::string>& policy_names();

[[nodiscard]] TraceReading reading_for(const TraceChoice& trace);

/// With the defaults filled in, for which it may read the start of the trace.
[[nodiscard]] ReplaySettings settings_for(const ReplayOptions& options);

/// Writes a run's files into `options.out`. If it throws, that folder is as it was.
[[nodiscard]] ReplayResult replay(const ReplayOptions& options);

/// The same as one of many: it shows no progress, and leaves the other CPUs alone. A trace's path that is relative
/// starts from `out`.
void replay_quietly(const ReplaySettings& settings, const std::string& out);

/// Replays without writing anything.
void watch_replay(const ReplaySettings& settings, const TraceReading& reading, Watcher& watcher);

}  // namespace gemello
