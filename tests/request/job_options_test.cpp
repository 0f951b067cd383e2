#include "request/job_options.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <csignal>
#include <set>

#include "request/batch_script.h"
#include "request/cpu_binding.h"
#include "request/gpu_binding.h"
#include "request/notation.h"
#include "request/option_table.h"

namespace gemello {
namespace {

using namespace std::chrono_literals;
using Words = std::vector<std::string>;

constexpr Instant now{1'900'000'000s};

JobOptions resolve(const Words& words, const Words& environment = {}, std::string_view script = "",
                   Submitter submitter = Submitter::sbatch) {
    auto given = read_command_line(submitter, words).options;
    for (auto& option : read_variables(submitter, environment)) given.push_back(option);
    for (auto& option : read_directives(script)) given.push_back(option);
    return resolve_options(submitter, given, now);
}

SlurmError failure(const Words& words, std::string_view script = "") {
    try {
        resolve(words, {}, script);
    } catch (const SlurmError& error) {
        return error;
    }
    return SlurmError("accepted", 0);
}

std::string message(const Words& words) {
    return failure(words).what();
}

TEST(JobOptions, TheCommandLineBeatsVariablesWhichBeatDirectives) {
    const auto script = "#!/bin/sh\n#SBATCH -t 1 -J script -p one\n";
    const JobOptions options = resolve({"-t", "3"}, {"SBATCH_TIMELIMIT=2", "SBATCH_JOB_NAME=variable"}, script);
    EXPECT_EQ(options.request.time_limit, 3min);
    EXPECT_EQ(options.request.name, "variable");
    EXPECT_EQ(options.request.partition, "one");
}

TEST(JobOptions, EachCommandReadsOnlyItsOwnVariables) {
    const Words environment{"SLURM_NTASKS=4", "SLURM_CPUS_PER_TASK=2", "SBATCH_QOS=a", "SALLOC_QOS=b", "SLURM_QOS=c"};
    EXPECT_EQ(resolve({}, environment).request.geometry.tasks, 0);
    EXPECT_EQ(resolve({}, environment, "", Submitter::salloc).request.qos, "b");
    const JobRequest step = resolve({}, environment, "", Submitter::srun).request;
    EXPECT_EQ(step.qos, "c");
    EXPECT_EQ(step.geometry.tasks, 4);
    EXPECT_EQ(step.geometry.cpus_per_task, 0);
}

TEST(JobOptions, DirectivesKeepTheirLinesAndEndAtTheFirstCommand) {
    const JobOptions options = resolve({}, {},
                                       "#!/bin/sh\n\n#SBATCH -J \"two # words\" # trailing\n#SBATCH -N2 --part x\n"
                                       "##SBATCH -c 9\n #SBATCH -c 7\ntrue\n#SBATCH --mem=1G\n");
    EXPECT_EQ(options.request.name, "two # words");
    ASSERT_EQ(options.given.size(), 3U);
    EXPECT_EQ(options.find("job-name")->line, 3);
    EXPECT_EQ(options.find("partition")->line, 4);
}

TEST(JobOptions, AnErrorInADirectiveHasItsLine) {
    for (const char* directive :
         {"--time=1h", "--nosuch", "-N 1 oops", "-J 'open", "--deadline=soon", "-n1 : -n2", "--container=/x"}) {
        EXPECT_EQ(failure({}, std::string("#!/bin/sh\n#SBATCH -c 2\n#SBATCH ") + directive).line, 3) << directive;
    }
}

TEST(JobOptions, BadValuesGetSlurmsWordsAndStatus) {
    EXPECT_EQ(message({"-N", "4-2"}), "Maximum node count 2 is less than minimum node count 4");
    EXPECT_EQ(message({"-n", "0"}), "Invalid numeric value \"0\" for --ntasks.");
    EXPECT_EQ(failure({"-w", "a[1-3]", "-N2"}).render("sbatch"), "sbatch: error: invalid number of nodes (-N 3-2)\n");
    EXPECT_EQ(message({"--nod=2"}),
              "option '--nod=2' is ambiguous; possibilities: '--nodefile' '--nodelist' '--nodes'");
    EXPECT_EQ(message({"-QN"}), "option requires an argument -- 'N'");
    EXPECT_EQ(message({"--hold=1"}), "option '--hold' doesn't allow an argument");
    EXPECT_EQ(failure({"--mem=1.5G", "--mem=1G"}).status, 255);
    EXPECT_EQ(failure({"--mem=1G", "--mem-per-cpu=1G"}).style, SlurmError::Style::fatal);
}

TEST(JobOptions, WhatTheTwinCannotHonourIsRefusedByName) {
    EXPECT_EQ(message({"--container=/x"}), "--container is not supported by the gemello twin");
    EXPECT_EQ(message({"-G", "a:1,b:1"}), "--gpus with more than one type is not supported by the gemello twin");
    EXPECT_EQ(message({"--mail-type=END", "--mail-user=me"}), "accepted");
}

TEST(JobOptions, FewerTasksThanNodesShrinkTheJobWithAWarning) {
    const JobOptions options = resolve({"-n2", "-N4"});
    EXPECT_EQ(options.request.geometry.max_nodes, 2);
    EXPECT_EQ(options.warnings, Words{"Warning: can't run 2 processes on 4 nodes, setting nnodes to 2"});
}

TEST(JobOptions, AStepKeepsItsJobsTaskCountOverItsOwnCountForEachNode) {
    const Words job{"SLURM_JOB_ID=7", "SLURM_NTASKS=8", "SLURM_JOB_NUM_NODES=2"};
    const JobOptions options = resolve({"--ntasks-per-node=1"}, job, "", Submitter::srun);
    EXPECT_EQ(options.request.geometry.tasks, 8);
    EXPECT_EQ(options.request.geometry.tasks_per_node, 0);
    EXPECT_EQ(options.warnings.size(), 1U);
}

TEST(JobOptions, BlanksAroundAnEqualsSignMakeABadValue) {
    EXPECT_STREQ(failure({}, "#!/bin/sh\n#SBATCH --time = 5\n").what(), "Invalid --time specification");
}

TEST(JobOptions, ALaterGresReplacesAnEarlierOne) {
    const JobOptions options = resolve({"--gres=gpu:a100:2,tmpfs:1K"}, {}, "#!/bin/sh\n#SBATCH --gres=other:3\n");
    EXPECT_EQ(options.request.geometry.gpus_per_node, 2);
    EXPECT_EQ(options.request.geometry.gpu_type, "a100");
    EXPECT_EQ(options.request.geometry.gres, (std::vector<GresRequest>{{"tmpfs", 1024}}));
    EXPECT_EQ(options.launch.tres_per_node, "gres:gpu:a100:2,gres:tmpfs:1K");
}

TEST(JobOptions, TimesRoundUpToMinutesAndSignalsHaveALead) {
    const JobOptions options = resolve({"-t", "1:01", "--begin=now+2hours", "--signal=B:SIGUSR1@90"});
    EXPECT_EQ(options.request.time_limit, 2min);
    EXPECT_EQ(options.request.begin, now + 2h);
    EXPECT_EQ(options.launch.warning.number, SIGUSR1);
    EXPECT_EQ(options.launch.warning.lead, 90s);
    EXPECT_TRUE(options.launch.warning.batch_only);
    EXPECT_EQ(resolve({"-t0"}).request.time_limit, forever);
}

TEST(JobOptions, MalformedArraysAndDependenciesAreLeftForTheControllersWords) {
    for (const char* array : {"5-1", "1-2:0", "x", "1:2", "0-2000000000"})
        EXPECT_TRUE(resolve({"-a", array}).refusal) << array;
    for (const char* list : {"whenever:1", "afterok:", "afterok:1,afterok:2?afterok:3"})
        EXPECT_EQ(resolve({"-d", list}).request.dependencies.at(0).job, JobId{0}) << list;
    const JobRequest request = resolve({"-a", "7,1-5:2%2", "-d", "afterok:8_1:9?after:10+5"}).request;
    EXPECT_EQ(request.array.tasks, (std::vector{1, 3, 5, 7}));
    ASSERT_EQ(request.dependencies.size(), 3U);
    EXPECT_EQ(request.dependencies[0].task, 1);
    EXPECT_EQ(request.dependencies[2].delay, 5min);
    EXPECT_TRUE(request.any_dependency);
}

TEST(JobOptions, NoCommandHasTwoOptionsOfOneNameOrLetter) {
    for (const Submitter submitter : {Submitter::sbatch, Submitter::srun, Submitter::salloc}) {
        std::set<std::string> seen;
        for (const JobOption* entry : options_of(submitter)) {
            const OptionSyntax& option = entry->syntax;
            EXPECT_TRUE(seen.insert(option.name).second) << option.name;
            EXPECT_TRUE(option.letter == 0 || seen.insert({option.letter}).second) << option.name;
        }
    }
}

TEST(JobOptions, ComponentsOfSrunWithoutAProgramRunTheNextOnes) {
    const Words words{"-n1", "-l", "a", "x", ":", "-n2", ":", "-n3", "b"};
    const auto components = resolve_components(Submitter::srun, read_command_line(Submitter::srun, words), {}, now);
    ASSERT_EQ(components.size(), 3U);
    EXPECT_EQ(components[0].operands, (Words{"a", "x"}));
    EXPECT_EQ(components[1].operands, Words{"b"});
    EXPECT_EQ(components[1].request.geometry.tasks, 2);
    EXPECT_TRUE(components[2].step.label);
}

TEST(JobOptions, AJobOfTooManyComponentsIsRefused) {
    EXPECT_EQ(message(Words(128, ":")), "A job may have at most 128 components");
}

TEST(JobOptions, TheVariablesThatRepeatOptionsReadBackInSrun) {
    const JobOptions job = resolve({"-n4", "-mplane=2", "--cpu-freq=low-high:ondemand", "--mem-bind=v,map_mem:0,1",
                                    "--profile=task", "--open-mode=append", "--gpu-bind=mask_gpu:0x3*2,4"});
    const JobOptions step = resolve({}, option_variables(job), "", Submitter::srun);
    EXPECT_EQ(step.step.plane, 2);
    EXPECT_EQ(step.step.mem_bind, "verbose,map_mem:0,1");
    EXPECT_EQ(gpu_binding_of(step).numbers, (std::vector<std::uint64_t>{3, 3, 4}));
    EXPECT_EQ(step.launch.cpu_freq, "Low-High:OnDemand");
    EXPECT_TRUE(step.launch.append);
}

TEST(JobOptions, ACpuListIsRefusedIfItsRepeatsPass16MiB) {
    EXPECT_EQ(read_cpu_binding("mask_cpu:" + std::string(256, 'f') + "*65536").list.size(), 65'536);
    EXPECT_THROW(static_cast<void>(read_cpu_binding("mask_cpu:" + std::string(257, 'f') + "*65536")), SlurmError);
}

TEST(JobOptions, TheTasksOfPbsNodesStopAtTheLargestCount) {
    const auto given = read_foreign_directives("#PBS -l nodes=2147483647:ppn=2147483647+2147483647:ppn=2147483647", "");
    EXPECT_EQ(resolve_options(Submitter::sbatch, given, now).request.geometry.tasks, INT32_MAX);
}

TEST(Notation, PrintedRangesReadBackAsTheSameTasks) {
    EXPECT_TRUE(rc::check([] {
        const auto numbers = *rc::gen::nonEmpty(rc::gen::container<std::set<std::int32_t>>(rc::gen::inRange(0, 500)));
        const std::vector tasks(numbers.begin(), numbers.end());
        RC_ASSERT(parse_array(format_ranges(tasks)).value_or(ArrayRequest{}).tasks == tasks);
    }));
}

TEST(Notation, ATimeOfDayThatHasPassedMeansTomorrowOnlyWhenLeaningToTheFuture) {
    const auto midnight = parse_time_point("today", now, Leaning::today);
    EXPECT_EQ(parse_time_point("00:00", now, Leaning::today), midnight);
    EXPECT_EQ(parse_time_point("12:00AM", now, Leaning::future), parse_time_point("tomorrow", now, Leaning::future));
    EXPECT_EQ(parse_time_point(format_local_time(now), Instant(), Leaning::today), now);
    EXPECT_EQ(parse_time_point("now+1fortnight", now, Leaning::today), std::nullopt);
}

TEST(Notation, FilePatternsPadNumbersAndKeepWhatTheyDoNotKnow) {
    const FileNameFacts facts{JobId{9}, JobId{7}, 2, 1, 3, 0, "node", "ada", "name"};
    EXPECT_EQ(expand_file_pattern("%x-%A_%3a.%J.%t.%N.%u.%%.%q%", facts), "name-7_002.9.1.3.node.ada.%.%q%");
    EXPECT_EQ(expand_file_pattern("a\\%j", facts), "a%j");
}

}  // namespace
}  // namespace gemello
