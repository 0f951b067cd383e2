#include "replay/occupancy.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "support/cabled_machine.h"

namespace gemello {
namespace {

struct Box {
    std::int64_t start = 0;
    std::int64_t end = 0;
    NodeRange nodes;
    std::int32_t cpus = 4;
};

nlohmann::json charted(const Machine& machine, const std::vector<Box>& boxes, std::size_t bytes,
                       const std::string& user = "ada") {
    Occupancy occupancy(machine, 0, bytes);
    for (std::size_t at = 0; at < boxes.size(); ++at) {
        const auto& [start, end, nodes, cpus] = boxes[at];
        occupancy.add(
            {{std::to_string(at), user, "physics", "all", "normal", "COMPLETED"}, 0, start, end, cpus * nodes.size()},
            std::array{Share{.nodes = nodes, .cpus = cpus}});
    }
    return nlohmann::json::parse(std::move(occupancy).json());
}

/// By their positions.
std::set<std::size_t> kept_of(const nlohmann::json& chart) {
    std::set<std::size_t> kept;
    const std::vector<std::string_view> words = split(chart["texts"].get_ref<const std::string&>(), '\t');
    for (std::size_t at = 0; at + 1 < words.size(); at += 6) kept.insert(parse_number<std::size_t>(words[at]).value());
    return kept;
}

RC_GTEST_PROP(Occupancy, EachRunIsEitherKeptOrInTheSamples, ()) {
    const int nodes = *rc::gen::element(3, 400, 1000);
    const Machine machine = testing::cabled_machine(nodes, "");
    std::vector<Box> boxes(*rc::gen::inRange(1, 60));
    for (std::int64_t now = 0; Box & box : boxes) {
        const int first = *rc::gen::inRange(0, nodes);
        box = {now,
               now + *rc::gen::inRange(0, 3000),
               {first, *rc::gen::inRange(first + 1, nodes + 1)},
               *rc::gen::inRange(1, 5)};
        now += *rc::gen::inRange(0, 2000);
    }
    const auto chart = charted(machine, boxes, 1000);
    const std::set<std::size_t> kept = kept_of(chart);
    std::vector<std::int64_t> numbers;
    for (const std::size_t at : kept) {
        const auto& [start, end, range, cpus] = boxes[at];
        numbers.insert(numbers.end(),
                       {0, start, end, cpus * range.size(), 0, 1, range.first, range.size(), 1000 - 250 * cpus});
    }
    RC_ASSERT(chart["numbers"].get<std::vector<std::int64_t>>() == numbers);
    const auto& rest = chart["rest"];
    RC_ASSERT(rest.is_null() == (kept.size() == boxes.size()));
    if (rest.is_null()) return;
    const int band = rest["band"];
    for (int row = 0; row * band < nodes; row += 1 + nodes / 20) {
        const std::string letters = rest["rows"][row];
        const int end = std::min(nodes, (row + 1) * band);
        for (std::size_t column = 0; column <= letters.size(); ++column) {
            const std::int64_t instant = rest["step_s"].get<std::int64_t>() * std::int64_t(column);
            double held = 0;
            for (std::size_t at = 0; at < boxes.size(); ++at) {
                const Box& box = boxes[at];
                if (kept.contains(at) || instant < box.start || instant >= box.end) continue;
                held += box.cpus * std::max(0, std::min(end, box.nodes.end) - std::max(row * band, box.nodes.first));
            }
            const int level = column < letters.size() ? letters[column] - 'a' : 0;
            RC_ASSERT(std::abs(level - 25 * std::min(1.0, held / (4 * (end - row * band)))) <= 0.5001);
        }
    }
}

TEST(Occupancy, TheLargeRunsAreKeptAmongManySmallOnes) {
    std::vector<Box> boxes(5000);
    for (int at = 0; at < 5000; ++at) boxes[at] = {100 * at, 100 * at + (at % 1000 == 7 ? 90 : 1), {0, 8}};
    const std::set<std::size_t> kept = kept_of(charted(testing::cabled_machine(8, ""), boxes, 20'000));
    for (const std::size_t large : {7, 1007, 2007, 3007, 4007}) EXPECT_TRUE(kept.contains(large)) << large;
    EXPECT_GT(kept.size(), 50U);
}

TEST(Occupancy, NamesOfAnyLengthAndKindStayWithinTheBytes) {
    const std::vector<Box> boxes(3000, {0, 100, {0, 1}});
    for (const char letter : {'a', '"', '\xff', '\t'}) {
        const auto chart = charted(testing::cabled_machine(8, ""), boxes, 100'000, std::string(5000, letter));
        EXPECT_LT(chart["texts"].dump().size() + chart["numbers"].dump().size(), 100'000U);
        EXPECT_EQ(kept_of(chart).size() * 9, chart["numbers"].size());
        EXPECT_GT(kept_of(chart).size(), 10U);
    }
}

}  // namespace
}  // namespace gemello
