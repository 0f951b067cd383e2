#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "advise/checking.h"

namespace gemello::testing {
namespace {

TEST(Forecast, LeavesOutAJobThatRunsInAPartitionWithoutNodes) {
    const std::string path = fmt::format("{}empty_partition.{}", ::testing::TempDir(), getpid());
    std::ofstream(path) << "JOBID|STATE|PARTITION|TIME_LIMIT|TIME|NODES\n"
                           "1|RUNNING|empty|1:00:00|0:10|1\n"
                           "2|RUNNING|dcgp_usr_prod|1:00:00|0:10|1\n";
    Examiner examiner(MachineChoice{"leonardo", {"partitions.empty={nodes=[]}"}});
    Forecaster forecaster(examiner, path);
    std::filesystem::remove(path);
    const ScriptFile script("job.sh", script_of("-pdcgp_usr_prod -t10"));
    const WaitForecast forecast = assess(examiner, script, {.forecaster = &forecaster}).wait.value_or(WaitForecast());
    EXPECT_EQ(forecast.left_out, 1);
    EXPECT_EQ(forecast.running, 1);
}

std::string last_word_of(const std::string& text) {
    return read_shell_script(text, {}).commands.back().words.back().text;
}

TEST(Shell, AnEmptyValueGivesWayToADefaultWithAColon) {
    EXPECT_EQ(last_word_of(R"(N=""; a "${N:-4}")"), "4");
    EXPECT_EQ(last_word_of(R"(N=""; a "${N:=4}")"), "4");
    EXPECT_EQ(last_word_of(R"(N=""; a "${N-4}")"), "");
    EXPECT_EQ(last_word_of(R"(N=""; . ./site.env; a "${N:-4}")"), "$N");
}

TEST(Shell, ALeadingZeroMakesANumberOctal) {
    EXPECT_EQ(last_word_of("a $((010 + 0 + 10))"), "18");
    EXPECT_EQ(last_word_of("N=-010; a $((N))"), "-8");
    EXPECT_EQ(last_word_of("N=08; a $((N))"), "$?");
}

TEST(Shell, ATabMayFollowTheInterpreter) {
    EXPECT_EQ(ScriptFile("job.sh", "#!/bin/bash\t-l\n").interpreter(), "bash");
    EXPECT_EQ(ScriptFile("job.sh", "#!/usr/bin/env\tbash\n").interpreter(), "bash");
}

}  // namespace
}  // namespace gemello::testing
