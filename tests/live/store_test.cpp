#include "live/store.h"

#include <gtest/gtest.h>
#include <sqlite3.h>

#include <fstream>

#include "base/error.h"
#include "live/codec.h"
#include "live/state_folder.h"

namespace gemello {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;

class StoreTest : public testing::Test {
protected:
    StoreTest() {
        std::string name = testing::TempDir() + "store-XXXXXX";
        folder = mkdtemp(name.data());
        file = folder / "twin.db";
    }
    ~StoreTest() override { remove_tree(folder); }

    static void add(Store& store, std::uint32_t id, Instant submitted, std::optional<Instant> end) {
        store.put(Submission{.id = JobId{id}, .time = submitted}, Script{"#!/bin/sh\n\xff"});
        store.put(JobRecord{.id = JobId{id},
                            .submission = JobId{id},
                            .state = end ? JobState::completed : JobState::pending,
                            .end = end});
    }

    std::filesystem::path folder;
    std::filesystem::path file;
};

TEST_F(StoreTest, OnlyWhatWasCommittedIsThereAfterwards) {
    {
        Store store(file);
        add(store, 1, Instant(), {});
        store.commit();
        add(store, 2, Instant(), {});
        EXPECT_EQ(store.history({}).jobs.size(), 2U);
    }
    Store store(file);
    EXPECT_EQ(store.last_job(), JobId{1});
    EXPECT_EQ(store.script(JobId{1}).text, "#!/bin/sh\n\xff");
}

TEST_F(StoreTest, ARestartRemembersWhatEndedShortlyBeforeTheOldestWaitingJob) {
    Store store(file, false);
    add(store, 1, Instant(0s), Instant(10s));
    add(store, 2, Instant(0s), Instant(95s));
    add(store, 3, Instant(100s), {});
    const Listing recent = store.recent(Instant(9000s), 20s);
    ASSERT_EQ(recent.jobs.size(), 2U);
    EXPECT_EQ(recent.submission_of(recent.jobs.front()).id, JobId{2});
}

TEST_F(StoreTest, ALaterFormatOrADamagedFileIsRefused) {
    static_cast<void>(Store(file));
    constexpr int user_version_last_byte = 63;
    std::fstream(file, std::ios::in | std::ios::out | std::ios::binary).seekp(user_version_last_byte).put(100);
    EXPECT_THROW(Store{file}, Error);
    std::ofstream(file) << std::string(4096, 'x');
    EXPECT_THROW(Store{file}, Error);
}

TEST_F(StoreTest, AFileOfTheFirstFormatOpensWithItsJobsAndCanKeepEarlierRuns) {
    {
        Store store(file);
        add(store, 1, Instant(), Instant(5s));
        store.put(Step{.job = JobId{1}});
        store.commit();
    }
    sqlite3* database = nullptr;
    sqlite3_open(file.c_str(), &database);
    ASSERT_EQ(
        sqlite3_exec(database,
                     "DROP TABLE earlier_runs; DROP TABLE last_commit; DROP TABLE receipts; PRAGMA user_version = 1",
                     nullptr, nullptr, nullptr),
        SQLITE_OK);
    sqlite3_close(database);
    std::filesystem::remove(folder / "last_commit");

    Store store(file);
    store.archive(store.history({}).jobs.at(0));
    store.put(JobRecord{.id = JobId{1}, .submission = JobId{1}, .restarts = 1});
    const Listing listing = store.history({});
    EXPECT_TRUE(listing.steps.empty());
    ASSERT_EQ(listing.earlier.size(), 1U);
    EXPECT_EQ(listing.earlier[0].job.end, Instant(5s));
    EXPECT_EQ(listing.earlier[0].steps.size(), 1U);
}

TEST(TwinClock, RunsOnFromAJumpAtItsSpeedAndNeverGoesBack) {
    const WallTime wall(1000s);
    TwinClock clock;
    clock.jump_to(Instant(5000s), wall);
    clock.set_speed(60, wall + 1s);
    clock.jump_to(Instant(10s), wall + 2s);
    EXPECT_EQ(clock.at(wall + 3s), Instant(5121s));
    EXPECT_EQ(clock.at(clock.reaches(Instant(6000s), wall + 3s)), Instant(6000s));
}

TEST(Codec, ARecordOfTheFirstFormatStillReadsAndUnknownFieldsAreSkipped) {
    const auto job = decode<JobRecord>(
        "\x85\xa2id\x07\xa5state\x05\xa5start\x64\xa4tres\x81\xa3"
        "cpu\x02\xa5later\xc3"s);
    EXPECT_EQ(job.id, JobId{7});
    EXPECT_EQ(job.state, JobState::timeout);
    EXPECT_EQ(job.start, Instant(100s));
    EXPECT_EQ(job.end, std::nullopt);
    EXPECT_EQ(amount(job.tres, "cpu"), 2);
}

TEST(Codec, AValueThatIsZeroButNotTheDefaultSurvives) {
    const Submission sent{.batch = false, .request = {.dependencies = {{Dependency::Kind::after, JobId{3}, 0}}}};
    const auto got = std::get<Submit>(decode<Envelope>(encode(Envelope{Submit{sent}})).request).submission;
    EXPECT_FALSE(got.batch);
    ASSERT_EQ(got.request.dependencies.size(), 1U);
    EXPECT_EQ(got.request.dependencies[0].kind, Dependency::Kind::after);
    EXPECT_EQ(got.request.dependencies[0].task, 0);
}

TEST(Codec, GarbageIsAnError) {
    for (const auto& bytes : {""s, std::string(100'000, '\x91'), "\xdd\xff\xff\xff\xff"s, "\xc1"s, "\x92\x7f\xc0"s,
                              "\x92\x01\x81\xa6script\x81\xa4text\x01"s}) {
        EXPECT_THROW(static_cast<void>(decode<Envelope>(bytes)), Error);
    }
}

}  // namespace
}  // namespace gemello
