#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gemello {

constexpr std::string_view machine_placeholder = "NAME|FILE.toml";

/// An option or a positional argument, as `--help` tells of it.
struct OptionOutline {
    std::vector<std::string> names;  ///< With their dashes.
    std::string placeholder;  ///< Empty for a flag. Bars part its alternatives, of which a small word is literal.
    std::string help;
    bool required = false;

    [[nodiscard]] bool is_positional() const { return !names.front().starts_with('-'); }
    bool operator==(const OptionOutline&) const = default;
};

/// The command line, from which the manual page and the shells' completions are made.
struct CommandOutline {
    std::string name;
    std::string summary;
    std::string footer;
    std::vector<OptionOutline> options;
    std::vector<CommandOutline> subcommands;
};

[[nodiscard]] std::string man_page(const CommandOutline& program);
[[nodiscard]] std::string markdown_page(const CommandOutline& program);

/// What the last of `words`, those after the program's name, may become. None means a file's name.
[[nodiscard]] std::vector<std::string> completions(const CommandOutline& program, std::span<const std::string> words);

}  // namespace gemello
