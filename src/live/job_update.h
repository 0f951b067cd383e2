#pragma once

#include <optional>
#include <span>
#include <string>

#include "live/records.h"

namespace gemello {

/// A job on its way through `scontrol update`.
struct JobDraft {
    Submission submission;
    Instant now;
    Seconds time_limit{0};         ///< As it stands, with any default filled in.
    std::optional<Instant> start;  ///< Of a job that runs, put off by the time for which it was suspended.
    std::string admin_comment;

    // What the settings come to.
    bool only_while_pending = false;
    bool only_for_administrators = false;
    std::string complaint;  ///< From Slurm's controller, rather than its command.
};

/// Applies `KEY=VALUE` settings, whose keys may be abbreviated. Throws `SlurmError` for one that is malformed.
void apply_job_settings(std::span<const std::string> settings, JobDraft& draft);

/// A word of `scontrol`, which is `KEY=VALUE`, `KEY+=VALUE`, `KEY-=VALUE` or only a key.
struct KeyValue {
    explicit KeyValue(const std::string& word);

    /// Whether the key is that name, or at least `least` letters of it, in any letter case.
    [[nodiscard]] bool is(std::string_view name, std::size_t least) const;

    std::string key;
    std::string value;
    char sign = 0;
    bool has_value = false;
};

}  // namespace gemello
