#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "request/distribution.h"
#include "request/option_table.h"
#include "slurm/place.h"

namespace gemello {
namespace {

constexpr std::array<OptionSyntax, 5> options_of_place{
    {{"machine", 0, "NAME"}, {"set", 0, "KEY=VALUE"}, {"json"}, {"job", 0, "OPTIONS"}, {"script", 0, "FILE"}}};

void add_option_words(std::vector<std::string>& words, const OptionSyntax& option, const std::string& value) {
    words.push_back(fmt::format("--{}{}{}", option.name, value.empty() ? "" : "=", value));
    if (value.empty() && !option.value.empty() && !option.value.starts_with('[')) words.emplace_back();
}

/// Like `--json`, it may follow the program. So it takes the next word only if that names a page.
void take_page_option(std::vector<std::string>& words, std::vector<std::string>& own) {
    const auto option = std::ranges::find_if(
        words, [](const std::string& word) { return word == "--html" || word.starts_with("--html="); });
    if (option == words.end()) return;
    const auto next = option + 1;
    const auto end =
        *option == "--html" && next != words.end() && (has_html_suffix(*next) || *next == "-") ? next + 1 : next;
    own.insert(own.end(), option, end);
    words.erase(option, end);
}

}  // namespace

std::vector<std::string> take_srun_words(Words words, std::vector<std::string>& srun) {
    std::vector<OptionSyntax> table = syntax_for(Submitter::srun, words);
    const std::size_t first_own = table.size();
    table.insert(table.end(), options_of_place.begin(), options_of_place.end());
    std::vector<std::string> own;
    std::vector<std::string> rest(words.begin(), words.end());
    take_page_option(rest, own);
    // Options may go on after `--`, or after the `srun` of a pasted line.
    while (!rest.empty() && (rest.front() == "srun" || (rest.front().size() > 1 && rest.front().starts_with('-')))) {
        ParsedWords parsed = parse_words(table, Words(rest).subspan(rest.front() == "srun" ? 1 : 0), true);
        if (parsed.error) throw Error(fmt::format("place: {}; see `gemello place --help`", *parsed.error));
        for (const OptionUse& use : parsed.options) {
            const OptionSyntax& option = table[use.option];
            const std::string& word = rest[use.word + (rest.front() == "srun" ? 1 : 0)];
            if (option.letter == 'm' && !word.starts_with("--") && !looks_like_distribution(use.value)) {
                add_option_words(own, options_of_place.front(), use.value);
            } else {
                const bool is_own = use.option >= first_own || std::string_view(option.name) == "help";
                add_option_words(is_own ? own : srun, option, use.value);
            }
        }
        rest = std::move(parsed.operands);
    }
    if (std::erase(rest, "--json") > 0) own.emplace_back("--json");
    srun.insert(srun.end(), rest.begin(), rest.end());
    return own;
}

}  // namespace gemello
