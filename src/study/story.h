#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "replay/replay.h"

namespace gemello {

/// A job that stood in another's way.
struct Blocker {
    std::string user;
    std::string account;
    std::int64_t nodes = 0;
    std::int64_t cpus = 0;
    Seconds time{0};  ///< For which it did.
};

/// All the time for which a job waited for one reason.
struct WaitCause {
    std::string reason;  ///< Slurm's word.
    Seconds time{0};
    std::string detail;                       ///< The limit, the reservation or the dependency, in words.
    std::map<std::string, Blocker> blockers;  ///< By id.
    std::int64_t went_ahead = 0;              ///< The jobs that started in its partitions meanwhile.
    std::int64_t overtook = 0;                ///< Those of them that were submitted after it.
};

/// What became of one job of a run. Times are those of `jobs.csv`.
struct JobStory {
    struct Event {
        std::int64_t at = 0;
        std::string kind;
        std::string text;
        std::vector<std::string> jobs;  ///< That brought it about.
    };

    struct Stretch {
        std::int64_t from = 0;
        std::int64_t to = 0;
        std::string reason;
    };

    struct Row {
        std::int64_t start = 0;
        std::int64_t end = 0;
        std::string state;
        std::string nodelist;

        bool operator==(const Row&) const = default;
    };

    std::string id;
    std::string user;
    std::string account;
    std::string partition;
    std::string qos;
    std::optional<std::int64_t> submit;
    std::optional<Row> row;
    std::optional<std::int64_t> recorded_start;
    std::string skipped;  ///< The reason, as `jobs_skipped` has it.
    std::string skip_cause;
    std::vector<WaitCause> causes;
    std::vector<Stretch> stretches;
    std::vector<Event> events;
    Instant origin;    ///< The date of time 0; the epoch if there is none.
    std::string note;  ///< Why the story is only what `jobs.csv` shows, if it is.
};

[[nodiscard]] ReplayResult tell_story(const JobStory& story);

}  // namespace gemello
