#include <gtest/gtest.h>

#include "base/csv.h"
#include "base/error.h"
#include "base/hostlist.h"

namespace gemello {
namespace {

TEST(Csv, GuardedTextIsReadBackAsItWas) {
    for (const char* text : {"", "'", "''", "a", "'a", "=1", "'=1", "''=1", "+", "-1", "@a", "a=1", "a'=1"})
        EXPECT_EQ(original_text(csv_field(text)), text);
    EXPECT_EQ(csv_field("\t1"), "\"'\t1\"");
    EXPECT_EQ(csv_field("\r1"), "\"'\r1\"");
    EXPECT_EQ(original_text("'\t1"), "\t1");
    // A spreadsheet may save the cell without its apostrophe.
    EXPECT_EQ(original_text("=1"), "=1");
}

TEST(Csv, ASpreadsheetsErrorIsNoComment) {
    for (const char* row : {"#", "# N/A", " #n1,n2,1", "#1,2", "#####", "#why?", "#TODO check"})
        EXPECT_TRUE(is_comment_row(row)) << row;
    for (const char* row : {"", "a,#b", "#N/A,1", "#DIV/0!;1", "#NAME?\t1", "#WERT!"})
        EXPECT_FALSE(is_comment_row(row)) << row;
}

TEST(Hostlist, IsCountedWithoutBeingExpanded) {
    for (const char* list : {"", "a", "a,b c", "n[08-11,20]", "r[1-3]n[1-4]x,b[7]"})
        EXPECT_EQ(count_hostlist(list), expand_hostlist(list).size()) << list;
    EXPECT_EQ(count_hostlist("r[1-1000]n[1-1000]"), max_hostlist_names);
    for (const char* list : {"n[0-1000000]", "n[0-18446744073709551615]", "[0-65535][0-65535][0-65535][0-65535]"})
        EXPECT_GT(count_hostlist(list), max_hostlist_names) << list;
    EXPECT_THROW(static_cast<void>(count_hostlist("n[2-1]")), Error);
}

}  // namespace
}  // namespace gemello
