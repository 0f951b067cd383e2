#include <fmt/core.h>

#include <algorithm>

#include "advise/module_uses.h"
#include "advise/porting.h"
#include "base/text.h"

namespace gemello {
namespace {

/// The numbers that a module's version starts with.
std::vector<std::int64_t> version_numbers(std::string_view module) {
    std::vector<std::int64_t> numbers;
    const std::string_view version = module.substr(std::min(module.find('/'), module.size() - 1) + 1);
    for (const std::string_view part : split(version.substr(0, version.find_first_not_of("0123456789.")), '.'))
        numbers.push_back(parse_number<std::int32_t>(part).value_or(0));
    numbers.resize(3);
    return numbers;
}

/// The closest version, and of two as close the later.
const SiteModule& closest_module(const std::vector<SiteModule>& choices, std::string_view wanted) {
    const auto old = version_numbers(wanted);
    return *std::ranges::min_element(choices, {}, [&](const SiteModule& choice) {
        const auto own = version_numbers(choice.module);
        return std::tuple(std::abs(own[0] - old[0]), std::abs(own[1] - old[1]), -own[1], std::abs(own[2] - old[2]));
    });
}

void port_modules(Port& port, const ScriptFile& script, const ShellScript& shell, const Machine& from,
                  const Machine& to) {
    for (const ModuleUse& use : module_uses(shell)) {
        const std::string& wanted = use.word->text;
        const int line = script.line_of(use.word->span);
        const bool is_there = !matching_modules(to.modules, wanted).empty();
        if (is_there && (use.has_version() || !to.modules.require_version)) continue;
        const auto choices = matching_modules(to.modules, use.name());
        if (choices.empty() || use.name() == "profile" || script[use.word->span] != wanted) {
            port.undecided.push_back({line, fmt::format("{} is not known to have the module {}", to.name, wanted)});
            continue;
        }
        const auto had = matching_modules(from.modules, wanted);
        const auto preferred = std::ranges::find_if(
            had, [&](const SiteModule& one) { return std::ranges::count(from.modules.defaults, one.module) > 0; });
        const std::string& chosen = closest_module(choices, preferred != had.end() ? preferred->module
                                                            : had.empty()          ? wanted
                                                                                   : had.back().module)
                                        .module;
        port.edits.push_back({use.word->span, chosen});
        port.changes.push_back({line, fmt::format("the module {} becomes {} (the closest version)", wanted, chosen)});
    }
}

bool uses_variable(std::string_view text, const std::string& name) {
    for (std::size_t at = text.find('$'); at != text.npos; at = text.find('$', at + 1)) {
        const std::string_view rest = text.substr(at + (text.substr(at).starts_with("${") ? 2 : 1));
        if (rest.substr(0, name_length(rest)) == name) return true;
    }
    return false;
}

/// Which of another site's folders should hold what is for the user to say.
void list_folders(Port& port, const ScriptFile& script, const ShellScript& shell, const Machine& from,
                  const Machine& to) {
    std::vector<std::string> offered;
    offered.reserve(to.areas.size());
    for (const Area& area : to.areas) offered.push_back('$' + area.variable);
    const std::string advice = offered.empty() ? "" : fmt::format("; {} has {}", to.name, choice_of(offered, "and"));
    for (const Area& area : from.areas) {
        const std::string path = area.path.substr(0, area.path.find('{'));
        const bool lacks_variable = area.variable != "HOME" &&
                                    std::ranges::count(to.areas, area.variable, &Area::variable) == 0 &&
                                    !shell.settings.contains(area.variable);
        const bool lacks_path =
            std::ranges::none_of(to.areas, [&](const Area& other) { return other.path.starts_with(path); });
        std::size_t found = 0;
        for (int line = 2; line <= script.lines() && found < Findings::most_of_a_kind; ++line) {
            const std::string_view text = trim(script[script.line(line)]);
            if (text.starts_with('#') && !text.starts_with(directive_marker)) continue;
            const bool by_variable = lacks_variable && uses_variable(text, area.variable);
            if (!by_variable && !(lacks_path && text.find(path) != text.npos)) continue;
            port.undecided.push_back(
                {line, fmt::format("{} is {}'s{}", by_variable ? '$' + area.variable : path, from.name, advice)});
            ++found;
        }
    }
}

}  // namespace

void port_body(Port& port, const ScriptFile& script, const ShellScript& shell, const Machine& from, const Machine& to) {
    port_modules(port, script, shell, from, to);
    list_folders(port, script, shell, from, to);
    for (int line = script.first_command(); line <= script.lines(); ++line) {
        if (!trim(script[script.line(line)]).starts_with(directive_marker)) continue;
        port.undecided.push_back(
            {line, "directives after the first command, such as those of another job, are left as they are"});
        break;
    }
}

}  // namespace gemello
