#pragma once

#include "advise/shell_script.h"

namespace gemello {

/// Follows a script's variables as it is read, and writes their history into it.
class ShellVariables {
public:
    ShellVariables(ShellScript& script, std::span<const std::string> environment);

    /// `NAME=VALUE` as a setting; nothing if the word is no assignment.
    [[nodiscard]] static std::optional<ShellSetting> assignment(const ShellWord& word);
    /// One that is `guarded` leaves the value unknown.
    void assign(ShellSetting setting, bool guarded);
    void forget(std::string_view name, Span where);
    /// Does what `export`, `unset`, `read`, `source` and the like do to variables.
    void follow(const ShellCommand& command);

    /// What stands between `${` and `}`, or a bare name.
    [[nodiscard]] ShellWord expand(std::string_view expression, Span where);
    /// What stands between `$((` and `))`.
    [[nodiscard]] ShellWord calculate(std::string_view expression);

private:
    [[nodiscard]] const ShellSetting* current(std::string_view name) const;

    ShellScript& script_;
    std::size_t bytes_left_ = std::size_t{8} << 20;  ///< `A=$A$A` doubles on each line.
    bool in_job_;
    bool exports_all_ = false;
    std::optional<std::size_t> sourced_at_;  ///< The last command that read a file which may have set anything.
};

}  // namespace gemello
