#include "live/store.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <set>

#include "base/error.h"
#include "base/ids.h"
#include "base/text.h"
#include "live/codec.h"
#include "live/state_folder.h"
#include "live/steady_wall.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

constexpr int busy_timeout_ms = 10'000;

// Each makes the next format from the one before. A job's `ended` is the end of time until it is over.
constexpr std::array migrations{R"(
    CREATE TABLE settings (id INTEGER PRIMARY KEY, record BLOB NOT NULL);
    CREATE TABLE submissions (id INTEGER PRIMARY KEY, record BLOB NOT NULL);
    CREATE TABLE scripts (id INTEGER PRIMARY KEY, record BLOB NOT NULL);
    CREATE TABLE jobs (id INTEGER PRIMARY KEY, submission INTEGER NOT NULL, ended INTEGER NOT NULL, record BLOB NOT NULL);
    CREATE INDEX jobs_by_submission ON jobs (submission);
    CREATE TABLE steps (job INTEGER, id INTEGER, record BLOB NOT NULL, PRIMARY KEY (job, id)) WITHOUT ROWID;
)",
                                R"(
    CREATE TABLE earlier_runs (job INTEGER, run INTEGER, record BLOB NOT NULL, PRIMARY KEY (job, run)) WITHOUT ROWID;
)",
                                R"(
    CREATE TABLE last_commit (wall_us INTEGER NOT NULL);
    INSERT INTO last_commit VALUES (0);
    CREATE TABLE receipts (token INTEGER PRIMARY KEY, wall_us INTEGER NOT NULL, record BLOB NOT NULL);
)"};
/// It stands for all that a state folder holds: a change to any part that an older release would misread takes a new
/// one, even with an empty migration, and a stored state in `tests/stored`.
constexpr int format_version = migrations.size();
constexpr int first_format_with_last_commit = 3;

// These are stored by number, so a new value goes at the end.
static_assert(index(JobState::requeued) == 12 && index(MemoryPer::gpu) == 3 &&
              index(Dependency::Kind::singleton) == 5 && index(AccountingEdit::Verb::remove) == 3 &&
              index(AccountingEdit::Entity::qos) == 2 && index(AccountingSetting::Change::reduce) == 2);

constexpr std::string_view damage_advice = "put back a copy, or remove the folder to start afresh";

void check_format(const fs::path& file, std::int64_t version) {
    if (version <= format_version) return;
    throw Error(
        file.string(), 0,
        fmt::format("its format is {}, and this gemello reads up to {}; use a later release", version, format_version));
}

std::string cause_of(const SQLite::Exception& error, const SQLite::Database& sqlite) {
    const int code = error.getErrorCode();
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) return fmt::format("{}; {}", error.what(), damage_advice);
    const int system = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(sqlite.getHandle()) : 0;
    return system == 0 ? error.what() : fmt::format("{} ({})", error.what(), std::strerror(system));
}

/// SQLite takes a damaged log for a short one, and silently drops the commits after the damage. This file repeats the
/// time of the last commit, after it is made, so that such a loss shows.
fs::path witness_of(const fs::path& file) {
    return file.parent_path() / "last_commit";
}

/// Returns the format and the time of the last commit. Throws `Error` if the store is of no use to this release.
std::pair<int, std::int64_t> verify(SQLite::Database& sqlite, const fs::path& file) {
    // It is read first, as a daemon may be committing.
    const auto witnessed = parse_number<std::int64_t>(trim(read_file_up_to(witness_of(file), 32)));
    const int version = sqlite.execAndGet("PRAGMA user_version").getInt();
    check_format(file, version);
    const std::int64_t stored =
        version < first_format_with_last_commit ? 0 : sqlite.execAndGet("SELECT wall_us FROM last_commit").getInt64();
    if (witnessed.value_or(0) <= stored) return {version, stored};
    throw Error(file.string(), 0,
                fmt::format("it lacks the latest changes, so it is an older copy or {}-wal is damaged; to go on "
                            "without them, though jobs may then run again, remove {}",
                            file.filename().string(), witness_of(file).string()));
}

/// Else closing would move the log into the file, or delete one that is damaged.
void keep_log_at_close(SQLite::Database& sqlite, bool keep) {
    sqlite3_db_config(sqlite.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keep ? 1 : 0, nullptr);
}

