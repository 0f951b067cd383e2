#pragma once

#include "tools/lustre_layouts.h"
#include "tools/tools.h"

// The subcommands of Lustre's `lfs`. Their output follows Lustre's manual.

namespace gemello {

/// The options of a subcommand, and what they came to.
class LfsWords {
public:
    LfsWords(const ToolCall& call, std::span<const OptionSyntax> table) : table_(table), parsed_(call.parse(table)) {}

    /// The value of the last use of an option.
    [[nodiscard]] std::optional<std::string> value(std::string_view name) const;
    [[nodiscard]] bool has(std::string_view name) const { return value(name).has_value(); }
    [[nodiscard]] const std::vector<std::string>& operands() const { return parsed_.operands; }

private:
    std::span<const OptionSyntax> table_;
    ParsedWords parsed_;
};

struct LfsCommand {
    std::string_view name;
    std::string_view operands;
    std::span<const OptionSyntax> options;
    /// Returns the exit status, or throws `Error`.
    int (*run)(const ToolCall& call, const LustreLayouts& layouts, const LfsWords& words);
};

[[nodiscard]] LfsCommand lfs_df();
[[nodiscard]] LfsCommand lfs_quota();
[[nodiscard]] LfsCommand lfs_getstripe();
[[nodiscard]] LfsCommand lfs_setstripe();

/// Throws `Error` if it is not on Lustre.
[[nodiscard]] LustrePlace place_on_lustre(const LustreLayouts& layouts, const std::string& path);

}  // namespace gemello
