#include <algorithm>

#include "base/text.h"
#include "cli/outline.h"
#include "machine/built_in.h"

namespace gemello {
namespace {

std::vector<std::string> values_of(const OptionOutline& option) {
    std::vector<std::string> values;
    if (option.placeholder == machine_placeholder) {
        for (const BuiltInMachine& machine : built_in_machines()) values.emplace_back(machine.name);
    }
    for (const std::string_view word : split(option.placeholder, '|')) {
        if (to_lower(word) == word) values.emplace_back(word);
    }
    return values;
}

const OptionOutline* find_option(const CommandOutline& command, const std::string& name) {
    const auto found = std::ranges::find_if(
        command.options, [&](const OptionOutline& option) { return std::ranges::count(option.names, name) > 0; });
    return found == command.options.end() ? nullptr : &*found;
}

std::vector<std::string> candidates(const CommandOutline& command, std::span<const std::string> before, bool dashed) {
    std::size_t positionals = 0;
    for (std::size_t at = 0; at < before.size(); ++at) {
        const std::string& word = before[at];
        if (word == "--") return {};
        if (const auto inner = std::ranges::find(command.subcommands, word, &CommandOutline::name);
            inner != command.subcommands.end()) {
            return candidates(*inner, before.subspan(at + 1), dashed);
        }
        if (!word.starts_with('-')) {
            ++positionals;
        } else if (const OptionOutline* option = find_option(command, word); option && !option->placeholder.empty()) {
            if (++at == before.size()) return values_of(*option);
        }
    }
    std::vector<std::string> words;
    for (const OptionOutline& option : command.options) {
        if (option.is_positional()) {
            if (!dashed && positionals-- == 0) return values_of(option);
        } else if (dashed) {
            words.insert(words.end(), option.names.begin(), option.names.end());
        }
    }
    for (const CommandOutline& inner : command.subcommands) words.push_back(inner.name);
    return words;
}

}  // namespace

std::vector<std::string> completions(const CommandOutline& program, std::span<const std::string> words) {
    if (words.empty()) return candidates(program, words, false);
    const std::string& start = words.back();
    std::vector<std::string> found = candidates(program, words.first(words.size() - 1), start.starts_with('-'));
    std::erase_if(found, [&](const std::string& word) { return !word.starts_with(start); });
    return found;
}

}  // namespace gemello
