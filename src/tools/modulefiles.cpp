#include "tools/modulefiles.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/replace.h"
#include "base/text.h"
#include "live/environment.h"
#include "live/process.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view magic_line = "#%Module\n";

/// Quoted, so that Tcl reads it as this one word. Braces are escaped too, for it may stand in a block.
std::string tcl_word(std::string_view text) {
    std::string word = "\"";
    for (const char letter : text) {
        if (std::string_view("\\\"$[]{}\n").find(letter) != std::string_view::npos) word += '\\';
        word += letter == '\n' ? 'n' : letter;
    }
    return word + '"';
}

/// A command of a modulefile, by its name in each language.
struct ModuleCommand {
    std::string_view tcl;
    std::string_view lua;
};

constexpr ModuleCommand module_whatis{"module-whatis", "whatis"};
constexpr ModuleCommand module_family{"family", "family"};
constexpr ModuleCommand module_depends_on{"depends-on", "depends_on"};
constexpr ModuleCommand module_prepend_path{"prepend-path", "prepend_path"};
constexpr ModuleCommand module_setenv{"setenv", "setenv"};

/// `netcdf-c` as `NETCDF_C`.
std::string variable_stem(std::string_view name) {
    std::string stem = to_upper(name);
    std::ranges::replace_if(
        stem, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    return std::isdigit(static_cast<unsigned char>(stem.front())) != 0 ? '_' + stem : stem;
}

std::string advice_for(const Package& package) {
    return package.install.empty() ? "" : fmt::format(" (Debian's package: {})", package.install);
}

class ModuleWriter {
public:
    ModuleWriter(const Machine& machine, fs::path root, std::string_view host_path, ModuleLanguage language)
        : modules_(machine.modules),
          root_(std::move(root)),
          host_path_(host_path),
          lua_(language == ModuleLanguage::lua) {
        for (const Package& package : modules_.packages) add_commands(package);
        add_modules(root_ / "site", modules_.available);
        for (const ModuleProfile& profile : modules_.profiles) add_profile(profile);
        // Lmod loads one version of a name at a time, but takes the files beside a subfolder for names.
        if (!modules_.profiles.empty()) add_modulefile(root_ / "site/profile/any/.hidden", "\n");
    }

    std::vector<GeneratedFile> files;

private:
    [[nodiscard]] std::string line(const ModuleCommand& command, std::vector<std::string> words) const {
        for (std::string& word : words) word = lua_ ? string_literal(word) : tcl_word(word);
        return lua_ ? fmt::format("{}({})\n", command.lua, join(words, ", "))
                    : fmt::format("{} {}\n", command.tcl, join(words, " "));
    }

    void add_modulefile(fs::path path, const std::string& text) {
        if (lua_) path += ".lua";
        files.push_back({std::move(path), lua_ ? text : std::string(magic_line) + text});
    }

    [[nodiscard]] fs::path home_of(const Package& package) const { return root_ / "software" / package.name; }

    [[nodiscard]] std::string on_host(const std::vector<std::string>& candidates) const {
        for (const std::string& name : candidates) {
            const fs::path path = name;
            std::string found = path.is_absolute() ? find_program(path.filename().string(), path.parent_path().string())
                                                   : find_program(name, host_path_);
            if (!found.empty()) return found;
        }
        return "";
    }

    /// They are scripts, for programs such as MPI's wrappers and Python act on the name that they were started by.
    void add_commands(const Package& package) {
        for (const auto& [command, candidates] : package.programs) {
            std::string program = on_host(candidates);
            // Started as `FOLDER/bin/NAME`, Open MPI's launcher puts that folder before the twin's on `PATH`.
            if (!program.empty() && (command == "mpirun" || command == "mpiexec"))
                program.insert(program.rfind('/'), "/.");
            const std::string lack = fmt::format("{}: in the twin this is the host's {}, which is not installed{}",
                                                 command, join(candidates, " or "), advice_for(package));
            const std::string body = program.empty() ? fmt::format("printf '%s\\n' {} >&2\nexit 127", shell_word(lack))
                                                     : fmt::format("exec {} \"$@\"", shell_word(program));
            files.push_back({home_of(package) / "bin" / command, fmt::format("#!/bin/sh\n{}\n", body), true});
        }
    }

    void add_profile(const ModuleProfile& profile) {
        std::string text = line(module_whatis, {"Opens the modules of profile " + profile.name});
        if (!profile.available.empty()) {
            const fs::path folder = root_ / "profiles" / profile.name;
            text += line(module_prepend_path, {"MODULEPATH", folder});
            add_modules(folder, profile.available);
        }
        add_modulefile(root_ / "site/profile" / profile.name, text);
    }

    void add_modules(const fs::path& folder, const std::vector<std::string>& modules) {
        for (const std::string& module : modules) {
            const std::string name = module.substr(0, module.find('/'));
            const std::string version = module.substr(std::min(name.size() + 1, module.size()));
            const auto declared = std::ranges::find(modules_.packages, name, &Package::name);
            const Package package = declared == modules_.packages.end() ? Package{.name = name} : *declared;
            add_modulefile(folder / module, modulefile(module, version, package));
            if (version.empty() || std::ranges::count(modules_.defaults, module) == 0) continue;
            add_modulefile(folder / name / ".modulerc",
                           line({"module-version", "module_version"}, {module, "default"}));
        }
    }

    [[nodiscard]] std::string modulefile(const std::string& module, const std::string& version,
                                         const Package& package) const {
        const bool mapped =
            std::ranges::any_of(package.programs, [&](const auto& entry) { return !on_host(entry.second).empty(); });
        std::string text =
            line(module_whatis, {mapped ? "The host's programs stand for it" : "It only sets variables"});
        if (!package.family.empty()) text += line(module_family, {to_lower(variable_stem(package.family))});
        for (const std::string& other : package.loads) text += line(module_depends_on, {other});
        if (!package.programs.empty()) text += line(module_prepend_path, {"PATH", home_of(package) / "bin"});
        const std::string prefix =
            mapped ? home_of(package).string()
                   : absl::StrReplaceAll(modules_.prefix, {{"{name}", package.name}, {"{version}", version}});
        text += settings(package, prefix, version);
        return mapped || !package.software ? text : text + absence_notice(module, package);
    }

    [[nodiscard]] std::string settings(const Package& package, const std::string& prefix,
                                       const std::string& version) const {
        auto variables = package.variables;
        const std::string home = variable_stem(package.name) + "_HOME";
        if (package.software && std::ranges::none_of(variables, [&](const auto& entry) { return entry.first == home; }))
            variables.emplace_back(home, "{prefix}");
        std::string text;
        for (const auto& [name, pattern] : variables) {
            if (pattern.empty()) continue;
            const std::string value = absl::StrReplaceAll(pattern, {{"{prefix}", prefix}, {"{version}", version}});
            text += line(module_setenv, {name, value});
        }
        return text;
    }

    /// Its mark outlasts the module, and goes on to jobs, so the notice comes once.
    [[nodiscard]] std::string absence_notice(const std::string& module, const Package& package) const {
        const std::string notice = fmt::format(
            "gemello: {} only sets its variables here: the software itself is absent{}", module, advice_for(package));
        const std::string mark = "GEMELLO_ABSENT_" + variable_stem(package.name);
        if (lua_) {
            return fmt::format(
                "if mode() == \"load\" and not os.getenv(\"{0}\") then\n"
                "    io.stderr:write({1})\n    setenv(\"{0}\", \"1\")\nend\n",
                mark, string_literal(notice + '\n'));
        }
        return fmt::format(
            "if {{[module-info mode load] && ![info exists ::env({0})]}} {{\n"
            "    puts stderr {1}\n    setenv {0} 1\n}}\n",
            mark, tcl_word(notice));
    }

    const Modules& modules_;
    fs::path root_;
    std::string_view host_path_;
    bool lua_;
};

}  // namespace

std::vector<GeneratedFile> modulefiles_of(const Machine& machine, const fs::path& root, std::string_view host_path,
                                          ModuleLanguage language) {
    return ModuleWriter(machine, root, host_path, language).files;
}

}  // namespace gemello
