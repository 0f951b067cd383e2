#include <gtest/gtest.h>

#include "request/command_line.h"
#include "slurm/columns.h"
#include "slurm/job_view.h"

namespace gemello {
namespace {

using Words = std::vector<std::string>;

constexpr Field<Words> fields[] = {{{'j', "Name", "NAME"}, [](const Words& row) { return row[0]; }},
                                   {{'m', "Memory", "MEMORY"}, [](const Words& row) { return row[1]; }}};

std::string table(const Layout& layout, const std::vector<Words>& rows) {
    testing::internal::CaptureStdout();
    print_table<Words>(fields, layout, rows, true);
    return testing::internal::GetCapturedStdout();
}

TEST(Columns, WidthsCutAndPadAndADotAlignsRight) {
    const auto names = names_of<Words>(fields);
    EXPECT_EQ(table(parse_format(names, "> %3j|%.7m"), {{"longer", "2G"}}), "> NAM| MEMORY\n> lon|     2G\n");
    EXPECT_EQ(table(parse_long_format(names, "name:|,memory"), {}), "NAME|MEMORY              \n");
}

TEST(Columns, AnUnknownLetterIsNotedAndStaysAsText) {
    const Layout layout = parse_format(names_of<Words>(fields), "%j %5q|");
    EXPECT_EQ(layout.unknown, Words{"q"});
    EXPECT_EQ(table(layout, {}), "NAME %5q|\n");
}

TEST(Columns, HostListsSortByTheNumberOfTheirFirstName) {
    Words lists{"", "n[10-12]", "n9", "gpu[1,20]"};
    sort_by(lists, false, host_order);
    EXPECT_EQ(lists, (Words{"gpu[1,20]", "n9", "n[10-12]", ""}));
}

TEST(JobView, PendingTasksThatWaitAlikeShareALine) {
    const Submission submission{.id = JobId{7}, .request = {.array = {.throttle = 2}}};
    std::vector<JobRecord> jobs;
    jobs.reserve(5);
    for (std::int32_t task = 0; task < 5; ++task) {
        jobs.push_back(
            {.id = static_cast<JobId>(7 + task), .submission = JobId{7}, .task = task, .reason = "Priority"});
    }
    jobs[0].state = JobState::running;
    jobs[1].reason = "Resources";
    jobs[3].reason = "JobHeldUser";
    std::vector<JobView> views;
    views.reserve(jobs.size());
    for (const JobRecord& job : jobs) views.push_back({&submission, &job});
    fold_arrays(views);
    ASSERT_EQ(views.size(), 3U);
    EXPECT_EQ(views[0].id(), "7_0");
    EXPECT_EQ(views[1].id(), "7_[1-2,4%2]");
    EXPECT_EQ(views[2].id(), "7_[3%2]");
}

TEST(JobView, MemoryIsInTheLargestUnitThatItIsAHalfOf) {
    EXPECT_EQ(format_memory(512), "512M");
    EXPECT_EQ(format_memory(8000), "8000M");
    EXPECT_EQ(format_memory(64000), "62.50G");
    EXPECT_EQ(format_memory(2048), "2G");
    EXPECT_EQ(format_memory(std::int64_t{1536} * 1024), "1.50T");
}

TEST(JobName, NamesArraysTasksAndSteps) {
    const auto names = parse_job_names(Words{"7,8_[1,3-4],9_2.batch"}, "");
    ASSERT_EQ(names.size(), 3U);
    const JobRecord task{.id = JobId{11}, .submission = JobId{8}, .task = 3};
    EXPECT_FALSE(names[0].names(task));
    EXPECT_TRUE(names[1].names(task));
    EXPECT_EQ(names[2].step, batch_step);
    EXPECT_THROW(static_cast<void>(parse_job_names(Words{"7_x"}, "")), SlurmError);
}

}  // namespace
}  // namespace gemello
