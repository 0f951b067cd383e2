#include "request/distribution.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "request/option_values.h"

namespace gemello {
namespace {

using Nodes = Distribution::Nodes;

SlurmError bad_distribution(const std::string& cause = "") {
    return SlurmError(cause + "Invalid --distribution specification", bad_value_status);
}

Distribution::Pace read_pace(std::string_view word) {
    constexpr std::array<std::string_view, 3> names{"block", "cyclic", "fcyclic"};
    const auto* found = std::ranges::find(names, word);
    if (found == names.end()) throw bad_distribution();
    return static_cast<Distribution::Pace>(found - names.begin());
}

/// A bare `plane` has its size from a variable.
Distribution read_plane(std::string_view text) {
    const std::int32_t size = text.starts_with("plane=") ? whole_number(text.substr(6)).value_or(0) : 0;
    if (size <= 0 && text != "plane") throw bad_distribution("Invalid plane size or size not specified\n");
    return {.nodes = Nodes::plane, .plane = size, .name = "plane"};
}

Distribution read_levels(std::string_view text) {
    if (is_one_of(text, {"arbitrary", "hostfile"})) return {.nodes = Nodes::arbitrary, .name = "arbitrary"};
    std::vector<std::string> levels;
    for (const std::string_view level : split(text, ':')) {
        if (level.empty()) continue;
        const std::string usual = levels.empty() ? "block" : levels.size() == 1 ? "cyclic" : levels.back();
        levels.push_back(level == "*" ? usual : std::string(level));
    }
    if (levels.empty() || levels.size() > 3 || !is_one_of(levels[0], {"block", "cyclic"})) throw bad_distribution();
    const bool cyclic = levels[0] == "cyclic";
    Distribution result{
        .nodes = cyclic ? Nodes::cyclic : Nodes::block, .plane = cyclic ? 1 : 0, .name = join(levels, ":")};
    if (levels.size() > 1) result.sockets = read_pace(levels[1]);
    if (levels.size() > 2) result.cores = read_pace(levels[2]);
    return result;
}

}  // namespace

Distribution read_distribution(std::string_view given) {
    const std::string text = to_lower(given);
    if (text.starts_with("plane")) return read_plane(text);
    Distribution result;
    for (const std::string_view part : split(text, ',')) {
        if (is_one_of(part, {"pack", "nopack"})) {
            result.pack = part == "pack" && result.nodes != Nodes::cyclic;
            result.name.append(result.name.empty() ? "" : ",").append(part);
        } else if (result.name.empty()) {
            result = read_levels(part);
        } else if (!part.empty()) {
            throw bad_distribution();
        }
    }
    return result;
}

bool looks_like_distribution(std::string_view text) {
    return is_one_of(text.substr(0, text.find_first_of(":,=")),
                     {"*", "block", "cyclic", "fcyclic", "plane", "arbitrary", "hostfile", "pack", "nopack"});
}

}  // namespace gemello