bool has_log(const fs::path& file) {
    return access((file.string() + "-wal").c_str(), F_OK) == 0;
}

/// It will hold the environments of jobs, and SQLite gives its other files the same mode.
fs::path made_private(const fs::path& file) {
    if (!Fd(open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) && errno != EEXIST)
        throw system_error("cannot write " + file.string());
    return file;
}

std::int64_t key(JobId id) {
    return static_cast<std::int64_t>(id);
}

std::int64_t key(Instant time) {
    return time.time_since_epoch().count();
}

using Keys = std::initializer_list<std::int64_t>;

}  // namespace

struct Store::Database {
    fs::path file;
    SQLite::Database sqlite;
    std::map<const char*, SQLite::Statement> statements;
    bool writing = false;
    bool changed = false;
    std::int64_t last_commit_us = 0;
    std::int64_t receipts_dropped_us = 0;
    bool durable;
    Fd witness;

    Database(const fs::path& path, bool is_durable)
        : file(made_private(path)),
          sqlite(file.string(), SQLite::OPEN_READWRITE, busy_timeout_ms),
          durable(is_durable) {}

    [[nodiscard]] std::runtime_error failure(const SQLite::Exception& error) const {
        return std::runtime_error(fmt::format("{}: {}", file.string(), cause_of(error, sqlite)));
    }

    SQLite::Statement& prepare(const char* sql, Keys keys) {
        SQLite::Statement& statement = statements.try_emplace(sql, sqlite, sql).first->second;
        statement.tryReset();
        int position = 0;
        for (const std::int64_t value : keys) statement.bind(++position, value);
        return statement;
    }

    void write(const char* sql, Keys keys, std::string_view record = {}) try {
        if (!std::exchange(writing, true)) sqlite.exec("BEGIN IMMEDIATE");
        SQLite::Statement& statement = prepare(sql, keys);
        if (!record.empty()) {
            statement.bindNoCopy(static_cast<int>(keys.size()) + 1, record.data(), static_cast<int>(record.size()));
        }
        changed |= statement.exec() > 0;
    } catch (const SQLite::Exception& error) {
        throw failure(error);
    }

