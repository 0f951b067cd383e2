#include <gtest/gtest.h>

#include <filesystem>

#include "base/fd.h"
#include "fuzz/targets.h"

namespace gemello::fuzz {
namespace {

TEST(Seeds, AreReadOrRefusedWithAnError) {
    for (const Target& target : targets()) {
        for (const auto& seed : std::filesystem::directory_iterator(std::filesystem::path(FUZZ_SEEDS) / target.name)) {
            const std::string input = read_file_up_to(seed.path(), seed.file_size());
            EXPECT_NO_THROW(attempt([&] { target.read(input); })) << seed.path();
        }
    }
}

}  // namespace
}  // namespace gemello::fuzz
