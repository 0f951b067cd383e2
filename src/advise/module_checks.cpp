#include <fmt/core.h>

#include <algorithm>

#include "advise/module_uses.h"
#include "advise/review.h"
#include "base/text.h"

namespace gemello {
namespace {

std::vector<std::string> module_names(const std::vector<SiteModule>& modules) {
    std::vector<std::string> names;
    names.reserve(modules.size());
    for (const SiteModule& one : modules) names.push_back(one.module);
    return names;
}

void report_unknown_module(Review& review, const ModuleUse& use) {
    const Modules& modules = review.machine().modules;
    std::vector<std::string> others = module_names(matching_modules(modules, use.name()));
    if (others.empty()) {
        std::vector<std::string> names;
        names.reserve(modules.available.size());
        for (const std::string& module : modules.available) names.push_back(module.substr(0, module.find('/')));
        const auto meant = nearest(use.name(), names);
        if (meant && edit_distance(use.name(), *meant) <= 2) others = module_names(matching_modules(modules, *meant));
    }
    review.findings
        .add(Fault::unknown_module, use.word->span,
             fmt::format(fmt::runtime(modules.complete ? "{} has no module {:.80}"
                                                       : "{}'s list here, which is not complete, has no module {:.80}"),
                         review.machine().name, use.word->text),
             others.empty() ? "look for it with module avail" : "load " + choice_of(others))
        .only_a_note_if(!modules.complete || use.tentative);
}

void report_unversioned(Review& review, const ModuleUse& use, const std::vector<SiteModule>& found) {
    const Modules& modules = review.machine().modules;
    const auto preferred = std::ranges::find_if(
        found, [&](const SiteModule& one) { return std::ranges::count(modules.defaults, one.module) > 0; });
    const bool is_refused = modules.require_version && preferred == found.end();
    Finding& finding =
        review.findings.add(Fault::unversioned_module, use.word->span,
                            is_refused ? fmt::format("{} loads no module without its version", review.machine().name)
                                       : "without a version, this loads whichever is the default",
                            "load " + (preferred != found.end() ? preferred->module : choice_of(module_names(found))));
    finding.only_a_note_if(!is_refused || use.tentative);
    if (is_refused && found.size() == 1 && review.script[use.word->span] == use.word->text)
        finding.edits = {{use.word->span, found.front().module}};
}

}  // namespace

void check_modules(Review& review, const ShellScript& shell) {
    const Modules& modules = review.machine().modules;
    if (modules.empty()) return;
    std::set<std::string> loaded(modules.loaded.begin(), modules.loaded.end());
    for (const ModuleUse& use : module_uses(shell)) {
        const auto found = matching_modules(modules, use.word->text);
        loaded.insert(use.word->text);
        if (use.own_path) continue;
        if (found.empty()) {
            report_unknown_module(review, use);
            continue;
        }
        if (std::ranges::none_of(
                found, [&](const SiteModule& one) { return one.profile.empty() || loaded.contains(one.profile); })) {
            const std::string& profile = found.front().profile;
            review.findings
                .add(Fault::module_needs_profile, use.word->span,
                     fmt::format("{} is not there until {} is loaded", use.word->text, profile),
                     "first load " + profile)
                .edits = {{{use.word->span.begin, use.word->span.begin}, profile + ' '}};
            loaded.insert(profile);
        }
        if (!use.has_version() && found.front().module != use.word->text) report_unversioned(review, use, found);
    }
}

}  // namespace gemello
