#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "machine/read.h"

namespace gemello {
namespace {

constexpr std::size_t max_modules = 10'000;

/// Each becomes a file, and a word of a modulefile.
std::vector<std::string> read_module_names(Section& section, std::string_view key) {
    std::vector<std::string> modules = section.words(key);
    if (modules.size() > max_modules) throw section.error(key, "has more than the limit of 10,000 modules");
    for (const std::string& module : modules) {
        const auto parts = split(module, '/');
        if (parts.empty() || parts.size() > 2)
            throw section.error(key, fmt::format("\"{:.80}\" is not NAME/VERSION", module));
        for (const std::string_view part : parts) {
            std::string plain(part);
            std::ranges::replace(plain, '+', '_');
            section.check_name(key, plain);
        }
    }
    return modules;
}

Package read_package(Section& section, const std::vector<Package>& earlier) {
    if (const auto like = section.scalar("like")) {
        const auto model = std::ranges::find(earlier, *like, &Package::name);
        if (model == earlier.end()) throw section.error("like", unknown("earlier package", *like, names_of(earlier)));
        section.finish();
        Package copy = *model;
        copy.name = section.name();
        return copy;
    }
    Package package{.name = section.name()};
    Section programs = section.table("programs");
    for (const Value& command : programs.value().items) {
        if (command.key.empty() || command.key.starts_with('.') || command.key.find('/') != std::string::npos)
            throw programs.error(command.key, "is no name of a command");
        package.programs.emplace_back(command.key, programs.words(command.key));
    }
    Section variables = section.table("variables");
    for (const Value& variable : variables.value().items) {
        check_variable_name(variables, variable.key, variable.key);
        variables.text(variable.key, package.variables.emplace_back(variable.key, "").second);
    }
    package.loads = read_module_names(section, "loads");
    section.name("family", package.family);
    section.text("install", package.install);
    section.flag("software", package.software);
    section.finish();
    return package;
}

/// The modules of a machine, and their names without versions.
class Catalogue {
public:
    void add(const Section& section, const std::vector<std::string>& modules) {
        for (const std::string& module : modules) {
            const std::string name = module.substr(0, module.find('/'));
            if (name == "profile") throw section.error("available", "a profile is a table [modules.profiles.NAME]");
            const bool clashes =
                name == module ? names_.contains(name) && !modules_.contains(name) : modules_.contains(name);
            if (clashes) throw section.error("available", name + " is listed both with a version and without");
            add(name, module);
        }
    }

    void add(const std::string& name, const std::string& module) {
        names_.insert(name);
        modules_.insert(module);
    }

    void check(const Section& section, std::string_view key, const std::vector<std::string>& modules) const {
        for (const std::string& module : modules) {
            if (!modules_.contains(module)) throw section.error(key, unknown("module", module, listed(modules_)));
        }
    }

    void check_package(const Section& section) const {
        if (!names_.contains(section.name()))
            throw section.error("", unknown("module", section.name(), listed(names_)));
    }

private:
    static std::vector<std::string> listed(const std::set<std::string>& words) { return {words.begin(), words.end()}; }

    std::set<std::string> modules_;
    std::set<std::string> names_;
};

}  // namespace

void read_modules(Section section, Modules& modules) {
    modules.available = read_module_names(section, "available");
    modules.defaults = read_module_names(section, "defaults");
    modules.loaded = read_module_names(section, "loaded");
    section.flag("require_version", modules.require_version);
    section.flag("complete", modules.complete);
    read_folder(section, "prefix", modules.prefix, {"{name}", "{version}"});
    const Section profiles = section.table("profiles");
    const Section packages = section.table("packages");
    section.finish();

    Catalogue catalogue;
    catalogue.add(section, modules.available);
    for (Section& profile : profiles.entries("profile")) {
        modules.profiles.push_back({profile.name(), read_module_names(profile, "available")});
        profile.finish();
        catalogue.add(profile, modules.profiles.back().available);
        catalogue.add("profile", "profile/" + profile.name());
    }
    for (Section& package : packages.entries("package")) {
        modules.packages.push_back(read_package(package, modules.packages));
        catalogue.check_package(package);
        catalogue.check(package, "loads", modules.packages.back().loads);
    }
    catalogue.check(section, "defaults", modules.defaults);
    catalogue.check(section, "loaded", modules.loaded);
}

}  // namespace gemello
