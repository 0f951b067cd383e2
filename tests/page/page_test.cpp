#include "page/page.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <nlohmann/json.hpp>

namespace gemello {
namespace {

/// What a browser takes for the element's text.
std::string data_of(const std::string& html) {
    const std::string opening = R"(<script id="data" type="application/json">)";
    const std::size_t start = html.find(opening) + opening.size();
    return html.substr(start, html.find('<', start) - start);
}

RC_GTEST_PROP(Page, AnyTextComesBackAsItWas, ()) {
    std::string text;
    for (const std::string& part : *rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
             "</script>", "<!--", "<SCRIPT>", "\"", "\\", "\\u003c", "\n", "é", "\u2028", std::string(1, '\0'), "a")))
        text += part;
    const auto data = nlohmann::json::parse(data_of(page_html("replay", JsonObject().add("name", text))));
    RC_ASSERT(data["name"] == text);
    RC_ASSERT(data["kind"] == "replay");
}

TEST(Page, BytesThatAreNotUtf8AreReplaced) {
    EXPECT_EQ(nlohmann::json::parse(data_of(page_html("replay", JsonObject().add("name", "a\xff"))))["name"],
              "a\uFFFD");
}

TEST(Page, ItsCommandCanBePastedIntoAShell) {
    const PageOrigin origin{{"replay", "my trace", "--set", "a.b=[1,2]", "--set", "power.cap=6MW", "it's", ""}};
    EXPECT_EQ(origin.json()["command"],
              R"(gemello replay 'my trace' --set 'a.b=[1,2]' --set power.cap=6MW 'it'\''s' '')");
}

}  // namespace
}  // namespace gemello
