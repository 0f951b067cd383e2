#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <regex>

#include "base/error.h"
#include "mpi/pmi_server.h"
#include "mpi/world.h"
#include "mpi/worlds.h"

namespace gemello::testing {
namespace {

/// What the tasks are told, each as `RANK:BYTES`.
std::string exchange(PmiServer& server, std::int32_t rank, std::string_view bytes) {
    std::string told;
    for (const auto& answer : server.receive(rank, bytes)) told += std::to_string(answer.rank) + ':' + answer.bytes;
    return told;
}

std::string with_length(const std::string& body) {
    std::string length = std::to_string(body.size());
    length.resize(6, ' ');
    return length + body;
}

PmiServer speaking_pmi2(const std::vector<std::int32_t>& nodes) {
    PmiServer server(world_of(nodes));
    for (std::int32_t rank = 0; rank < std::ssize(nodes); ++rank)
        exchange(server, rank, "cmd=init pmi_version=2 pmi_subversion=0\n");
    return server;
}

TEST(ProcessMapping, JoinsNodesThatTakeEqualRunsInTurn) {
    EXPECT_EQ(process_mapping(world_of({0, 0, 1, 1})), "(vector,(0,2,2))");
    EXPECT_EQ(process_mapping(world_of({0, 1, 0, 1})), "(vector,(0,2,1),(0,2,1))");
    EXPECT_EQ(process_mapping(world_of({0, 0, 1, 1, 2})), "(vector,(0,2,2),(2,1,1))");
}

TEST(ProcessMapping, ReadsBackAsTheNodeOfEachRank) {
    EXPECT_TRUE(rc::check([] {
        const auto nodes = *rc::gen::container<std::vector<std::int32_t>>(rc::gen::inRange(0, 4));
        const std::string text = process_mapping(world_of(nodes));
        const std::regex block(R"((\d+),(\d+),(\d+))");
        std::vector<std::int32_t> read;
        for (std::sregex_iterator found(text.begin(), text.end(), block), end; found != end; ++found) {
            for (int node = 0; node < std::stoi((*found)[2]); ++node)
                read.insert(read.end(), std::stoi((*found)[3]), std::stoi((*found)[1]) + node);
        }
        RC_ASSERT(read == nodes);
    }));
}

TEST(PmiWire, AnyValueSurvivesTheSecondVersionAndNoPartOfAMessageIsTaken) {
    EXPECT_TRUE(rc::check([] {
        const auto value = *rc::gen::container<std::string>(rc::gen::element(';', '=', ' ', '\n', 'a'));
        const PmiMessage message{"kvs-put", {{"value", value}, {"key", "k"}}};
        const std::string bytes = pmi_bytes(message, PmiVersion::two);
        std::string_view part = std::string_view(bytes).substr(0, *rc::gen::inRange<std::size_t>(0, bytes.size()));
        RC_ASSERT(!take_pmi_message(part, PmiVersion::two));
        std::string_view whole = bytes;
        RC_ASSERT(take_pmi_message(whole, PmiVersion::two) == message);
        RC_ASSERT(whole.empty());
    }));
}

TEST(PmiServer, WhatIsPutCanBeGotOnceAllHaveReachedTheBarrier) {
    PmiServer server(world_of({0, 1}));
    EXPECT_EQ(exchange(server, 0, "cmd=put kvsname=7.0 key=a value=two  words\n"), "0:cmd=put_result rc=0\n");
    EXPECT_EQ(exchange(server, 1, "cmd=get kvsname=7.0 key=a\n"), "1:cmd=get_result rc=1\n");
    EXPECT_EQ(exchange(server, 1, "cmd=barrier_in\n"), "");
    EXPECT_EQ(exchange(server, 0, "cmd=barr"), "");
    EXPECT_EQ(exchange(server, 0, "ier_in\n"), "0:cmd=barrier_out rc=0\n1:cmd=barrier_out rc=0\n");
    EXPECT_EQ(exchange(server, 1, "cmd=get kvsname=7.0 key=a\n"), "1:cmd=get_result rc=0 value=two  words\n");
}

TEST(PmiServer, AMappingTooLongForAValueIsWithheld) {
    std::vector<std::int32_t> nodes(512);
    for (std::size_t rank = 1; rank < nodes.size(); rank += 2) nodes[rank] = 1;
    PmiServer server(world_of(nodes));
    EXPECT_EQ(exchange(server, 0, "cmd=get kvsname=7.0 key=PMI_process_mapping\n"), "0:cmd=get_result rc=1\n");
}

TEST(PmiServer, ANameIsKnownFromItsPublishingToItsWithdrawal) {
    PmiServer server(world_of({0, 1}));
    EXPECT_EQ(exchange(server, 0, "cmd=publish_name service=s port=p\n"), "0:cmd=publish_result rc=0 info=ok\n");
    EXPECT_EQ(exchange(server, 1, "cmd=lookup_name service=s\n"), "1:cmd=lookup_result rc=0 info=ok port=p\n");
    EXPECT_EQ(exchange(server, 0, "cmd=unpublish_name service=s\ncmd=lookup_name service=s\n"),
              "0:cmd=unpublish_result rc=0 info=ok\n0:cmd=lookup_result rc=1 info=fail\n");
}

TEST(PmiServer, ASpawnOfSeveralProgramsIsRefusedOnce) {
    PmiServer server(world_of({0}));
    EXPECT_EQ(exchange(server, 0, "mcmd=spawn\nexecname=a b\ntotspawns=2\nspawnssofar=1\nendcmd\n"), "");
    EXPECT_EQ(exchange(server, 0, "mcmd=spawn\nexecname=c\ntotspawns=2\nspawnssofar=2\nendcmd\n"),
              "0:cmd=spawn_result rc=1\n");
}

TEST(PmiServer, ATaskWaitsForAnAttributeOfItsOwnNode) {
    PmiServer server = speaking_pmi2({0, 0, 1});
    const std::string put = with_length("cmd=info-putnodeattr;key=k;value=v;");
    const std::string done = with_length("cmd=info-putnodeattr-response;rc=0;");
    EXPECT_EQ(exchange(server, 1, with_length("cmd=info-getnodeattr;thrid=9;key=k;wait=TRUE;")), "");
    EXPECT_EQ(exchange(server, 2, put), "2:" + done);
    EXPECT_EQ(exchange(server, 0, put),
              "0:" + done + "1:" + with_length("cmd=info-getnodeattr-response;thrid=9;rc=0;found=TRUE;value=v;"));
}

TEST(PmiServer, FinalisingEndsAConnectionAndAbortingEndsTheStep) {
    PmiServer server = speaking_pmi2({0, 0});
    EXPECT_TRUE(server.receive(0, with_length("cmd=finalize;")).at(0).last);
    EXPECT_FALSE(server.aborted());
    EXPECT_EQ(exchange(server, 1, with_length("cmd=abort;isworld=TRUE;msg=;")), "");
    EXPECT_TRUE(server.aborted());
}

TEST(PmiServer, WhatIsNoRequestIsRefused) {
    for (const std::string& bytes : {std::string("\n"), std::string("cmd=dance\n"), std::string(2 << 20, 'x')}) {
        PmiServer server(world_of({0}));
        EXPECT_THROW(exchange(server, 0, bytes), Error);
    }
    PmiServer server = speaking_pmi2({0});
    EXPECT_THROW(exchange(server, 0, "cmd=barrier_in\n"), Error);
}

}  // namespace
}  // namespace gemello::testing
