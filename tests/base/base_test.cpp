#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <numeric>
#include <set>

#include "base/csv.h"
#include "base/error.h"
#include "base/hostlist.h"
#include "base/min_heap.h"
#include "base/output_file.h"
#include "base/search.h"
#include "base/table.h"
#include "base/text.h"
#include "base/time.h"
#include "base/units.h"
#include "support/pick.h"

namespace gemello::testing {
namespace {

using namespace std::chrono_literals;
using Names = std::vector<std::string>;

TEST(Time, ReadsEachOfSlurmsSpellings) {
    EXPECT_EQ(parse_slurm_duration("90"), 90min);
    EXPECT_EQ(parse_slurm_duration("1:30"), 90s);
    EXPECT_EQ(parse_slurm_duration("1:02:03"), 1h + 2min + 3s);
    EXPECT_EQ(parse_slurm_duration("4-1"), 97h);
    EXPECT_EQ(parse_slurm_duration("0-12:30"), 12h + 30min);
    EXPECT_EQ(parse_slurm_duration("1-0:0:1"), 24h + 1s);
    EXPECT_EQ(parse_slurm_duration("Infinite"), forever);
}

TEST(Time, RefusesWhatSlurmRefuses) {
    for (const char* text : {"", "1h", "1:2:3:4", "1-", "-1", "1:", "1.5", "99999999999", "4000000000-0"}) {
        EXPECT_FALSE(parse_slurm_duration(text)) << text;
    }
}

TEST(Time, ADurationNeedsAUnit) {
    EXPECT_EQ(parse_duration("1d12h"), 36h);
    EXPECT_EQ(parse_duration("04:00:00"), 4h);
    EXPECT_EQ(parse_duration("0"), 0s);
    EXPECT_FALSE(parse_duration("30"));
    EXPECT_FALSE(parse_duration("1h30"));
}

TEST(Time, WhatIsPrintedReadsBack) {
    EXPECT_EQ(format_duration(30min), "00:30:00");
    EXPECT_EQ(format_short_duration(4h), "4:00:00");
    EXPECT_TRUE(rc::check([] {
        const Seconds duration(pick(0, 400'000));
        RC_ASSERT(parse_slurm_duration(format_duration(duration)) == duration);
        RC_ASSERT(parse_slurm_duration(format_short_duration(duration)) == duration);
    }));
}

TEST(Units, MemoryIsInMebibytes) {
    EXPECT_EQ(parse_memory_mib("64"), 64);
    EXPECT_EQ(parse_memory_mib("100GB"), 102400);
    EXPECT_EQ(parse_memory_mib("2049k"), 3);
    for (const char* text : {"", "G", "1.5G", "lots", "1GiB", "-1", "99999999999T"})
        EXPECT_FALSE(parse_memory_mib(text)) << text;
    EXPECT_EQ(format_memory_mib(30800), "30800M");
    EXPECT_EQ(format_memory_mib(493568), "482G");
    EXPECT_EQ(format_count(parse_count("3t").value()), "3T");
}

TEST(Hostlist, ExpandsRangesWithTheirPadding) {
    EXPECT_EQ(expand_hostlist("a[08-10],b,c[1-2]d[1,3]"),
              (Names{"a08", "a09", "a10", "b", "c1d1", "c1d3", "c2d1", "c2d3"}));
}

TEST(Hostlist, CompressesAsSlurmDoes) {
    EXPECT_EQ(compress_hostlist(Names{"a1", "a2", "a3", "a5", "b01", "b02", "c"}), "a[1-3,5],b[01-02],c");
    EXPECT_EQ(compress_hostlist(Names{"n9", "n10", "n011"}), "n[9-10,011]");
}

TEST(Hostlist, CompressingLosesNothing) {
    EXPECT_TRUE(rc::check([] {
        Names names(pick(1, 20));
        for (std::string& name : names)
            name = std::string(one_in(5) ? "x" : "n") + (one_in(4) ? "0" : "") +
                   (one_in(9) ? "" : std::to_string(pick(7, 12)));
        RC_ASSERT(expand_hostlist(compress_hostlist(names)) == names);
    }));
}

TEST(Hostlist, RefusesMalformedAndHugeLists) {
    for (const char* text :
         {"a[1", "a1]", "a[]", "a[3-1]", "a[x]", "a[0-1000000]", "a[1-2000]b[1-2000]", "a[0-18446744073709551615]"}) {
        EXPECT_THROW(void(expand_hostlist(text)), Error) << text;
    }
}

TEST(Text, SuggestsOnlyWhatIsClose) {
    const Names keys{"partition", "priority", "nodes"};
    EXPECT_EQ(nearest("paritition", keys), "partition");
    EXPECT_FALSE(nearest("colour", keys));
}

TEST(Csv, TextStaysText) {
    EXPECT_EQ(csv_field("plain"), "plain");
    EXPECT_EQ(csv_field("a,\"b\""), "\"a,\"\"b\"\"\"");
    EXPECT_EQ(csv_field("=1+1"), "'=1+1");
    EXPECT_EQ(csv_field("@SUM(1,2)"), "\"'@SUM(1,2)\"");
}

TEST(Table, PadsColumnsByLetters) {
    EXPECT_EQ(format_table({{"µs", "1"}, {"long", "20"}}, "lr"), "µs     1\nlong  20\n");
}

TEST(Search, AgreesWithTheStandardLibrary) {
    for (int size = 0; size < 40; ++size) {
        std::vector<int> numbers(size);
        std::iota(numbers.begin(), numbers.end(), 0);
        for (int cut = 0; cut <= size; ++cut)
            EXPECT_EQ(partition_index(numbers, [cut](int number) { return number < cut; }), cut);
    }
}

TEST(MinHeap, GivesTheLeastFirst) {
    struct Entry {
        int at;
    };
    EXPECT_TRUE(rc::check([](const std::vector<int>& numbers) {
        MinHeap<Entry> heap;
        std::multiset<int> expected(numbers.begin(), numbers.end());
        for (const int number : numbers) heap.push({number});
        for (const int number : expected) {
            RC_ASSERT(heap.top().at == number);
            heap.pop();
        }
        RC_ASSERT(heap.empty());
    }));
}

TEST(OutputFile, LeavesTheOldFileUntilCommitted) {
    namespace fs = std::filesystem;
    const fs::path folder = ::testing::TempDir() + "output_file_" + std::to_string(getpid());
    fs::create_directory(folder);
    std::ofstream(folder / "file") << "old";
    OutputFile(folder / "file").write("abandoned");
    EXPECT_EQ(fs::file_size(folder / "file"), 3);
    OutputFile file(folder / "file");
    file.write("newer");
    file.commit();
    EXPECT_EQ(fs::file_size(folder / "file"), 5);
    fs::create_symlink("file", folder / "link");
    OutputFile(folder / "link").commit();
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(fs::remove_all(folder), 3);
}

}  // namespace
}  // namespace gemello::testing