    void commit() try {
        const bool stamped = changed;
        if (stamped) {
            int moved = 0;
            sqlite3_file_control(sqlite.getHandle(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
            if (moved != 0) throw std::runtime_error(file.string() + ": it was removed or replaced while in use");
            last_commit_us = std::max(last_commit_us + 1, steady_wall().time_since_epoch().count());
            write("UPDATE last_commit SET wall_us = ?", {last_commit_us});
        }
        changed = false;
        if (std::exchange(writing, false)) sqlite.exec("COMMIT");
        if (!stamped || !durable) return;
        // A witness that is behind does no harm, so it needs neither the disk nor success.
        if (!witness) witness = Fd(open(witness_of(file).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
        lseek(witness.get(), 0, SEEK_SET);
        write_all(witness.get(), fmt::format("{:<31}\n", last_commit_us));
    } catch (const SQLite::Exception& error) {
        throw failure(error);
    }

    template <class T>
    void read(const char* sql, Keys keys, std::vector<T>& records) try {
        SQLite::Statement& statement = prepare(sql, keys);
        while (statement.executeStep()) records.push_back(decode<T>(statement.getColumn(0).getString()));
    } catch (const SQLite::Exception& error) {
        throw failure(error);
    } catch (const Error& error) {
        throw Error(file.string(), 0, error.what());
    }

    template <class T>
    std::optional<T> read_one(const char* sql, Keys keys) {
        std::vector<T> records;
        read(sql, keys, records);
        return records.empty() ? std::nullopt : std::optional(std::move(records.front()));
    }

    /// Adds the submissions and steps of the listing's jobs.
    void complete(Listing& listing) {
        std::set<JobId> submissions;
        for (const JobRecord& job : listing.jobs) {
            submissions.insert(job.submission);
            if (job.start) read("SELECT record FROM steps WHERE job = ? ORDER BY id", {key(job.id)}, listing.steps);
        }
        for (const JobId id : submissions) {
            read("SELECT record FROM submissions WHERE id = ?", {key(id)}, listing.submissions);
        }
        if (listing.submissions.size() != submissions.size()) throw Error(file.string(), 0, "it lacks a submission");
    }
};

Store::Store(const fs::path& file, bool durable) try : database_(std::make_unique<Database>(file, durable)) {
    SQLite::Database& sqlite = database_->sqlite;
    try {
        keep_log_at_close(sqlite, has_log(file));
        const auto [version, last_commit_us] = verify(sqlite, file);
        database_->last_commit_us = last_commit_us;
        keep_log_at_close(sqlite, false);
        sqlite.exec(fmt::format("PRAGMA synchronous = {}; PRAGMA journal_mode = WAL", durable ? "FULL" : "OFF"));
        std::string steps;
        for (int next = std::max(version, 0); next < format_version; ++next) steps += migrations[next];
        if (!steps.empty())
            sqlite.exec(fmt::format("BEGIN; {} PRAGMA user_version = {}; COMMIT", steps, format_version));
    } catch (const SQLite::Exception& error) {
        throw Error(file.string(), 0, cause_of(error, sqlite));
    }
} catch (const SQLite::Exception& error) {
    throw Error(file.string(), 0, error.what());
}

Store::~Store() = default;

void Store::put(const TwinSettings& settings) {
    database_->write("REPLACE INTO settings VALUES (0, ?)", {}, encode(settings));
}

void Store::put(const Operations& operations) {
    database_->write("REPLACE INTO settings VALUES (1, ?)", {}, encode(operations));
}

void Store::put(const Charges& charges) {
    database_->write("REPLACE INTO settings VALUES (2, ?)", {}, encode(charges));
}

void Store::put(const Submission& submission, const Script& script) {
    database_->write("INSERT INTO submissions VALUES (?, ?)", {key(submission.id)}, encode(submission));
    if (!script.text.empty())
        database_->write("INSERT INTO scripts VALUES (?, ?)", {key(submission.id)}, encode(script));
}

void Store::put(const JobRecord& job) {
    const Instant ended = job.is_over() ? job.end.value_or(never) : never;
    database_->write("REPLACE INTO jobs VALUES (?, ?, ?, ?)", {key(job.id), key(job.submission), key(ended)},
                     encode(job));
}

void Store::put(const Step& step) {
    database_->write("REPLACE INTO steps VALUES (?, ?, ?)", {key(step.job), step.id}, encode(step));
}

void Store::put_receipt(std::uint64_t token, const Reply& reply) {
    constexpr std::int64_t hour_us = 3'600'000'000;
    const std::int64_t now = steady_wall().time_since_epoch().count();
    if (now > database_->receipts_dropped_us + hour_us) {
        database_->write("DELETE FROM receipts WHERE wall_us < ?", {now - hour_us});
        database_->receipts_dropped_us = now;
    }
    database_->write("REPLACE INTO receipts VALUES (?, ?, ?)", {static_cast<std::int64_t>(token), now}, encode(reply));
}

void Store::drop_script(JobId submission) {
    database_->write("DELETE FROM scripts WHERE id = ?", {key(submission)});
}

void Store::drop_scripts_ended_before(Instant time) {
    database_->write(
        "DELETE FROM scripts WHERE NOT EXISTS (SELECT 1 FROM jobs WHERE submission = scripts.id AND ended >= ?)",
        {key(time)});
}

void Store::archive(const JobRecord& job) {
    EarlierRun run{job};
    database_->read("SELECT record FROM steps WHERE job = ? ORDER BY id", {key(job.id)}, run.steps);
    database_->write("REPLACE INTO earlier_runs VALUES (?, ?, ?)", {key(job.id), job.restarts}, encode(run));
    database_->write("DELETE FROM steps WHERE job = ?", {key(job.id)});
}

void Store::commit() {
    database_->commit();
}

WallTime Store::last_commit() const {
    return WallTime(std::chrono::microseconds(database_->last_commit_us));
}

std::optional<TwinSettings> Store::settings() {
    return database_->read_one<TwinSettings>("SELECT record FROM settings WHERE id = 0", {});
}

Operations Store::operations() {
    return database_->read_one<Operations>("SELECT record FROM settings WHERE id = 1", {}).value_or(Operations());
}

Charges Store::charges() {
    return database_->read_one<Charges>("SELECT record FROM settings WHERE id = 2", {}).value_or(Charges());
}

std::optional<Reply> Store::receipt(std::uint64_t token) {
    return database_->read_one<Reply>("SELECT record FROM receipts WHERE token = ?",
                                      {static_cast<std::int64_t>(token)});
}

Script Store::script(JobId submission) {
    auto script = database_->read_one<Script>("SELECT record FROM scripts WHERE id = ?", {key(submission)});
    if (!script) throw Error(fmt::format("the twin's store lacks the script of job {}", index(submission)));
    return std::move(*script);
}

std::optional<JobId> Store::last_job() {
    const auto job = database_->read_one<JobRecord>("SELECT record FROM jobs ORDER BY id DESC LIMIT 1", {});
    return job ? std::optional(job->id) : std::nullopt;
}

Listing Store::history(const ListJobs& query) {
    Listing listing;
    std::vector<JobRecord>& jobs = listing.jobs;
    if (query.ids.empty()) database_->read("SELECT record FROM jobs WHERE ended >= ?", {key(query.since)}, jobs);
    for (const JobId id : std::set(query.ids.begin(), query.ids.end())) {
        const auto submission =
            database_->read_one<Submission>("SELECT record FROM submissions WHERE id = ?", {key(id)});
        const std::int64_t components =
            submission && submission->het_offset == 0 ? std::max(submission->het_size, 1) : 1;
        database_->read("SELECT record FROM jobs WHERE (id BETWEEN ?1 AND ?2 OR submission = ?1) AND ended >= ?3",
                        {key(id), key(id) + components - 1, key(query.since)}, jobs);
    }
    std::ranges::sort(jobs, {}, &JobRecord::id);
    jobs.erase(
        std::unique(jobs.begin(), jobs.end(), [](const JobRecord& a, const JobRecord& b) { return a.id == b.id; }),
        jobs.end());
    database_->complete(listing);
    for (JobRecord& job : jobs) {
        if (job.restarts > 0)
            database_->read("SELECT record FROM earlier_runs WHERE job = ? ORDER BY run", {key(job.id)},
                            listing.earlier);
    }
    return listing;
}

Listing Store::recent(Instant now, Seconds memory) {
    const auto oldest = database_->read_one<Submission>(
        "SELECT record FROM submissions WHERE id = (SELECT min(submission) FROM jobs WHERE ended = ?)", {key(never)});
    Listing listing;
    database_->read(
        "SELECT record FROM jobs WHERE submission IN (SELECT submission FROM jobs WHERE ended >= ?) ORDER BY id",
        {key((oldest ? oldest->time : now) - memory)}, listing.jobs);
    database_->complete(listing);
    return listing;
}

void refuse_later_format(const fs::path& file) {
    constexpr std::size_t version_offset = 60;
    std::uint32_t version = 0;
    const std::string header = read_file_up_to(file, version_offset + sizeof version);
    if (!header.starts_with("SQLite format 3") || header.size() < version_offset + sizeof version) return;
    std::memcpy(&version, &header[version_offset], sizeof version);
    check_format(file, ntohl(version));
}

void inspect_store(const StateFolder& folder) {
    const fs::path file = folder.store();
    if (!folder.has_twin()) return;
    refuse_later_format(file);
    // SQLite would take it for a new file, and delete its log.
    if (fs::file_size(file) <= 1 && fs::exists(folder.libexec()))
        throw Error(file.string(), 0, fmt::format("it is empty; {}", damage_advice));
    // Without locks, and so with the log's index in memory, SQLite changes no file.
    SQLite::Database sqlite(file.string(), SQLite::OPEN_READWRITE, 0, "unix-none");
    try {
        keep_log_at_close(sqlite, has_log(file));
        sqlite.exec("PRAGMA locking_mode = EXCLUSIVE");
        verify(sqlite, file);
        if (sqlite.execAndGet("PRAGMA quick_check(1)").getString() != "ok")
            throw Error(file.string(), 0, fmt::format("it is damaged; {}", damage_advice));
    } catch (const SQLite::Exception& error) {
        throw Error(file.string(), 0, cause_of(error, sqlite));
    }
}

}  // namespace gemello
