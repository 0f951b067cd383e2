#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "live/accounting_edits.h"
#include "live/clock.h"
#include "machine/load.h"

namespace gemello {

/// What a twin was started with.
struct TwinSettings {
    std::string name;    ///< The machine's own.
    std::string choice;  ///< A built-in name or an absolute path, by which to find the machine again.
    MachineSource source;
    std::int64_t max_jobs = 64;
    std::int64_t max_tasks = 512;
    bool durable = true;  ///< Whether a commit waits for the disk.

    GEMELLO_FIELDS(name, choice, source, max_jobs, max_tasks, durable)
};

/// Why a node takes no new job.
struct NodeNote {
    bool down = false;
    bool drain = false;
    std::string reason;
    std::string user;
    Instant time;

    GEMELLO_FIELDS(down, drain, reason, user, time)
};

/// Nodes that are set aside for a time. Lists are joined by commas.
struct Reservation {
    std::string name;
    std::string nodes;
    Instant start;
    Instant end;
    std::string users;
    std::string accounts;
    std::string partition;
    std::string flags;  ///< As Slurm prints them: `MAINT,SPEC_NODES`.
    Seconds every{0};   ///< It comes again after so long; 0 for once.

    GEMELLO_FIELDS(name, nodes, start, end, users, accounts, partition, flags, every)
};

/// The trace whose jobs keep the machine busy.
struct BackgroundLoad {
    std::string file;  ///< Empty for none.
    Instant origin;    ///< When its first job was submitted.
    std::int64_t jobs_read = 0;
    std::int64_t jobs_refused = 0;
    std::string first_refusal;

    GEMELLO_FIELDS(file, origin, jobs_read, jobs_refused, first_refusal)
};

/// What has been done to a twin's machine since its file was read.
struct Operations {
    TwinClock clock;
    std::map<std::string, NodeNote> nodes;
    std::vector<Reservation> reservations;                ///< Those that have not ended.
    std::map<std::string, std::string> partition_states;  ///< Those that differ from the machine file's.
    std::vector<std::string> overrides;                   ///< From `scontrol update`, in the form of `--set`.
    std::vector<AccountingEdit> edits;
    BackgroundLoad load;
    std::int64_t reservations_made = 0;
    Instant first_day;  ///< Budgets count from it.

    GEMELLO_FIELDS(clock, nodes, reservations, partition_states, overrides, edits, load, reservations_made, first_day)
};

/// The machine as it is now. Throws `Error`.
[[nodiscard]] Machine machine_of(const TwinSettings& settings, const Operations& operations);

/// In the order of `PartitionMode`.
inline constexpr std::array<std::string_view, 4> partition_state_words{"UP", "DOWN", "DRAIN", "INACTIVE"};

/// One of those words.
[[nodiscard]] std::string partition_state(const Partition& partition, const Operations& operations);

}  // namespace gemello
