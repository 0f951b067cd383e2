#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "advise/checking.h"
#include "advise/remedies.h"
#include "support/pick.h"

namespace gemello::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

const std::string booster = "-pboost_usr_prod ";
const std::string dcgp = "-pdcgp_usr_prod ";

TEST(Refusal, NamesTheLineTheLimitAndWhatWouldBeAccepted) {
    const std::vector<std::array<std::string, 4>> cases{
        {booster + "-G1 -t3-0", "over-limit@4", "allows at most 1 day",
         "use --time=1-00:00:00; or use --qos=boost_qos_lprod"},
        {booster + "-G1 -t2-0 -qboost_qos_dbg", "over-limit@4", "QOS boost_qos_dbg allows at most 30 minutes",
         "--time=00:30:00"},
        {dcgp + "-N20 --ntasks-per-node=112", "over-limit@3", "at most 16 nodes",
         "use --nodes=16; or use --qos=dcgp_qos_bprod"},
        {booster + "-N8 -G8 -qboost_qos_bprod", "over-limit@3", "needs at least 65 nodes", "leave out --qos"},
        {booster + "--gres=gpu:8", "no-such-node@3", "at most 4 GPUs", "gpu:4, with --nodes=2"},
        {booster + "--gres=gpu:4 --ntasks-per-node=4 -c16", "no-such-node@5", "64 CPUs on each node (4 tasks of 16)",
         "--cpus-per-task=8"},
        {booster + "--gpus-per-task=2 --ntasks-per-node=4", "no-such-node@3", "8 GPUs on each node",
         "--gpus-per-task=1"},
        {booster + "--gres=gpu:h100:1", "no-such-node@3", "no GPUs of the type 'h100'", "name a100"},
        {dcgp + "--mem=512G", "no-such-node@3", "at most 494000M", "--mem=494000M"},
        {dcgp + "--ntasks-per-node=112 --mem-per-cpu=8G", "no-such-node@4", "(112 times 8G)", "--mem-per-cpu=4410M"},
        {dcgp + "--gres=tmpfs:4T", "no-such-node@3", "at most 3T of tmpfs", "--gres=tmpfs:3T"},
        {dcgp + "--gres=gpu:1", "no-such-node@3", "has none", "--partition=boost_usr_prod"},
        {dcgp + "-Ca100", "no-such-node@3", "has the features a100", "leave out --constraint"},
        {dcgp + "-n4000", "over-limit@3", "36 nodes for its 4,000 CPUs", "--ntasks=1792"},
        {dcgp + "-n2048 -qdcgp_qos_bprod", "over-limit@3", "counts only those of --nodes", "use --nodes=19"},
        {booster + "-N1 --gpus=8", "no-such-node@4", "at most 4 GPUs", "use --nodes=2; or use --gpus=4"},
        {"-pgpu -G1", "unknown-name@2", "no partition 'gpu'", "| use --partition=boost_usr_prod"},
        {"-c16", "over-limit@2", "at most 8 CPUs", "--cpus-per-task=8"},
        {"-pboost_usr_prd", "unknown-name@2", "no partition 'boost_usr_prd'", "--partition=boost_usr_prod"},
        {dcgp + "-qdcgp_qos_debug", "unknown-name@3", "no QOS", "--qos=dcgp_qos_dbg"},
        {dcgp + "-Cicelack", "unknown-name@3", "no feature 'icelack'", "icelake"},
        {dcgp + "--gres=gpus:1", "unknown-name@3", "no resource 'gpus'", "write gpu"},
        {dcgp + "-qboost_qos_dbg", "not-allowed@3", "does not take QOS boost_qos_dbg",
         "| write --qos=dcgp_qos_dbg; or leave out --qos\n"},
        {"-Aphysics -pdcgp_fua_prod", "not-allowed@3", "only for the accounts of eurofusion",
         "--partition=dcgp_usr_prod"},
        {"--array=1-5000", "over-limit@2", "none above 1000", "0-1000"},
        {"--mem=1G --mem-per-cpu=1G", "conflicting-options@3", "mutually exclusive", "--mem or --mem-per-cpu"},
        {"-t10 --clusters=other", "refused@3", "No cluster 'other'", "leave out --clusters"},
    };
    for (const auto& [options, code, cause, fix] : cases) {
        EXPECT_EQ(codes(script_of(options)), code) << options;
        EXPECT_THAT(said(script_of(options)), HasSubstr(cause)) << options;
        EXPECT_THAT(said(script_of(options)), HasSubstr(fix)) << options;
    }
}

