#include <gtest/gtest.h>

#include "machine/built_in.h"
#include "machine/load.h"

namespace gemello {
namespace {

TEST(BuiltIn, EachLoadsWithAndWithoutItsSitesRules) {
    for (const BuiltInMachine& file : built_in_machines()) {
        for (const bool strict : {false, true}) {
            EXPECT_EQ(load_machine({std::string(file.name), {}, strict}).name, file.name);
        }
    }
    EXPECT_EQ(parse_machine(flat_machine(12)).nodes[11], "p12");
}

}  // namespace
}  // namespace gemello
