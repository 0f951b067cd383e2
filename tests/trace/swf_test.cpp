#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <regex>

#include "base/text.h"
#include "trace/reading.h"
#include "trace/sorted_trace.h"
#include "trace/swf_line.h"

namespace gemello {
namespace {

using namespace std::chrono_literals;

/// A job's line, from its first nine fields.
std::string job(std::string_view start, std::string_view status_user_group = "1 7 3") {
    return fmt::format("{} -1 {} -1 -1 -1 -1 -1\n", start, status_user_group);
}

const std::string sound = job("1 10 0 50 4 -1 -1 8 60");

TEST(Swf, TakesTheRequestedSizeAndTimeBeforeTheUsedOnes) {
    const Reading trace = read_text(sound + job("2 20 0 90 4 -1 -1 -1 0") + job("3 20 0 90 4 -1 -1 2 30"));
    ASSERT_EQ(trace.ids(), "1 2 3");
    EXPECT_EQ(trace.jobs[0].request.geometry, Geometry{.tasks = 8});
    EXPECT_EQ(trace.jobs[0].request.time_limit, 60s);
    EXPECT_EQ(submit_s(trace.jobs[0]), 10);
    EXPECT_EQ(trace.jobs[1].request.geometry, Geometry{.tasks = 4});
    EXPECT_EQ(trace.jobs[1].request.time_limit, 90s);
    EXPECT_EQ(trace.jobs[2].run, 90s);
    EXPECT_EQ(trace.jobs[2].line, 3);
}

TEST(Swf, GivesOwnersAndOutcomes) {
    const std::string start = "1 0 0 5 1 -1 -1 1 9";
    const auto jobs = read_text(job(start, "1 120 3") + job(start, "0 -1 -1") + job(start, "5 7 -1")).jobs;
    const auto summary = [](const TraceJob& one) {
        return fmt::format("{} {} {}", state_name(one.outcome), one.request.user, one.request.account);
    };
    EXPECT_EQ(summary(jobs.at(0)), "COMPLETED 120 3");
    EXPECT_EQ(summary(jobs.at(1)), "FAILED unknown unknown");
    EXPECT_EQ(summary(jobs.at(2)), "CANCELLED 7 unknown");
}

TEST(Swf, CountsEachJobThatItSkips) {
    const Reading trace =
        read_text(job("5 -1 0 5 1 -1 -1 1 9") + job("6 0 0 0 1 -1 -1 1 9") + sound + job("7 0 0 -1 1 -1 -1 1 9") +
                  job("8 0 0 5 0 -1 -1 -1 9") + job("9 0 0 5 1 -1 -1 2147483648 9"));
    EXPECT_EQ(trace.ids(), "1");
    EXPECT_EQ(trace.skipped, (Skips{{"no_submit_time", 1}, {"no_run_time", 2}, {"no_size", 1}, {"too_large", 1}}));
}

TEST(Swf, RoundsFractionsUp) {
    const TraceJob one = read_text(job("1.0 1735689600.00 0 0.25 4 37.5 -1 8.0 6e1")).jobs.at(0);
    EXPECT_EQ(one.id, "1");
    EXPECT_EQ(submit_s(one), 1735689600);
    EXPECT_EQ(one.run, 1s);
    EXPECT_EQ(one.request.time_limit, 60s);
}

TEST(Swf, HasTheSizeOfMaxProcsElseOfMaxNodes) {
    EXPECT_EQ(read_text("; MaxProcs: 128 (96 32)\n; MaxNodes: 16\n" + sound).processors, 128);
    EXPECT_EQ(read_text(";maxnodes:16\n; MaxProcs: -1\n" + sound).processors, 16);
    EXPECT_EQ(read_text("; Note: MaxProcs: 4\n" + sound).processors, std::nullopt);
    EXPECT_EQ(error_in("; MaxProcs: many\n" + sound), ":1: MaxProcs is 'many', not the size of a machine");
}

TEST(Swf, PassesOverTitlesCommentsAndBlanks) {
    const std::string tabs = std::regex_replace(sound, std::regex(" "), "\t");
    const std::string wide = std::regex_replace(sound, std::regex(" "), "          ");
    const Reading trace = read_text("Jobs of 2024\n\n; MaxProcs: 8\r\n" + tabs + "  \n; a remark\n" + wide + sound);
    ASSERT_EQ(trace.jobs.size(), 3);
    EXPECT_TRUE(same_job(trace.jobs[0], trace.jobs[2]) && same_job(trace.jobs[1], trace.jobs[2]));
    EXPECT_EQ(trace.processors, 8);
}

TEST(Swf, NamesTheLineAndFieldOfAFault) {
    EXPECT_EQ(error_in(sound + "2 10 0 50"), ":2: an SWF job has 18 fields, but this line has 4");
    EXPECT_EQ(error_in(job("1 10 0 50 4 -1 -1 8 60 9")), ":1: an SWF job has 18 fields, but this line has 19");
    EXPECT_EQ(error_in(job("1 10 0 50 4 n/a -1 8 60") + sound), ":1: field 6 is 'n/a', not a number");
    EXPECT_EQ(error_in(job("1 10 0 nan 4 -1 -1 8 60")), ":1: field 4 is 'nan', not a number");
    EXPECT_EQ(error_in(job("1 10 0 2000000000000 4 -1 -1 8 60")), ":1: field 4 is 2000000000000, too many seconds");
}

TEST(Swf, TheFastReadingOfALineIsThePlainOne) {
    const std::regex decimal(R"(-?\d*\.?\d+)");
    EXPECT_TRUE(rc::check([&] {
        std::vector<std::string> words(SwfField::count);
        std::ranges::generate(words, [] { return std::to_string(*rc::gen::inRange(-1, 2000)); });
        const auto odd = *rc::gen::inRange<std::size_t>(0, words.size());
        const auto bytes = *rc::gen::element<std::string>("0123456789", "0123456789.-", "12.-/e\x80");
        words[odd] =
            *rc::gen::nonEmpty(rc::gen::resize(20, rc::gen::container<std::string>(rc::gen::elementOf(bytes))));
        const std::string line = std::string(*rc::gen::inRange(0, 17), ' ') + join(words, " ");
        SwfFields fields{};
        if (!read_plain_swf_line(line, fields)) {
            RC_ASSERT(!parse_number(words[odd]) || words[odd].size() > 18 || line.size() > 127);
            return;
        }
        RC_ASSERT(std::regex_match(words[odd], decimal));
        for (const std::size_t field : SwfField::used) RC_ASSERT(fields[field] == parse_number(words[field]));
    }));
}

TEST(Trace, SaysWhenAFileIsNoTrace) {
    EXPECT_EQ(error_in(""), ": the file is empty");
    EXPECT_EQ(error_in(" \n\n"), ": the file is empty");
    EXPECT_EQ(error_in("; MaxProcs: 8\n"), ": the trace has no jobs");
    EXPECT_TRUE(error_in("\nDear all,\nthe machine is down.\n").starts_with(":2: not a trace"));
}

TEST(Trace, StreamedStopsAtAJobThatIsOutOfOrder) {
    const std::string text = sound + job("2 9 0 5 1 -1 -1 1 9") + job("3 10 0 5 1 -1 -1 1 9");
    EXPECT_THROW(read_text(text), TraceOutOfOrder);
    EXPECT_EQ(read_text(text, TraceOrder::sorted).ids(), "2 1 3");
}

TEST(Trace, SortsAPipeWithoutBeingAsked) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const std::string text = sound + job("2 9 0 5 1 -1 -1 1 9");
    ASSERT_EQ(write(ends[1], text.data(), text.size()), std::ssize(text));
    close(ends[1]);
    EXPECT_EQ(Reading(*open_trace(fmt::format("/dev/fd/{}", ends[0]), TraceOrder::streamed)).ids(), "2 1");
    close(ends[0]);
}

TEST(Trace, SortsStablyAndKeepsEveryFieldInAnyAmountOfMemory) {
    EXPECT_TRUE(rc::check([] {
        const auto times = *rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 30)));
        std::string text =
            "JobID|JobName|User|Account|Partition|QOS|Submit|Elapsed|Timelimit|State|ReqTRES|Constraints\n";
        int id = 0;
        for (const int time : times) {
            text += fmt::format("{}|{}|u{}|a|p|q|{}|00:{:02}|{}\n", ++id, std::string(time * 20, 'n'), time, time, time,
                                time % 2 == 0 ? "UNLIMITED|FAILED|node=2,gres/gpu:a=3,gres/disk=8|fast"
                                              : "10:00|COMPLETED|cpu=4,mem=1G,node=1,gres/gpu=1|");
        }
        const TextFile file(text);
        std::vector<TraceJob> expected;
        const auto source = read_trace(LineReader(file.path()));
        while (const TraceJob* next = source->next_in_file()) expected.push_back(*next);
        std::ranges::stable_sort(expected, {}, &TraceJob::submit);

        const auto trace = sort_trace(read_trace(LineReader(file.path())), *rc::gen::inRange(2, 20'000));
        const Reading sorted(*trace);
        RC_ASSERT(std::ranges::equal(sorted.jobs, expected, same_job));
        RC_ASSERT(std::ranges::equal(sorted.jobs, expected, {}, &TraceJob::line, &TraceJob::line));
        RC_ASSERT(trace->progress() == 1.0);
    }));
}

}  // namespace
}  // namespace gemello
