#include "base/si.h"

#include <gtest/gtest.h>

namespace gemello {
namespace {

TEST(DecimalPrefix, CountsInThousands) {
    EXPECT_EQ(parse_with_prefix("7e9"), 7e9);
    EXPECT_EQ(parse_with_prefix("750 k"), 750e3);
    EXPECT_EQ(parse_with_prefix("1.5T"), 1.5e12);
    for (const char* text : {"", "k", "1kk", "1x"}) EXPECT_EQ(parse_with_prefix(text), std::nullopt) << text;
}

}  // namespace
}  // namespace gemello
