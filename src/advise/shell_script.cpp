#include "advise/shell_script.h"

#include <algorithm>

#include "base/text.h"

namespace gemello {

bool is_among(std::string_view word, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, word) != choices.end();
}

std::optional<std::int64_t> ShellWord::number() const {
    return known ? parse_number<std::int32_t>(text) : std::nullopt;
}

std::optional<std::size_t> ShellCommand::find(std::initializer_list<std::string_view> names, std::size_t first) const {
    for (std::size_t at = first; at < words.size(); ++at) {
        if (!words[at].text.starts_with('-') && is_among(words[at].base_name(), names)) return at;
    }
    return std::nullopt;
}

bool ShellCommand::has_option(std::initializer_list<std::string_view> names) const {
    return std::ranges::any_of(words, [&](const ShellWord& word) {
        return is_among(std::string_view(word.text).substr(0, word.text.find('=')), names);
    });
}

const ShellSetting* ShellScript::seen_by(const ShellCommand& command, std::string_view name) const {
    const auto own = std::ranges::find(command.own_settings, name, &ShellSetting::name);
    if (own != command.own_settings.end()) return &*own;
    const auto history = settings.find(name);
    if (history == settings.end()) return nullptr;
    const auto later = std::ranges::upper_bound(history->second, command.position, {}, &ShellSetting::since);
    return later != history->second.begin() && (later - 1)->exported ? &*(later - 1) : nullptr;
}

}  // namespace gemello
