#include "tools/lustre.h"

#include <fmt/core.h>

#include <array>

#include "base/text.h"

namespace gemello {

std::optional<std::string> LfsWords::value(std::string_view name) const {
    std::optional<std::string> last;
    for (const OptionUse& use : parsed_.options) {
        if (table_[use.option].name == name) last = use.value;
    }
    return last;
}

LustrePlace place_on_lustre(const LustreLayouts& layouts, const std::string& path) {
    if (auto place = layouts.place_of(path)) return *std::move(place);
    throw Error(fmt::format("'{}' is not on a Lustre filesystem", legible(path)));
}

int run_lfs(ToolCall& call) {
    const std::array commands{lfs_df(), lfs_getstripe(), lfs_setstripe(), lfs_quota()};
    const std::string asked = call.arguments.empty() ? "help" : call.arguments.front();
    const bool wants_help = asked == "help" || std::ranges::count(call.arguments, "--help") > 0;
    for (const LfsCommand& command : commands) {
        if (wants_help)
            fmt::print("usage: {} {} [OPTION...] {}\n{}\n", call.name, command.name, command.operands,
                       describe_options(command.options));
        if (wants_help || asked != command.name) continue;
        call.arguments = call.arguments.subspan(1);
        return command.run(call, LustreLayouts(call.machine, call.client.folder()), LfsWords(call, command.options));
    }
    if (wants_help) return 0;
    throw Error(fmt::format("the twin has df, getstripe, setstripe and quota, but not '{}'", legible(asked)));
}

}  // namespace gemello
