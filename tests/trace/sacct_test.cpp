#include <gtest/gtest.h>

#include <algorithm>

#include "base/replace.h"
#include "trace/jitter.h"
#include "trace/reading.h"

namespace gemello {
namespace {

using namespace std::chrono_literals;

TraceJob job_of(std::string_view columns, std::string_view cells) {
    return read_text(fmt::format("{}\n{}\n", columns, cells)).jobs.at(0);
}

Geometry geometry_of(const std::string& columns, const std::string& cells) {
    return job_of("Submit|Elapsed|" + columns, "2025-01-01T00:00:00|10:00|" + cells).request.geometry;
}

TraceJob timed(const std::string& columns, const std::string& cells) {
    return job_of("JobID|Submit|NCPUS|" + columns, "1|2025-01-01T00:00:00|1|" + cells);
}

Geometry on_nodes(std::int32_t nodes, Geometry geometry) {
    geometry.min_nodes = geometry.max_nodes = nodes;
    geometry.spread_evenly = true;
    return geometry;
}

const std::string header = "JobID|JobName|User|Submit|Elapsed|ReqTRES\n";
const std::string row = "7|run|ada|2025-01-31T13:05:00|01:00:00|cpu=8,node=1\n";

TEST(Sacct, ReadsEveryColumnOfAJob) {
    const TraceJob job =
        job_of("State|JobID|JobName|User|Account|Partition|QOS|Submit|Timelimit|Elapsed|NCPUS|Constraints",
               "CANCELLED by 123|12_3|train|ada|lab|a,b|long|2025-01-01T00:00:56|2-00:00:00|04:56:22|2|x&y");
    const JobRequest& r = job.request;
    EXPECT_EQ(fmt::format("{} {} {} {} {} {}", job.id, r.name, r.user, r.account, r.partition, r.qos),
              "12_3 train ada lab a,b long");
    EXPECT_EQ(submit_s(job), 1735689656);
    EXPECT_EQ(job.run, 4h + 56min + 22s);
    EXPECT_EQ(r.time_limit, 48h);
    EXPECT_EQ(job.outcome, JobState::cancelled);
    EXPECT_EQ(r.geometry, (Geometry{.tasks = 2, .constraint = "x&y"}));
}

TEST(Sacct, AJobWithMemoryButNoSizeWantsItAllOnANode) {
    const Reading read = read_text("Submit|Elapsed|State|ReqTRES\n2025-03-01T08:00:00|00:00:00|PENDING|mem=1G\n",
                                   TraceOrder::streamed, {.unstarted = true});
    EXPECT_EQ(read.jobs.at(0).request.geometry.memory_per, MemoryPer::node);
    EXPECT_EQ(read.jobs.at(0).request.geometry.memory_mib, 1024);
}

TEST(Sacct, NeedsOnlyASubmitTimeADurationAndASize) {
    const TraceJob job =
        job_of("NNodes|End|Start|Submit", "3|2025-01-01T02:00:30|2025-01-01T01:00:00|2025-01-01T00:00:00");
    EXPECT_EQ(job.id, "1");
    EXPECT_EQ(job.request.user, "unknown");
    EXPECT_EQ(job.run, 1h + 30s);
    EXPECT_EQ(job.request.time_limit, 61min);
    EXPECT_EQ(job.request.geometry, on_nodes(3, {.exclusive = true}));
    EXPECT_EQ(error_in("JobID|Start|NCPUS\n"),
              ":1: the header lacks Submit and a duration (Elapsed, or Start and End); choose the columns with sacct "
              "--format");
}

TEST(Sacct, SharesTotalsAmongTheNodes) {
    EXPECT_EQ(geometry_of("ReqTRES", "billing=9,cpu=64,gres/gpu=8,mem=1.50T,node=2,gres/tmpfs=20G,gres/gpuutil=90"),
              on_nodes(2, {.tasks = 64,
                           .gpus_per_node = 4,
                           .memory_per = MemoryPer::node,
                           .memory_mib = 768 * 1024,
                           .gres = {{"tmpfs", std::int64_t{10} << 30}}}));
    EXPECT_EQ(geometry_of("ReqTRES", "cpu=5,gres/gpu=3,node=2"), on_nodes(2, {.tasks = 5, .gpus = 3}));
    EXPECT_EQ(geometry_of("ReqTRES", "cpu=4,mem=1G,gres/gpu=1"),
              (Geometry{.tasks = 4, .gpus = 1, .memory_per = MemoryPer::cpu, .memory_mib = 256}));
    EXPECT_EQ(geometry_of("NNodes|NCPUS", "1.50K|48K"), on_nodes(1536, {.tasks = 49152}));
}

TEST(Sacct, PrefersWhatWasAllocatedToWhatWasRequested) {
    const Geometry held = on_nodes(2, {.tasks = 64, .memory_per = MemoryPer::node, .memory_mib = 4096});
    EXPECT_EQ(geometry_of("ReqTRES|AllocTRES", "cpu=2,mem=1G,node=1|cpu=64,mem=8G,node=2"), held);
    EXPECT_EQ(geometry_of("ReqTRES|AllocTRES|NNodes|AllocCPUS", "cpu=2,mem=8G,node=1||2|64"), held);
    EXPECT_EQ(geometry_of("ReqCPUS|ReqNodes|ReqMem", "64|2|8G"), held);
}

TEST(Sacct, BindsAJobToAGpuTypeOnlyIfItAskedForOne) {
    EXPECT_EQ(geometry_of("ReqTRES", "cpu=1,gres/gpu:a100=2,gres/gpu=2"),
              (Geometry{.tasks = 1, .gpus = 2, .gpu_type = "a100"}));
    EXPECT_EQ(geometry_of("AllocTRES", "cpu=1,gres/gpu:a100=2"), (Geometry{.tasks = 1, .gpus = 2}));
    EXPECT_EQ(geometry_of("ReqTRES", "cpu=1,gres/gpu:a=2,gres/gpu:b=1"), (Geometry{.tasks = 1, .gpus = 3}));
}

TEST(Sacct, ReadsEverySpellingOfMemory) {
    const auto memory = [](const std::string& cell) {
        const Geometry geometry = geometry_of("NNodes|NCPUS|ReqMem", "2|8|" + cell);
        return std::pair(geometry.memory_per, geometry.memory_mib);
    };
    EXPECT_EQ(memory("4Gn"), std::pair(MemoryPer::node, 4096L));
    EXPECT_EQ(memory("500Mc"), std::pair(MemoryPer::cpu, 500L));
    EXPECT_EQ(memory("0n"), std::pair(MemoryPer::node, 0L));
    EXPECT_EQ(memory("0?"), std::pair(MemoryPer::unset, 0L));
    EXPECT_EQ(memory("2048K"), std::pair(MemoryPer::node, 1L));
    EXPECT_EQ(memory("62.50G"), std::pair(MemoryPer::node, 32000L));
    EXPECT_EQ(memory("182.62Gn"), std::pair(MemoryPer::node, 186998L));  // sacct --units=G, of 187000M.
}

TEST(Sacct, ReadsEverySpellingOfADuration) {
    EXPECT_EQ(timed("Elapsed", "05:07").run, 307s);
    EXPECT_EQ(timed("Elapsed", "05:07.250").run, 307s);
    EXPECT_EQ(timed("Elapsed", "12-01:00:00").run, 289h);
    EXPECT_EQ(timed("Elapsed", "100:00:00").run, 100h);
    EXPECT_EQ(timed("ElapsedRaw|TimelimitRaw", "90|90").run, 90s);
    EXPECT_EQ(timed("ElapsedRaw|TimelimitRaw", "90|90").request.time_limit, 90min);
    EXPECT_EQ(timed("Elapsed|Timelimit", "05:07|Partition_Limit").request.time_limit, std::nullopt);
    EXPECT_EQ(timed("Elapsed|Timelimit", "05:07|UNLIMITED").request.time_limit, std::nullopt);
    EXPECT_EQ(timed("Elapsed|Start|End", "20:00|2025-10-26T02:50:00|2025-10-26T02:10:00").run, 20min);
}

TEST(Sacct, RunsTheJobsThatRanAndCountsTheRest) {
    const Reading trace = read_text(R"(JobID|Submit|Start|End|State|AllocTRES
1|100|100|160|COMPLETED|cpu=1
1.batch|100|100|160|COMPLETED|cpu=1
1.0|130|130|160|COMPLETED|cpu=1
2|101|110|110|FAILED|cpu=1
3_[4-9]|102|Unknown|Unknown|PENDING|
4|103|None|120|CANCELLED by 5|
5|104|120|120|CANCELLED+|
6|105|120|Unknown|RUNNING|cpu=1
7|106|120|119|COMPLETED|cpu=1
8|107|120|130|COMPLETED|
9|108|120|130|COMPLETED|cpu=3G
10|Unknown|120|130|COMPLETED|cpu=1
11+0|109|120|130|REQUEUED|cpu=1
)");
    EXPECT_EQ(trace.ids(), "1 2 11+0");
    EXPECT_EQ(trace.skipped, (Skips{{"cancelled_before_start", 2},
                                    {"still_pending", 6},
                                    {"not_ended", 1},
                                    {"ends_before_start", 1},
                                    {"no_size", 1},
                                    {"too_large", 1},
                                    {"no_submit_time", 1}}));
}

TEST(Sacct, TellsWithoutAStartColumnWhichJobsNeverRan) {
    const Reading trace = read_text(
        "User|Submit|Elapsed|NCPUS|State\na|1|00:00|1|CANCELLED\na|2|00:00|1|COMPLETED\n"
        "|2|00:00|1|COMPLETED\n");
    EXPECT_EQ(trace.ids(), "2");
    EXPECT_EQ(trace.skipped, (Skips{{"cancelled_before_start", 1}, {"probable_step", 1}}));
}

TEST(Sacct, GivesTheSameJobHoweverTheFileWasSaved) {
    const TraceJob clean = read_text(header + row).jobs.at(0);
    const auto check = [&](const std::string& text) {
        const Reading trace = read_text(text);
        EXPECT_TRUE(trace.jobs.size() == 1 && same_job(trace.jobs[0], clean) && trace.skipped.empty()) << text;
    };
    check(
        "JobID|JobName|User|Submit|Elapsed|ReqTRES|\n"
        "7|run|ada|2025-01-31T13:05:00|01:00:00|cpu=8,node=1|\n");
    check(
        "\xef\xbb\xbfjob id,JOBNAME,user,submit,elapsed,req_tres\r\n"
        "7,run,ada,2025-01-31 13:05,1:00:00,\"cpu=8,node=1\"");
    check(
        "sep=;\nJobID; JobName; User; Submit; Elapsed; ReqTRES\n"
        "7; run; ada; 1738328700; 60:00; cpu=8,node=1\n;;;;;\n");
    check(
        "JobID\tJobName\tUser\tSubmit\tElapsed\tReqTRES\n\n"
        "7\trun\tada\t31.01.2025 13:05\t01:00:00\tcpu=8,node=1\t\n");
    check(
        "\"JobID\"|\"JobName\"|User|Submit|Elapsed|ReqTRES\n"
        "\"7\"|\"run\"|ada|31 Jan 2025 13:05|01:00:00|cpu=8,node=1");
    check("Jobs of January, 2025-01-31, all users\n$ sacct -P -o JobID,User,Submit\n# exported\n\n" + header + row);
    check("NCPUS|Submit|Elapsed\n\xef\xbb\xbf" + header + header + row + "Total|||||\n# the end\n");
}

TEST(Sacct, ReadsEveryUnambiguousDate) {
    for (const char* date :
         {"2025-01-31T13:05:00Z", "2025-01-31T18:35:00+05:30", "2025-01-31 08:05:00.123 -0500", "2025/01/31 13:05",
          "31/01/2025 13:05:00", "1/31/2025 1:05 PM", "Jan 31, 2025 13:05", "31-Jan-2025 13:05", "1738328700.0",
          "Fri Jan 31 13:05:00 2025", "01/31/25 13:05:00", "20250131130500", "20250131T130500"}) {
        EXPECT_EQ(submit_s(job_of("Elapsed|NCPUS|Submit", fmt::format("10:00|1|{}", date))), 1738328700) << date;
    }
    const Reading settled = read_text("Submit|Elapsed|NCPUS\n31/01/2025 00:00|10:00|1\n01/02/2025 00:00|10:00|1\n");
    EXPECT_EQ(settled.jobs.at(1).submit - settled.jobs.at(0).submit, 24h);
}

TEST(Sacct, ReadsOtherDatesByTheirFormatOrTheDayOfTheDump) {
    const auto submit = [](const std::string& date, const std::string& format) {
        const TraceReading how{.dates = {format, Instant(Seconds(1738328700))}};
        return submit_s(
                   read_text("JobID|Elapsed|NCPUS|Submit\n1|10:00|1|" + date, TraceOrder::streamed, how).jobs.at(0)) -
               1738328700;
    };
    EXPECT_EQ(submit("01/02/2025 13:05", "%d/%m/%Y %R"), 86400);
    EXPECT_EQ(submit("13h05 on 031 of 25", "%Hh%M on %j of %y"), 0);
    EXPECT_EQ(submit("13:05:07", "relative"), 7);
    EXPECT_EQ(submit("Ystday 13:05", ""), -86400);
    EXPECT_EQ(submit("Mon 13:05", ""), 3 * 86400);
    EXPECT_EQ(submit("31 Dec 13:05", ""), -31 * 86400);
    EXPECT_EQ(submit("Fri Jan 31 13:05:00", ""), 0);
    EXPECT_TRUE(error_in("Submit|Elapsed|NCPUS\n13:05:00|10:00|1").starts_with(":2: Submit '13:05:00' has no year"));
}

TEST(Sacct, ReadsAnyDelimiterThoughTheValuesHaveItToo) {
    const std::string text =
        "JobID|JobName|Submit|User|Partition|QOS|Start|Elapsed|State|NodeList|AllocTRES|ReqTRES|Constraints\n"
        "7_1|run|2025-01-31T13:05:00|ada|a,b|long|2025-01-31T13:06:00|1-01:00:00|CANCELLED by 5|n[1-2,4]|"
        "billing=6,cpu=6,gres/gpu=3,node=3|billing=3,cpu=3,node=3|fast\n";
    const TraceJob clean = read_text(text).jobs.at(0);
    for (const char* delimiter : {",", ":", " ", "-", "#", "||", "<|>", " ; ", "_SEP_", "XX", "\x1f", "§"}) {
        const TraceJob job = read_text(replaced(text, {{"|", delimiter}})).jobs.at(0);
        EXPECT_TRUE(same_job(job, clean) && job.node_list == "n[1-2,4]" && job.started == clean.started) << delimiter;
    }
}

TEST(Sacct, TakesTheSchedulingOptionsOfASubmitLineAndKeepsThemThroughASort) {
    const std::string text =
        "JobID|Submit|Eligible|Elapsed|ReqTRES|Reservation|SubmitLine\n"
        "2_1|100|160|10:00|cpu=1,license/a@db=2|course|sbatch -a 1-9%3 --nice=5 --sw 2@10 --exclusive --no-requeue "
        "-d afterok:1 run.sh --nice=9\n3|100|100|10:00|cpu=1||srun -n1 --unknown -d singleton x\n";
    const Reading trace = read_text(text, TraceOrder::sorted);
    EXPECT_EQ(*trace.jobs.at(0).particulars, (Particulars{.eligible = Instant(160s),
                                                          .exclusive = true,
                                                          .requeue = false,
                                                          .nice = 5,
                                                          .throttle = 3,
                                                          .switches = 2,
                                                          .switch_wait = 10min,
                                                          .dependency = "afterok:1",
                                                          .reservation = "course",
                                                          .licenses = "a@db:2"}));
    EXPECT_EQ(trace.jobs.at(1).particulars, nullptr);
}

TEST(Sacct, CountsAJobThatTwoJoinedDumpsHaveOnlyOnce) {
    const Reading trace = read_text(header + row + header + row + "8" + row.substr(1), TraceOrder::sorted);
    EXPECT_EQ(trace.ids(), "7 8");
    EXPECT_EQ(trace.skipped, (Skips{{"duplicate", 1}}));
}

TEST(Jitter, PutsJobsOffALittleAndKeepsEachUsersOrder) {
    std::string text = "JobID|User|Submit|Elapsed|NCPUS\n";
    for (int id = 0; id < 300; ++id) text += fmt::format("{0}|u{1}|{0}|10:00|1\n", id, id % 3);
    const TextFile file(text);
    const Reading trace(*jitter_trace(open_trace(file.path(), TraceOrder::streamed), 20s, 2));
    ASSERT_EQ(trace.jobs.size(), 300);
    EXPECT_TRUE(std::ranges::is_sorted(trace.jobs, {}, &TraceJob::submit));
    EXPECT_FALSE(std::ranges::is_sorted(trace.jobs, {}, &TraceJob::line));
    std::map<std::string, std::int64_t> last_line;
    for (const TraceJob& job : trace.jobs) {
        EXPECT_NEAR(submit_s(job), std::stoi(job.id) + 10, 10);
        EXPECT_LT(std::exchange(last_line[job.request.user], job.line), job.line);
    }
}

TEST(Sacct, KeepsTheDelimiterInFreeText) {
    const Reading plain = read_text(
        "JobID|JobName|User|Submit|Constraints|Elapsed|NCPUS|SubmitLine\n"
        "1|a|\"b|c|ada|2025-01-01T00:00:00|x|y|10:00|2|sbatch --wrap 'a | b'\n");
    EXPECT_EQ(plain.jobs.at(0).request.name, "a|\"b|c");
    EXPECT_EQ(plain.jobs.at(0).request.user, "ada");
    EXPECT_EQ(plain.jobs.at(0).request.geometry, (Geometry{.tasks = 2, .constraint = "x|y"}));
    EXPECT_EQ(
        geometry_of("NCPUS|Comment|Constraints|Container|CPUTime|SubmitLine", "1||x|y||00:00:00|-C x|y").constraint,
        "x|y");
    EXPECT_EQ(job_of("JobName,Submit,Elapsed,NCPUS", "\"a, \"\"b\"\"\nc\",5,10:00,1").request.name, "a, \"b\"\nc");
    EXPECT_EQ(error_in("Submit|Elapsed|NCPUS|JobName|User|Constraints\n2025-01-01T00:00:00|10:00|1|a|b|c|d\n"),
              ":2: a value holds '|', so User may be 'b' or 'c'; export with another --delimiter");
}

TEST(Sacct, MendsARowThatALineEndInAJobNameBroke) {
    EXPECT_EQ(read_text(header + "6|two\n\nlines" + row.substr(5) + row).jobs.at(0).request.name, "two\n\nlines");
    EXPECT_EQ(error_in(header + "6|cut sho\n" + row), ":2: the header has 6 columns, but this row has 2");
}

TEST(Sacct, NamesTheLineValueAndCauseOfAFault) {
    const auto fault = [](const std::string& cells) {
        return error_in("Submit|Elapsed|NCPUS|State|ReqTRES\n" + cells);
    };
    EXPECT_EQ(fault("01/02/2025 10:00|10:00|1||"),
              ":2: Submit '01/02/2025 10:00' may have the day or the month first; say which, as with --time-format "
              "'%d/%m/%Y %H:%M:%S'");
    EXPECT_TRUE(fault("2025-02-30T00:00:00|10:00|1||").starts_with(":2: Submit '2025-02-30T00:00:00' is not a date"));
    EXPECT_TRUE(fault("45658.5|10:00|1||").starts_with(":2: Submit '45658.5' may be a spreadsheet's count of days"));
    EXPECT_TRUE(fault("1738328700000|10:00|1||").starts_with(":2: Submit '1738328700000' is too large"));
    EXPECT_EQ(fault("5|90|1||"), ":2: Elapsed '90' is not a duration such as 1-02:30:00");
    EXPECT_EQ(fault("5|00:61:00|1||"), ":2: Elapsed '00:61:00' is not a duration such as 1-02:30:00");
    EXPECT_EQ(fault("5|10:00|1.024||"), ":2: NCPUS '1.024' is not a count such as 1024");
    EXPECT_EQ(fault("5|10:00|-1||"), ":2: NCPUS '-1' is not a count such as 1024");
    EXPECT_EQ(fault("5|10:00|1|DONE|"), ":2: State 'DONE' is not a job state of Slurm");
    EXPECT_EQ(fault("5|10:00|1||cpu=1,mem"), ":2: ReqTRES 'cpu=1,mem' is not a list such as cpu=8,mem=64G,node=1");
    EXPECT_EQ(fault("5|10:00"), ":2: the header has 5 columns, but this row has 2");
    EXPECT_EQ(error_in("Submit,Elapsed,NCPUS\n5,\"10:00,1\n6,10:00,1\n"), ":2: a quote opens here and is never closed");
    EXPECT_EQ(error_in(header), ": the trace has no jobs");
}

TEST(Sacct, SaysHowToRunSacctForOutputThatItCannotRead) {
    EXPECT_EQ(error_in("JobID    Submit    Elapsed  NCPUS\n-------- --------- -------- -----\n"),
              ":1: these are sacct's fixed-width columns, which cut values; run sacct with --parsable2");
    EXPECT_EQ(error_in(row + header + row),
              ":1: no header names the columns of this row; run sacct without --noheader");
}

}  // namespace
}  // namespace gemello
