#include "page/page.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/output_file.h"
#include "base/replace.h"
#include "base/text.h"
#include "page/bundles.h"

namespace gemello {
namespace {

std::string typed_word(const std::string& word) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || std::string_view("_-+=/.,:@%").find(char(letter)) != std::string::npos;
    };
    return !word.empty() && std::ranges::all_of(word, is_plain) ? word : shell_word(word);
}

}  // namespace

nlohmann::ordered_json PageOrigin::json() const {
    std::string command = "gemello";
    for (const std::string& word : words) command += ' ' + typed_word(word);
    return {{"command", command}, {"settings", settings}};
}

std::string page_html(std::string_view kind, JsonObject data) {
    data.add("kind", kind).add("version", GEMELLO_VERSION);
    // JSON has a `<` only within strings, and without one nothing can end the element that holds it.
    return fmt::format("{}{}{}", report_before_data, replaced(data.text(), {{"<", "\\u003c"}}), report_after_data);
}

bool has_html_suffix(std::string_view path) {
    const std::string name = to_lower(path);
    return name.ends_with(".html") || name.ends_with(".htm");
}

void PageRequest::deliver(std::string_view result, std::string_view kind,
                          const std::function<JsonObject()>& data) const {
    if (!file) return fmt::print("{}", result);
    const std::string html = page_html(kind, std::move(data().add("origin", origin.json())));
    if (file->empty() || file == "-") return fmt::print("{}", html);
    // The word after a bare --html may be one of the command's inputs.
    std::error_code missing;
    if (!has_html_suffix(*file) && std::filesystem::is_regular_file(*file, missing) &&
        !std::filesystem::is_empty(*file, missing))
        throw Error(*file, 0, "--html would overwrite it; give a name that ends in .html");
    write_whole(*file, html);
    fmt::print("{}", result);
}

}  // namespace gemello
