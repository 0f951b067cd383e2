#include "advise/typography.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/replace.h"
#include "base/text.h"

namespace gemello {
namespace {

constexpr std::array<LookAlike, 13> look_alikes{{{"\u2010", "-", "a typographic hyphen"},
                                                 {"\u2011", "-", "a typographic hyphen"},
                                                 {"\u2012", "-", "a figure dash"},
                                                 {"\u2013", "-", "an en dash"},
                                                 {"\u2014", "-", "an em dash"},
                                                 {"\u2212", "-", "a minus sign"},
                                                 {"\u2018", "'", "a curly quote"},
                                                 {"\u2019", "'", "a curly quote"},
                                                 {"\u201C", "\"", "a curly quote"},
                                                 {"\u201D", "\"", "a curly quote"},
                                                 {"\u00A0", " ", "a no-break space"},
                                                 {"\u202F", " ", "a no-break space"},
                                                 {"\u200B", "", "an invisible space"}}};

}  // namespace

const LookAlike* look_alike_at(std::string_view text) {
    const auto* found =
        std::ranges::find_if(look_alikes, [&](const LookAlike& one) { return text.starts_with(one.letter); });
    return found == look_alikes.end() ? nullptr : found;
}

std::string in_plain_characters(std::string_view words) {
    std::string plain;
    bool new_dash = false;
    for (std::size_t at = 0; at < words.size();) {
        const LookAlike* odd = look_alike_at(words.substr(at));
        const bool starts_word = plain.empty() || plain.ends_with(' ');
        const bool starts_name = std::isalpha(static_cast<unsigned char>(words[at])) != 0 && at + 1 < words.size() &&
                                 std::islower(static_cast<unsigned char>(words[at + 1])) != 0;
        if (new_dash && starts_name) plain += '-';
        new_dash = odd != nullptr && odd->plain == "-" && starts_word;
        plain += odd != nullptr ? odd->plain : words.substr(at, 1);
        at += odd != nullptr ? odd->letter.size() : 1;
    }
    return replaced(plain, {{"---", "--"}});
}

/// In a value, that is a space, an opening quote, or a dash among numbers.
const LookAlike* slip_in(std::string_view word) {
    const std::size_t value = word.find('=');
    const bool is_option = word.starts_with('-') || look_alike_at(word) != nullptr;
    const bool quoted = word.find_first_of("\"'") != word.npos;
    const bool is_numeric =
        value != word.npos && value + 1 < word.size() && std::isdigit(static_cast<unsigned char>(word[value + 1])) != 0;
    for (std::size_t at = 0; at < word.size(); ++at) {
        const LookAlike* odd = static_cast<unsigned char>(word[at]) > 0x7F ? look_alike_at(word.substr(at)) : nullptr;
        if (odd == nullptr) continue;
        const bool is_dash = odd->plain == "-";
        if ((is_option && at < value) ||
            (!quoted && (is_dash ? is_numeric : trim(odd->plain).empty() || at == value + 1)))
            return odd;
    }
    return nullptr;
}

}  // namespace gemello
