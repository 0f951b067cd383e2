#include "web/access.h"

#include <gtest/gtest.h>

namespace gemello {
namespace {

const std::string token = "0123456789abcdef";

int status_of(std::map<std::string, std::string> headers, const std::string& in_query = token) {
    const auto refusal = refuse_access({.query = {{"token", in_query}}, .headers = std::move(headers)}, token);
    return refusal ? refusal->status : 200;
}

TEST(Access, OnlyLoopbackNamesAreHosts) {
    for (const char* host : {"127.0.0.1:80", "127.0.0.1", "LocalHost:9000", "[::1]:8080", "[::1]"})
        EXPECT_EQ(status_of({{"host", host}}), 200) << host;
    for (const char* host : {"", "example.test", "localhost.example.test:80", "127.0.0.1.example.test",
                             "localhost:80@example.test", "localhost:", "127.0.0.1:80, example.test:80"})
        EXPECT_EQ(status_of({{"host", host}}), 403) << host;
    EXPECT_EQ(status_of({}), 403);
}

TEST(Access, AnOriginMustBeTheServersOwn) {
    EXPECT_EQ(status_of({{"host", "localhost:80"}, {"origin", "http://localhost:80"}}), 200);
    for (const char* origin : {"", "null", "http://localhost:81", "https://localhost:80", "http://example.test"})
        EXPECT_EQ(status_of({{"host", "localhost:80"}, {"origin", origin}}), 403) << origin;
}

TEST(Access, TheWholeTokenIsNeeded) {
    for (const std::string& guess : {std::string(), token.substr(1), token + '0', token.substr(0, 15) + 'F'}) {
        EXPECT_EQ(status_of({{"host", "localhost"}}, guess), 401) << guess;
        EXPECT_EQ(status_of({{"host", "localhost"}, {"authorization", "Bearer " + guess}}, ""), 401) << guess;
    }
    EXPECT_EQ(status_of({{"host", "localhost"}, {"authorization", "bearer " + token}}, ""), 200);
    EXPECT_EQ(status_of({{"host", "localhost"}, {"authorization", "Basic  " + token}}, ""), 401);
}

}  // namespace
}  // namespace gemello
