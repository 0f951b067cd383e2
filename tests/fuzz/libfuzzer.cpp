// What libFuzzer calls.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "fuzz/targets.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

/// A third of the time it sets some numbers to the edges of their types, which changes of bytes seldom reach.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
    static constexpr std::array edges{"0",
                                      "1",
                                      "3",
                                      "-1",
                                      "255",
                                      "65536",
                                      "1073741824",
                                      "2147483647",
                                      "-2147483648",
                                      "4294967295",
                                      "4294967296",
                                      "1099511627775",
                                      "9223372036854775807",
                                      "-9223372036854775808",
                                      "1e308",
                                      "1e-308",
                                      "nan",
                                      "inf"};
    constexpr std::string_view digits = "0123456789";
    std::minstd_rand random(seed);
    if (random() % 3 != 0) return LLVMFuzzerMutate(data, size, room);
    std::string text(reinterpret_cast<const char*>(data), size);
    for (auto changes = 1 + random() % 3; changes > 0; --changes) {
        const std::size_t digit = text.find_first_of(digits, random() % (text.size() + 1));
        if (digit == text.npos) continue;
        const std::size_t first = text.find_last_not_of(digits, digit) + 1;
        text.replace(first, text.find_first_not_of(digits, digit) - first, edges[random() % edges.size()]);
    }
    return text.copy(reinterpret_cast<char*>(data), room);
}

/// Runs the target that `$FUZZ_TARGET` names.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace gemello::fuzz;
    static const Target chosen = [] {
        const char* name = std::getenv("FUZZ_TARGET");
        const auto found = std::ranges::find(targets(), std::string_view(name != nullptr ? name : ""), &Target::name);
        if (found != targets().end()) return *found;
        std::fputs("FUZZ_TARGET must name a folder of tests/fuzz/seeds\n", stderr);
        std::_Exit(2);
    }();
    attempt([&] { chosen.read({reinterpret_cast<const char*>(data), size}); });
    return 0;
}
