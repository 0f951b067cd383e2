#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "advise/script_file.h"

namespace gemello {

/// A word as a command gets it, as far as that can be told without running anything.
struct ShellWord {
    Span span;
    std::string text;   ///< What cannot be told stands as `$NAME` or `$?`, and `~` as `$HOME`.
    bool known = true;  ///< It has no such part.

    [[nodiscard]] std::optional<std::int64_t> number() const;
    /// What follows its last slash.
    [[nodiscard]] std::string_view base_name() const { return std::string_view(text).substr(text.rfind('/') + 1); }
};

/// A variable's value from some command on.
struct ShellSetting {
    std::string name;
    ShellWord value;  ///< Its span is the whole assignment's, or none if the job starts with it.
    bool exported = false;
    std::size_t since = 0;  ///< The position of the first command that sees it.
};

/// A program with its arguments, without a leading `time`, `env` or the like.
struct ShellCommand {
    std::vector<ShellWord> words;  ///< At least one.
    std::vector<ShellSetting> own_settings;
    std::vector<ShellWord> outputs;  ///< Where `>` sends what it prints.
    std::size_t position = 0;
    bool guarded = false;     ///< It may not run at all.
    bool concurrent = false;  ///< It may run beside others.
    bool captured = false;    ///< It is in `$(...)`.

    [[nodiscard]] std::string_view program() const { return words.front().base_name(); }
    [[nodiscard]] Span span() const { return {words.front().span.begin, words.back().span.end}; }
    /// The position of the first word, from `first` on, whose base name is one of these.
    [[nodiscard]] std::optional<std::size_t> find(std::initializer_list<std::string_view> names,
                                                  std::size_t first = 0) const;
    /// Whether a word is one of these options, alone or with `=`.
    [[nodiscard]] bool has_option(std::initializer_list<std::string_view> names) const;
};

/// A simple command or a pipeline: what the shell starts at once, over however many lines.
struct ShellStatement {
    Span span;
    bool starts_with_block = false;  ///< As in `for ...; done | tee`.
};

/// The commands of a shell script, in the order in which they are written. Nothing is run to find them.
struct ShellScript {
    static constexpr std::size_t most_commands = 20'000;

    std::vector<ShellCommand> commands;
    std::vector<ShellStatement> statements;  ///< In the order in which they end.
    std::map<std::string, std::vector<ShellSetting>, std::less<>> settings;
    std::set<std::string, std::less<>> functions;
    std::vector<Span> comments;
    std::vector<ShellWord> unset_uses;  ///< Of `SLURM_` variables that nothing has set; the text is the name.
    bool complete = true;               ///< Otherwise it was too long, too deep or malformed, and this is its start.
    std::string_view limit_passed;      ///< Such as `64 levels of nesting`, if that is why.
    Span end_of_reading;

    /// The variable as the command's program sees it; null if it does not.
    [[nodiscard]] const ShellSetting* seen_by(const ShellCommand& command, std::string_view name) const;
};

/// The script starts with the variables of `environment`, each `NAME=VALUE`, or `NAME=$NAME` if it is not known.
[[nodiscard]] ShellScript read_shell_script(std::string_view text, std::span<const std::string> environment);

[[nodiscard]] bool is_among(std::string_view word, std::initializer_list<std::string_view> choices);

/// The length of the variable's name that `text` starts with.
[[nodiscard]] std::size_t name_length(std::string_view text);

/// A variable of unknown value, where a launcher or its options could stand.
[[nodiscard]] bool may_be_options(const ShellWord& word);

/// A program such as `cd`, `echo` or `grep`, which does none of a job's work.
[[nodiscard]] bool is_utility(std::string_view program);

/// A program such as `tar` or `rsync`.
[[nodiscard]] bool moves_files(std::string_view program);

/// The value of the first of these options from the word `first` on, whether it follows `=` or is the next word.
[[nodiscard]] std::optional<ShellWord> option_value(const ShellCommand& command,
                                                    std::initializer_list<std::string_view> names,
                                                    std::size_t first = 0, std::size_t end = std::string::npos);

}  // namespace gemello