TEST(Refusal, GoesOnToTheNextLimit) {
    EXPECT_EQ(codes(script_of(booster + "-N100 --gres=gpu:6 -t2-0")), "over-limit@3 no-such-node@4 over-limit@5");
}

TEST(Refusal, CitesTheLimitAndItsKey) {
    EXPECT_THAT(assessed(script_of(booster + "-N3 -G3 -qboost_qos_dbg")).findings.at(0).details.at(1),
                ::testing::AllOf(HasSubstr("CINECA"), HasSubstr("--set qos.boost_qos_dbg.per_user.nodes=")));
    EXPECT_THAT(assessed(script_of("-t8-0"), "ascend").findings.at(0).details.at(1), HasSubstr("limit: assumed"));
}

TEST(Refusal, ConsidersEachPartitionThatTheSiteCouldPick) {
    EXPECT_THAT(said(script_of("--gpus-per-node=5"), "ascend"), HasSubstr("at most 4 GPUs | use --gpus-per-node=4"));
    EXPECT_THAT(said(script_of("-c120"), "ascend"), HasSubstr("gives a job without GPUs at most 118 CPUs"));
}

TEST(Refusal, AJobThatCanNeverStartIsAcceptedWithAWarning) {
    EXPECT_EQ(assessed(script_of("--exclusive")).verdict(), "accepted-with-warning");
    EXPECT_EQ(codes(script_of("--exclusive")), "never-starts@2");
    EXPECT_EQ(codes(script_of("-t120 --deadline=now+1hour")), "never-starts@3");
    EXPECT_EQ(codes(script_of(booster + "--hold --gres=gpu:8")), "never-starts@4");
}

RC_GTEST_PROP(Refusal, EachRemedyGetsTheJobPastItsObstacleAndNoHigherSettingDoes, ()) {
    Examiner& examiner = examiner_of("leonardo");
    const auto trial = examiner.examine_given({{"partition", one_in(2) ? "boost_usr_prod" : "dcgp_usr_prod"},
                                               {"nodes", std::to_string(pick(1, 80))},
                                               {"ntasks-per-node", std::to_string(pick(1, 8))},
                                               {"cpus-per-task", std::to_string(pick(1, 16))},
                                               {"mem", fmt::format("{}G", pick(1, 600))},
                                               {"time", std::to_string(pick(1, 2000))}});
    RC_PRE(trial && !trial->starts());
    const Obstacle obstacle = find_obstacle(examiner, *trial);
    const auto remedies = remedies_for(examiner, *trial, obstacle);
    RC_ASSERT(!remedies.empty());
    for (const Remedy& remedy : remedies) {
        RC_ASSERT(remedy.trial.starts() || find_obstacle(examiner, remedy.trial).cause != obstacle.cause);
        if (!remedy.to) continue;
        const Dial dial = *Dial::of(*remedy.to);
        RC_ASSERT(!examiner.examine_given(with_option(trial->options.given, dial.at(dial.amount() + 1)))->starts());
    }
}

