#include "fabric/router.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "fabric/traffic.h"
#include "support/cabled_machine.h"
#include "support/pick.h"

namespace gemello {
namespace {

using testing::cabled_machine;
using testing::one_in;
using testing::pick;

/// Of any generator, with a few parts failed.
Machine random_fabric(Routing routing) {
    const auto topology = static_cast<Topology>(pick(0, 2));
    const int cells = pick(1, 4);
    const int leaves = pick(1, 3);
    const int per_leaf = pick(2, 3);
    const std::string text = fmt::format(
        "[fabric]\ntopology = \"{}\"\nrouting = \"{}\"\nlink_gbit_s = 8\nglobal_gbit_s = {}\n"
        "cells.all = {{ count = {}, leaves = {}, nodes_per_leaf = {}, spines = {}, leaf_uplinks = {}, spine_uplinks = "
        "{} }}\n",
        topology_names[index(topology)], routing_names[index(routing)], 4 * pick(1, 3), cells, leaves, per_leaf,
        topology == Topology::dragonfly ? 0 : pick(1, 3), pick(3, 6), pick(3, 5));
    Machine machine = cabled_machine(cells * leaves * per_leaf, text, pick(1, 2));
    const Network whole(machine);
    for (int failures = pick(0, 2); failures > 0; --failures) {
        const LinkId link = pick(0, whole.links() - 1);
        if (whole.joins_switches(link))
            machine.fabric.failed.push_back(fmt::format("{}:{}", whole.name(whole.tail(link)), whole.port(link)));
    }
    return machine;
}

/// How far each device is from one, and how many shortest paths it has there, each weighted by its rates.
std::vector<std::pair<int, double>> plain_search(const Network& network, Device from) {
    std::vector<std::pair<int, double>> found(network.devices(), {-1, 0});
    found[from] = {0, 1};
    std::vector queue{from};
    for (std::size_t next = 0; next < queue.size(); ++next) {
        for (const LinkId link : network.links_from(queue[next])) {
            auto& [hops, paths] = found[network.head(link)];
            if (hops < 0) queue.push_back(network.head(link));
            if (hops < 0) hops = found[queue[next]].first + 1;
            if (hops == found[queue[next]].first + 1) paths += found[queue[next]].second * network.gbit_s(link);
        }
    }
    return found;
}

bool is_connected(const Network& network) {
    const auto found = plain_search(network, network.node(0));
    return std::none_of(found.begin() + network.node(0), found.end(), [](const auto& each) { return each.first < 0; });
}

/// The load on every link, and not only on those that stand in for others.
std::vector<double> on_each_link(const Router& router, LinkLoads& loads) {
    const Network& network = router.network();
    std::vector<double> given(network.links());
    for (const Demand& demand : loads.take()) given[demand.resource] = demand.weight;
    std::vector<double> all(network.links());
    for (LinkId link = 0; link < network.links(); ++link) {
        const bool alone = network.machine().fabric.routing == Routing::fixed && network.joins_switches(link);
        all[link] = given[alone ? link : router.bundles().stand_in(link)];
    }
    return all;
}

std::pair<Device, Device> two_hosts(const Network& network) {
    const int nodes = network.machine().nodes.size();
    const int first = pick(0, nodes - 1);
    return {network.node(first), network.node((first + pick(1, nodes - 1)) % nodes)};
}

RC_GTEST_PROP(Router, BundlesGiveTheLoadsOfSpreadingOverEachShortestPath, ()) {
    const Machine machine = random_fabric(Routing::adaptive);
    const Network network(machine);
    RC_PRE(is_connected(network));
    const auto [from, to] = two_hosts(network);
    Router router(network, {}, one_in(2));
    LinkLoads loads(network.links());
    router.send(std::array{Router::Sender{{from}}}, {to}, loads);
    const std::vector<double> fast = on_each_link(router, loads);
    const auto there = plain_search(network, from);
    const auto back = plain_search(network, to);
    for (LinkId link = 0; link < network.links(); ++link) {
        const auto [before, paths_before] = there[network.tail(link)];
        const auto [after, paths_after] = back[network.head(link)];
        const bool used = network.works(link) && before >= 0 && before + 1 + after == there[to].first;
        RC_ASSERT(std::abs(fast[link] -
                           (used ? paths_before * network.gbit_s(link) * paths_after / there[to].second : 0)) < 1e-12);
    }
}

RC_GTEST_PROP(Router, WhatEntersASwitchLeavesItAndNoFailedLinkIsUsed, ()) {
    const Machine machine = random_fabric(static_cast<Routing>(pick(0, 2)));
    const Network network(machine);
    RC_PRE(is_connected(network));
    const auto [from, to] = two_hosts(network);
    Router router(network, {}, one_in(2));
    LinkLoads loads(network.links());
    router.send(std::array{Router::Sender{{from}}}, {to}, loads);
    const std::vector<double> all = on_each_link(router, loads);
    std::vector<double> balance(network.devices());
    for (LinkId link = 0; link < network.links(); ++link) {
        RC_ASSERT(network.works(link) || all[link] == 0);
        balance[network.tail(link)] -= all[link];
        balance[network.head(link)] += all[link];
    }
    for (Device at = 0; at < network.devices(); ++at)
        RC_ASSERT(std::abs(balance[at] - (at == to ? 1 : at == from ? -1 : 0)) < 1e-12);
}

RC_GTEST_PROP(Router, APathIsAShortestOne, ()) {
    const Machine machine = random_fabric(Routing::fixed);
    const Network network(machine);
    RC_PRE(is_connected(network));
    const auto [from, to] = two_hosts(network);
    const std::vector<LinkId> path = Router(network, {}, true).path({from}, {to});
    RC_ASSERT(std::ssize(path) == plain_search(network, from)[to].first);
    Device at = from;
    for (const LinkId link : path) {
        RC_ASSERT(network.works(link) && network.tail(link) == at);
        at = network.head(link);
    }
    RC_ASSERT(at == to);
}

RC_GTEST_PROP(Router, AnAllToAllIsTheSumOfItsPairs, ()) {
    const Machine machine = random_fabric(static_cast<Routing>(pick(0, 2)));
    const Network network(machine);
    RC_PRE(is_connected(network));
    std::vector<Device> hosts = devices_of(network, NodeSet({0, machine.nodes.size()}));
    std::erase_if(hosts, [](Device) { return one_in(2); });
    Router router(network, {}, false);
    LinkLoads loads(network.links());
    router.send_all_to_all(hosts, loads);
    const std::vector<double> fast = on_each_link(router, loads);
    for (const Device from : hosts) {
        for (const Device to : hosts) {
            if (from != to) router.send(std::array{Router::Sender{{from}}}, {to}, loads);
        }
    }
    const std::vector<double> plain = on_each_link(router, loads);
    for (LinkId link = 0; link < network.links(); ++link) RC_ASSERT(std::abs(fast[link] - plain[link]) < 1e-9);
}

TEST(Router, StaticRoutesOfAFullFatTreeShiftWithoutSharingALink) {
    const Machine machine = cabled_machine(54, R"([fabric]
routing = "static"
link_gbit_s = 8
leaf_ports = 6
spine_ports = 6
cells.pod = { count = 6, leaves = 3, nodes_per_leaf = 3, spines = 3 }
)");
    const Network network(machine);
    Router router(network, {}, true);
    for (int shift = 1; shift < 54; ++shift) {
        std::set<LinkId> used;
        for (int node = 0; node < 54; ++node) {
            for (const LinkId link : router.path({network.node(node)}, {network.node((node + shift) % 54)}))
                EXPECT_TRUE(used.insert(link).second) << "shift " << shift;
        }
    }
}

TEST(Router, RailsThatAreNotJoinedEachCarryTheirOwnPorts) {
    const Machine machine = cabled_machine(2, R"([fabric]
link_gbit_s = 8
switches.left = { cables = ["1 n1:1", "2 n2:1"] }
switches.right = { cables = ["1 n1:2", "2 n2:2"] }
)");
    const Network network(machine);
    const auto seconds = [&](const char* from, const char* to) {
        return simulate_traffic(network, {{{endpoint_named(network, from), endpoint_named(network, to), 2e9}}})
            .makespan_s;
    };
    EXPECT_NEAR(seconds("n1", "n2"), 1, 1e-5);
    EXPECT_NEAR(seconds("n1:2", "n2"), 2, 1e-5);
    EXPECT_THAT(testing::error_from([&] { seconds("n1:1", "n2:2"); }),
                ::testing::StartsWith("no route from n1:1 to n2:2"));
}

}  // namespace
}  // namespace gemello
