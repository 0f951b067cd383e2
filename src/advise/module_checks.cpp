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

std::vector<ModuleUse> module_uses(const ShellScript& shell) {
    constexpr std::size_t most_uses = 1000;
    std::vector<ModuleUse> uses;
    bool own_path = false;
    for (const ShellCommand& command : shell.commands) {
        if (!is_among(command.program(), {"module", "ml"})) continue;
        auto word = std::find_if(command.words.begin() + 1, command.words.end(),
                                 [](const ShellWord& one) { return !one.text.starts_with('-'); });
        if (word == command.words.end()) continue;
        own_path = own_path || word->text == "use" || shell.settings.contains("MODULEPATH");
        if (is_among(word->text, {"load", "add"})) {
            ++word;
        } else if (is_among(word->text, {"swap", "switch"})) {
            word = std::max(word + 1, command.words.end() - 1);
        } else if (command.program() == "module" ||
                   is_among(word->text, {"purge", "list", "avail", "av", "spider", "show", "unload", "rm", "use",
                                         "unuse", "reset", "restore", "save", "try-load"})) {
            continue;
        }
        const bool has_fallback = &command != &shell.commands.back() && (&command + 1)->guarded &&
                                  (&command + 1)->program() == command.program();
        for (; word != command.words.end() && uses.size() < most_uses; ++word) {
            if (word->known && !word->text.starts_with('-') && !word->text.starts_with('/'))
                uses.push_back({&*word, command.guarded || has_fallback, own_path});
        }
    }
    return uses;
}

std::vector<SiteModule> matching_modules(const Modules& modules, std::string_view wanted) {
    if (wanted.ends_with("/default")) wanted.remove_suffix(std::string_view("/default").size());
    if (wanted.ends_with('/')) wanted.remove_suffix(1);
    const std::string_view next = wanted.find('/') == wanted.npos ? "/" : ".-";
    std::vector<SiteModule> found;
    const auto add = [&](const std::string& module, const std::string& profile) {
        if (module == wanted || (module.starts_with(wanted) && next.find(module[wanted.size()]) != next.npos))
            found.push_back({module, profile});
    };
    for (const std::string& module : modules.available) add(module, "");
    for (const ModuleProfile& profile : modules.profiles) {
        add("profile/" + profile.name, "");
        for (const std::string& module : profile.available) add(module, "profile/" + profile.name);
    }
    return found;
}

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