TEST(Directives, MisspeltOnesAreFoundAndMended) {
    const std::vector<std::array<std::string, 3>> cases{
        {"#SBATCh -c2", "misspelt-directive", "#SBATCH -c2"},
        {"#sbatch -c2", "misspelt-directive", "#SBATCH -c2"},
        {"#SBTACH -c2", "misspelt-directive", "#SBATCH -c2"},
        {"#BATCH -c2", "misspelt-directive", "#SBATCH -c2"},
        {"  #SBATCH -c2", "misspelt-directive", "#SBATCH -c2"},
        {"SBATCH -c2", "misspelt-directive", "#SBATCH -c2"},
        {"#SBATCH \u2013-nodes=1", "typographic-character", "#SBATCH --nodes=1"},
        {"#SBATCH \u2014nodes=1 \u2013c 2", "typographic-character", "#SBATCH --nodes=1 -c 2"},
        {"#SBATCH --cpus\u2013per-task=2", "typographic-character", "#SBATCH --cpus-per-task=2"},
        {"#SBATCH\u00A0--nodes=1", "typographic-character", "#SBATCH --nodes=1"},
        {"#SBATCH --job-name=\u201Cmy job\u201D", "typographic-character", "#SBATCH --job-name=\"my job\""},
        {"#SBATCH -output=log", "single-dash", "#SBATCH --output=log"},
        {"#SBATCH -nodes=1", "single-dash", "#SBATCH --nodes=1"},
        {"#SBATCH --cpus_per_task=2", "unknown-option", "#SBATCH --cpus-per-task=2"},
        {"#SBATCH --acount=x", "unknown-option", "#SBATCH --account=x"},
        {"#SBATCH --nodes = 1", "bad-value", "#SBATCH --nodes=1"},
        {"#SBATCH --mem=1.5G", "bad-value", "#SBATCH --mem=1536M"},
        {"#SBATCH --time=2h", "bad-value", "#SBATCH --time=02:00:00"},
    };
    for (const auto& [line, code, mended] : cases) {
        const std::string text = "#!/bin/bash\n#SBATCH -Aproject\n" + line + "\n./app\n";
        EXPECT_EQ(codes(text), code + "@3") << line;
        EXPECT_EQ(fixed(text), "#!/bin/bash\n#SBATCH -Aproject\n" + mended + "\n./app\n");
    }
}

TEST(Directives, WhatHasAnotherReadingIsNotMended) {
    for (const char* options :
         {"--mem=64", "--time=1:30", "--nodes=$N", "--memory=1G", "--cpus=2", "--output=absent/log"}) {
        EXPECT_NE(codes(script_of(options)), "");
        EXPECT_EQ(fixed(script_of(options)), script_of(options));
    }
}

TEST(Directives, CommentsAndValuesThatOnlyLookOddAreLeftAlone) {
    for (const char* line :
         {"##SBATCH -N9", "# SBATCH -N9", "#!SBATCH -N9", "#sbatch --array=1-3 job.sh", "# sbatch --array=1-3 job.sh",
          "#SBATCH -c2 # for $USER \u2013 really", "#SBATCH --job-name=a\u2013b", "#SBATCH --comment='costs 5$'",
          "#SBATCH--nodes=1", "#SBATCH --time=30:00", "#SBATCH --mem=4000", "#SBATCH --mem-per-cpu=100",
          "#SBATCH -o /leonardo_work/x/logs/%j.out", "#SBATCH -o %x.out"}) {
        EXPECT_EQ(codes(fmt::format("#!/bin/bash\n#SBATCH -Aproject\n{}\n./app\n", line)), "") << line;
    }
}

TEST(Directives, AMisspeltOneIsNotMadeToOverrideAnother) {
    const std::string text = script_of("-c1", "  #SBATCH --cpus-per-task=2\n./app");
    EXPECT_EQ(codes(text), "misspelt-directive@3");
    EXPECT_EQ(fixed(text), text);
}

TEST(Directives, EachBadLineIsReported) {
    EXPECT_EQ(codes(script_of("--nodes=$N --tiem=5 --mem=lots")),
              "variable-in-directive@2 unknown-option@3 bad-value@4");
}

