#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/hostlist.h"
#include "machine/node_names.h"

namespace gemello {
namespace {

/// Short runs of names that differ in prefix and padding, and often cross a power of ten.
std::vector<std::string> some_names() {
    std::vector<std::string> names;
    for (int runs = *rc::gen::inRange(1, 6); runs > 0; --runs) {
        const std::string prefix = *rc::gen::element<std::string>("a", "a0", "b-");
        if (*rc::gen::inRange(0, 5) == 0) names.push_back(prefix);
        const int first = *rc::gen::inRange(0, 14);
        for (int number = first, end = first + *rc::gen::inRange(1, 5); number < end; ++number) {
            names.push_back(prefix + std::to_string(number));
        }
    }
    return names;
}

TEST(NodeNames, FindsEachNameAndNoOther) {
    EXPECT_TRUE(rc::check([] {
        const std::vector<std::string> names = some_names();
        const NodeNames nodes(names);
        const bool unique = std::set(names.begin(), names.end()).size() == names.size();
        RC_ASSERT(nodes.repeated().has_value() == !unique);
        if (!unique) return;
        for (const std::string& name : some_names()) {
            const auto position = std::ranges::find(names, name) - names.begin();
            RC_ASSERT(nodes.find(name).value_or(nodes.size()) == position);
        }
        for (NodeIndex node = 0; node < nodes.size(); ++node) RC_ASSERT(nodes.find(names[node]).value_or(-1) == node);
    }));
}

TEST(NodeNames, AHostListExpandsToItsNodes) {
    EXPECT_TRUE(rc::check([] {
        const NodeNames nodes(some_names());
        NodeSet chosen;
        std::vector<std::string> names;
        for (NodeIndex node = 0; node < nodes.size(); ++node) {
            if (*rc::gen::inRange(0, 3) == 0) continue;
            chosen.add({node, node + 1});
            names.push_back(nodes[node]);
        }
        RC_ASSERT(expand_hostlist(nodes.hostlist(chosen)) == names);
        if (!nodes.repeated()) RC_ASSERT(nodes.parse(nodes.hostlist(chosen)) == chosen);
    }));
}

TEST(NodeNames, ARangeHasOnlyTheNodesThatItNames) {
    const NodeNames nodes(expand_hostlist("a1,b1,a2,a4"));
    EXPECT_EQ(nodes.hostlist(nodes.parse("a[1-2]")), "a1,a2");
    EXPECT_THROW((void)nodes.parse("a[2-4]"), Error);
}

TEST(NodeSet, AgreesWithAPlainSet) {
    EXPECT_TRUE(rc::check([] {
        NodeSet nodes;
        std::set<NodeIndex> plain;
        for (int step = 0; step < 20; ++step) {
            const NodeIndex first = *rc::gen::resize(100, rc::gen::inRange(0, 30));
            const NodeRange range{first, first + *rc::gen::resize(100, rc::gen::inRange(0, 8))};
            const bool adding = *rc::gen::arbitrary<bool>();
            adding ? nodes.add(range) : nodes.remove(range);
            for (NodeIndex node = range.first; node < range.end; ++node) {
                adding ? (void)plain.insert(node) : (void)plain.erase(node);
            }
        }
        NodeSet rebuilt;
        for (const NodeIndex node : plain) rebuilt.add({node, node + 1});
        RC_ASSERT(nodes == rebuilt);
        RC_ASSERT(nodes.size() == std::ssize(plain));
        for (NodeIndex node = 0; node < 40; ++node) RC_ASSERT(nodes.contains(node) == plain.contains(node));
        RC_ASSERT(nodes.intersection(NodeSet({10, 20})).size() ==
                  std::distance(plain.lower_bound(10), plain.lower_bound(20)));
    }));
}

}  // namespace
}  // namespace gemello
