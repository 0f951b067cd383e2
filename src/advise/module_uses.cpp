#include "advise/module_uses.h"

#include <algorithm>

namespace gemello {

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

}  // namespace gemello