TEST(Directives, AVariableIsAWarningWhereSbatchTakesIt) {
    EXPECT_EQ(assessed(script_of("--job-name=run_$USER")).verdict(), "accepted-with-warning");
    EXPECT_EQ(codes(script_of("--output=~/logs/out")), "variable-in-directive@2");
    EXPECT_THAT(said(script_of("--output=${SLURM_JOB_ID}.out")), HasSubstr("write %j"));
    EXPECT_EQ(assessed(script_of("--partition=$WHERE")).verdict(), "rejected");
    EXPECT_EQ(codes(script_of("--partition=$WHERE")), "variable-in-directive@2");
}

TEST(Directives, ALateOneMovesUpUnlessItRepeatsAnOption) {
    EXPECT_EQ(fixed(script_of("-t10", "set -e\n#SBATCH -c2\n./app")), script_of("-t10 -c2", "set -e\n./app"));
    const std::string repeated = script_of("-t10", "set -e\n#SBATCH --time=20\n./app");
    EXPECT_EQ(codes(repeated), "late-directive@4");
    EXPECT_EQ(fixed(repeated), repeated);
}

TEST(Directives, ThoseOfAnotherJobInAHereDocumentOrStringAreNotLate) {
    EXPECT_EQ(codes(script_of("-t10", "sbatch <<END\n#!/bin/sh\n#SBATCH -c2\nEND\necho '\n#SBATCH -c2' > next")), "");
}

TEST(Directives, TheFirstLineIsMendedMovedOrAdded) {
    for (const char* start : {"", "\n#!/bin/bash\n", "#/bin/bash\n", "!#/bin/bash\n", "# !/bin/bash\n", "#!bin/bash\n",
                              "\xEF\xBB\xBF#!/bin/bash\n", "#!/bin/bash\r\n"}) {
        const std::string text = std::string(start) + "#SBATCH -t10\n./app\n";
        EXPECT_NE(codes(text), "") << start;
        EXPECT_EQ(fixed(text), std::string("#!/bin/bash\n") + (start[0] == '\n' ? "\n" : "") + "#SBATCH -t10\n./app\n");
    }
}

TEST(Directives, LinesThatEndInCrAloneAreOneLineToSbatch) {
    EXPECT_EQ(assessed("#!/bin/bash\r#SBATCH -t9-0\r./app\r").verdict(), "accepted-with-warning");
    EXPECT_EQ(fixed("#!/bin/bash\r#SBATCH -t10\r./app\r"), script_of("-t10"));
}

TEST(Request, UnitsThatAreReadOtherwiseThanMeant) {
    for (const char* option : {"--time=1:30", "--time=24:00", "-t0:30", "-t2:00"})
        EXPECT_EQ(codes(script_of(option)), "time-in-minutes@2");
    for (const char* option : {"--mem=16", "--mem-per-cpu=4"})
        EXPECT_EQ(codes(script_of(option)), "memory-without-unit@2");
    EXPECT_EQ(codes(script_of(dcgp + "-qdcgp_qos_dbg -t2:00")), "");
}

TEST(Request, AnOutputFolderMustExistBeforeTheJob) {
    EXPECT_EQ(codes(script_of("-eabsent/%j.err", "mkdir absent")), "missing-folder@2");
    EXPECT_EQ(codes(script_of("-o/tmp/%j/out")), "missing-folder@2");
    EXPECT_EQ(codes(script_of("-D/ -otmp/%j.out")), "");
}

TEST(Request, AGpuPartitionWantsGpusOnlyWhereThereIsAnother) {
    EXPECT_EQ(codes(script_of(booster + "--exclusive")), "no-gpu-requested@2");
    EXPECT_EQ(codes(script_of("-pwc_gpu"), "wilson"), "no-gpu-requested@2");
    EXPECT_EQ(codes(script_of("-pnextgen"), "ascend"), "");
}

