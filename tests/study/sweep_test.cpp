#include <gtest/gtest.h>

#include "base/error.h"
#include "study/estimate.h"
#include "study/grid.h"

namespace gemello {
namespace {

using Words = std::vector<std::string>;

TEST(Estimate, StudentsQuantilesAreThoseOfTheTables) {
    for (const auto& [degrees, t] :
         {std::pair(1, 12.7062), {2, 4.3027}, {3, 3.1824}, {9, 2.2622}, {30, 2.0423}, {1000, 1.9623}})
        EXPECT_NEAR(student_95(degrees), t, 1e-4) << degrees;
}

TEST(Estimate, OneValueHasNoIntervalAndEqualOnesAnEmptyOne) {
    EXPECT_EQ(estimate_mean(std::vector{3.0}).margin, std::nullopt);
    EXPECT_EQ(estimate_mean(std::vector{0.1, 0.1, 0.1}).margin, 0);
    EXPECT_NEAR(*estimate_mean(std::vector{1.0, 2.0, 3.0, 4.0}).margin, 2.0543, 1e-4);
}

TEST(Grid, CommasInBracketsBracesAndQuotesBelongToTheValue) {
    EXPECT_EQ(split_values("1, 2,"), (Words{"1", "2", ""}));
    EXPECT_EQ(split_values("n[1,3],[a,b],{x = 1, y = [2,3]}"), (Words{"n[1,3]", "[a,b]", "{x = 1, y = [2,3]}"}));
    EXPECT_EQ(split_values(R"("a,\"]",'b,')"), (Words{R"("a,\"]")", "'b,'"}));
    EXPECT_THROW(static_cast<void>(split_values("[a,b")), Error);
}

TEST(Grid, TheLastAxisTurnsFastest) {
    EXPECT_EQ(grid_points(read_axes({"a=1,2", "b=x", "c=3,4"})),
              (std::vector<Words>{{"1", "x", "3"}, {"1", "x", "4"}, {"2", "x", "3"}, {"2", "x", "4"}}));
}

TEST(Grid, SeedsAreCountedOrNamed) {
    EXPECT_EQ(read_seeds("3"), (std::vector<std::int64_t>{1, 2, 3}));
    EXPECT_EQ(read_seeds("4-5,9"), (std::vector<std::int64_t>{4, 5, 9}));
    for (const char* text : {"0", "0-3", "-1", "few", ""})
        EXPECT_THROW(static_cast<void>(read_seeds(text)), Error) << text;
}

}  // namespace
}  // namespace gemello
