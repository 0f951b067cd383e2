#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "request/command_line.h"
#include "slurm/commands.h"

namespace gemello {

/// One option of a command that asks about jobs or nodes. Without help, it is one that the twin refuses.
struct QueryOption {
    OptionSyntax syntax;
    const char* variable = nullptr;  ///< Sets it too.
};

/// The options of such a command. Each also takes `--help`, `--usage`, `--version`, `--clusters` and `--local`.
class QueryOptions {
public:
    /// `usage` starts with the command's name.
    QueryOptions(std::string_view usage, std::span<const QueryOption> table, Words words);

    /// Prints what `--help` or `--version` asks for, if either was given.
    [[nodiscard]] bool answered_help() const;
    [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }
    /// Whether it is on the command line, and not only in a variable.
    [[nodiscard]] bool stated(std::string_view name) const { return has(name) && values_.at(name).order > 1; }
    [[nodiscard]] std::optional<std::string> value(std::string_view name) const;
    /// All the values that the command line gives it, joined by commas; else its variable's.
    [[nodiscard]] std::string joined(std::string_view name) const;
    /// The parts between its commas.
    [[nodiscard]] std::vector<std::string> list(std::string_view name) const;
    /// Whether the option is absent, or its list has a part of the list `text`.
    [[nodiscard]] bool admits(std::string_view name, std::string_view text) const;
    /// Of two options, the one that was given last; empty if neither was.
    [[nodiscard]] std::string_view later_of(std::string_view one, std::string_view other) const;
    /// The machine's name, if `--clusters` was given.
    [[nodiscard]] const std::string& cluster() const { return cluster_; }
    /// Lets one option stand for another.
    void alias(std::string_view spelling, std::string_view name);
    /// As if it had been given last. `name` must outlive the options.
    void set(std::string_view name, std::string text) { values_[name] = {std::move(text), SIZE_MAX}; }
    /// For a command that takes none.
    void refuse_operands() const;

    std::vector<std::string> operands;

private:
    struct Value {
        std::string text;
        std::size_t order = 0;
        std::string earlier;  ///< The values before it, each with a comma.
    };

    std::string_view usage_;
    std::string cluster_;
    std::vector<OptionSyntax> syntax_;
    std::map<std::string_view, Value> values_;
};

/// The items of a list with commas, without empty ones.
[[nodiscard]] std::vector<std::string> list_items(std::string_view list);

/// Throws `SlurmError` unless each name is `all` or the machine's, which it returns.
std::string check_cluster(const std::vector<std::string>& names);

}  // namespace gemello
