#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "live/charges.h"
#include "live/protocol.h"

namespace gemello {

/// A twin's settings and jobs, in SQLite. Writes gather in one transaction until `commit`; reads see them at once.
/// If the disk fails them they throw `std::runtime_error`, which is no `Error`, as no request is to blame.
class Store {
public:
    /// Creates the file if need be. Throws `Error` if it is damaged, or of a later format, and then leaves it
    /// untouched.
    explicit Store(const std::filesystem::path& file, bool durable = true);
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    ~Store();

    void put(const TwinSettings& settings);
    void put(const Submission& submission, const Script& script);
    void put(const Operations& operations);
    void put(const Charges& charges);
    void put(const JobRecord& job);
    void put(const Step& step);
    /// The reply to a request, in case a crash keeps it from the client. It is kept for an hour at least.
    void put_receipt(std::uint64_t token, const Reply& reply);
    /// Once no job will run it. It holds the user's environment.
    void drop_script(JobId submission);
    void drop_scripts_ended_before(Instant time);
    /// Keeps a run that has ended among the job's earlier ones, and moves its steps there.
    void archive(const JobRecord& job);
    void commit();

    /// By the steady wall.
    [[nodiscard]] WallTime last_commit() const;
    [[nodiscard]] std::optional<TwinSettings> settings();
    [[nodiscard]] Operations operations();
    [[nodiscard]] Charges charges();
    [[nodiscard]] std::optional<Reply> receipt(std::uint64_t token);
    [[nodiscard]] Script script(JobId submission);
    [[nodiscard]] std::optional<JobId> last_job();
    [[nodiscard]] Listing history(const ListJobs& query);
    /// All jobs of the submissions that are unfinished, or ended at most `memory` before the oldest such one or `now`.
    [[nodiscard]] Listing recent(Instant now, Seconds memory);

private:
    struct Database;
    std::unique_ptr<Database> database_;
};

// These write nothing, and are for a store that no process has open.

/// Throws `Error` if the file's header names a later format.
void refuse_later_format(const std::filesystem::path& file);

/// Reads all of the folder's store, if it has one. Throws `Error` if it is damaged or of a later format.
void inspect_store(const StateFolder& folder);

}  // namespace gemello