TEST(Request, SbatchsOwnWarningsArePassedOn) {
    EXPECT_EQ(codes(script_of(dcgp + "-N4 -n2", "srun ./app")), "sbatch-warning@3");
}

TEST(Cost, IsTheLargestShareOfANodeForAllTasksAndComponents) {
    const std::vector<std::tuple<std::string, double, std::size_t>> cases{
        {booster + "-G1 -c8 -t120", 16, Tres::gpu},
        {booster + "-G1 -c16 -t60", 16, Tres::cpu},
        {booster + "-G1 --mem=247000M -t60", 16, Tres::memory},
        {booster + "-G1 --exclusive -t60", 32, Tres::gpu},
        {dcgp + "--gres=tmpfs:1536G -t60", 56, Tres::first_gres},
        {dcgp + "-c2 -t30 -a1-10%2", 10, Tres::cpu},
        {dcgp + "-c2 -t60 hetjob " + booster + "-G1", 10, Tres::gpu},
    };
    for (const auto& [options, hours, driver] : cases) {
        const Cost cost = assessed(script_of(options)).cost.value();
        EXPECT_NEAR(cost.core_hours.value(), hours, 1e-9) << options;
        EXPECT_EQ(cost.driver, driver) << options;
    }
    EXPECT_EQ(assessed(script_of("-c2")).cost->core_hours, 0);
}

TEST(Cost, WhatRaisesTheBillIsNamedWithTheMostThatDoesNot) {
    EXPECT_THAT(said(script_of(booster + "-G1 --mem=200G -t60")), HasSubstr("use --mem=123500M, for 8 core-hours"));
    EXPECT_THAT(said(script_of(dcgp + "-c14 --gres=tmpfs:3T -t60")),
                HasSubstr("use --gres=tmpfs:384G, for 14 core-hours"));
    EXPECT_EQ(codes(script_of(booster + "-G1 --mem=0")), "raised-bill@4");
    EXPECT_EQ(codes(script_of(booster + "-G2 --exclusive")), "raised-bill@4");
    EXPECT_EQ(codes(script_of(booster + "--gres=gpu:4 --exclusive --mem=0")), "");
    EXPECT_EQ(notes(script_of(booster + "-G1 --mem=128G -t60")), "raised-bill@4");
    EXPECT_EQ(codes(script_of(booster + "-G1 --mem=128G -t60")), "");
}

TEST(Cost, AFasterQosOrACheaperPartitionIsANote) {
    EXPECT_EQ(notes(script_of(booster + "-G1 -t20")), "faster-qos@4");
    EXPECT_EQ(notes(script_of(dcgp + "-c2 -t60")), "cheaper-partition@2");
    EXPECT_THAT(notes(script_of(dcgp + "--mem=0 -t60")), Not(HasSubstr("cheaper-partition")));
    EXPECT_EQ(assessed(script_of(dcgp + "-c2 -t20")).verdict(), "accepted");
}

TEST(Ignoring, ACommentOnItsOwnLineHoldsForAllAndOneAfterTextForItsLine) {
    const std::string body = "pip install a # gemello: ignore needs-internet\npip install b";
    EXPECT_EQ(codes(script_of(dcgp + "-t60", body)), "needs-internet@5");
    EXPECT_EQ(codes(script_of(dcgp + "--mem=64", body + "\n# gemello: ignore memory-without-unit, needs-internet")),
              "");
    EXPECT_EQ(codes(script_of("-t9-0", "# gemello: ignore over-limit")), "over-limit@2");
    EXPECT_THAT(notes(script_of("-t10", "# gemello: ignore needs-intrnet")), HasSubstr("unknown-code@3"));
    EXPECT_THAT(notes(script_of("-t10", "# gemello: ignore home-io because it is small")),
                Not(HasSubstr("unknown-code")));
}

}  // namespace
}  // namespace gemello::testing
