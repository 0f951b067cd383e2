#include "live/store.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/error.h"
#include "base/ids.h"
#include "live/codec.h"

namespace gemello {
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
)"};
constexpr int format_version = migrations.size();

std::int64_t key(JobId id) {
    return static_cast<std::int64_t>(id);
}

std::int64_t key(Instant time) {
    return time.time_since_epoch().count();
}

using Keys = std::initializer_list<std::int64_t>;

}  // namespace

struct Store::Database {
    SQLite::Database sqlite;
    std::map<const char*, SQLite::Statement> statements;
    bool writing = false;

    explicit Database(const std::filesystem::path& file)
        : sqlite(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, busy_timeout_ms) {}

    SQLite::Statement& prepare(const char* sql, Keys keys) {
        SQLite::Statement& statement = statements.try_emplace(sql, sqlite, sql).first->second;
        statement.tryReset();
        int position = 0;
        for (const std::int64_t value : keys) statement.bind(++position, value);
        return statement;
    }

    void write(const char* sql, Keys keys, std::string_view record = {}) {
        if (!std::exchange(writing, true)) sqlite.exec("BEGIN IMMEDIATE");
        SQLite::Statement& statement = prepare(sql, keys);
        if (!record.empty()) {
            statement.bindNoCopy(static_cast<int>(keys.size()) + 1, record.data(), static_cast<int>(record.size()));
        }
        statement.exec();
    }

    template <class T>
    void read(const char* sql, Keys keys, std::vector<T>& records) {
        SQLite::Statement& statement = prepare(sql, keys);
        while (statement.executeStep()) records.push_back(decode<T>(statement.getColumn(0).getString()));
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
        if (listing.submissions.size() != submissions.size()) throw Error("the twin's store lacks a submission");
    }
};

Store::Store(const std::filesystem::path& file, bool durable) try : database_(std::make_unique<Database>(file)) {
    SQLite::Database& sqlite = database_->sqlite;
    const int version = sqlite.execAndGet("PRAGMA user_version").getInt();
    if (version > format_version) {
        throw Error(file.string(), 0,
                    fmt::format("its format is {}, and this gemello reads up to {}; use a later release", version,
                                format_version));
    }
    sqlite.exec(fmt::format("PRAGMA synchronous = {}; PRAGMA journal_mode = WAL", durable ? "FULL" : "OFF"));
    std::string steps;
    for (int next = std::max(version, 0); next < format_version; ++next) steps += migrations[next];
    if (!steps.empty()) sqlite.exec(fmt::format("BEGIN; {} PRAGMA user_version = {}; COMMIT", steps, format_version));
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
    if (std::exchange(database_->writing, false)) database_->sqlite.exec("COMMIT");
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

}  // namespace gemello
