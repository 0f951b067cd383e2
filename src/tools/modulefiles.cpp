#include "tools/modulefiles.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>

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
    ModuleWriter(const Machine& machine, fs::path root, std::string_view host_path)
        : modules_(machine.modules), root_(std::move(root)), host_path_(host_path) {
        for (const Package& package : modules_.packages) add_commands(package);
        add_modules(root_ / "site", modules_.available);
        for (const ModuleProfile& profile : modules_.profiles) add_profile(profile);
        // Lmod loads one version of a name at a time, but takes the files beside a subfolder for names.
        if (!modules_.profiles.empty()) files.push_back({root_ / "site/profile/any/.hidden", std::string(magic_line)});
    }

    std::vector<GeneratedFile> files;

private:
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
        std::string text =
            fmt::format("{}module-whatis {}\n", magic_line, tcl_word("Opens the modules of profile " + profile.name));
        if (!profile.available.empty()) {
            const fs::path folder = root_ / "profiles" / profile.name;
            text += fmt::format("prepend-path MODULEPATH {}\n", tcl_word(folder.string()));
            add_modules(folder, profile.available);
        }
        files.push_back({root_ / "site/profile" / profile.name, text});
    }

    void add_modules(const fs::path& folder, const std::vector<std::string>& modules) {
        for (const std::string& module : modules) {
            const std::string name = module.substr(0, module.find('/'));
            const std::string version = module.substr(std::min(name.size() + 1, module.size()));
            const auto declared = std::ranges::find(modules_.packages, name, &Package::name);
            const Package package = declared == modules_.packages.end() ? Package{.name = name} : *declared;
            files.push_back({folder / module, modulefile(module, version, package)});
            if (!version.empty() && std::ranges::count(modules_.defaults, module) > 0) {
                files.push_back({folder / name / ".version",
                                 fmt::format("{}set ModulesVersion {}\n", magic_line, tcl_word(version))});
            }
        }
    }

    [[nodiscard]] std::string modulefile(const std::string& module, const std::string& version,
                                         const Package& package) const {
        const bool mapped =
            std::ranges::any_of(package.programs, [&](const auto& entry) { return !on_host(entry.second).empty(); });
        std::string text(magic_line);
        const char* summary = mapped ? "The host's programs stand for it" : "It only sets variables";
        text += fmt::format("module-whatis {}\n", tcl_word(summary));
        if (!package.family.empty()) text += fmt::format("family {}\n", to_lower(variable_stem(package.family)));
        for (const std::string& other : package.loads) text += fmt::format("depends-on {}\n", tcl_word(other));
        if (!package.programs.empty())
            text += fmt::format("prepend-path PATH {}\n", tcl_word((home_of(package) / "bin").string()));
        const std::string prefix =
            mapped ? home_of(package).string()
                   : absl::StrReplaceAll(modules_.prefix, {{"{name}", package.name}, {"{version}", version}});
        text += settings(package, prefix, version);
        return mapped || !package.software ? text : text + absence_notice(module, package);
    }

    static std::string settings(const Package& package, const std::string& prefix, const std::string& version) {
        auto variables = package.variables;
        const std::string home = variable_stem(package.name) + "_HOME";
        if (package.software && std::ranges::none_of(variables, [&](const auto& entry) { return entry.first == home; }))
            variables.emplace_back(home, "{prefix}");
        std::string text;
        for (const auto& [name, pattern] : variables) {
            if (pattern.empty()) continue;
            const std::string value = absl::StrReplaceAll(pattern, {{"{prefix}", prefix}, {"{version}", version}});
            text += fmt::format("setenv {} {}\n", name, tcl_word(value));
        }
        return text;
    }

    /// Its mark outlasts the module, and goes on to jobs, so the notice comes once.
    static std::string absence_notice(const std::string& module, const Package& package) {
        const std::string notice = fmt::format(
            "gemello: {} only sets its variables here: the software itself is absent{}", module, advice_for(package));
        return fmt::format(
            "if {{[module-info mode load] && ![info exists ::env({0})]}} {{\n"
            "    puts stderr {1}\n    setenv {0} 1\n}}\n",
            "GEMELLO_ABSENT_" + variable_stem(package.name), tcl_word(notice));
    }

    const Modules& modules_;
    fs::path root_;
    std::string_view host_path_;
};

}  // namespace

std::vector<GeneratedFile> modulefiles_of(const Machine& machine, const fs::path& root, std::string_view host_path) {
    return ModuleWriter(machine, root, host_path).files;
}

}  // namespace gemello
