#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/text.h"
#include "live/environment.h"
#include "live/process.h"
#include "live/site_files.h"
#include "tools/modulefiles.h"
#include "tools/tools.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

/// Names the twin whose modules a shell has set up.
constexpr const char* set_up_variable = "GEMELLO_MODULES";

// Entries of Lmod's table of messages.
constexpr std::string_view unknown_advice = R"(e_Failed_Load = [==[
The following module(s) are unknown: %{module_list}
   The twin has those of its machine file, which may be fewer than the site's: "module spider" lists them.
   Add modulefiles of your own with "module use DIR". Those in Tcl must start with #%Module
]==],
)";
constexpr std::string_view version_advice = R"(e_Failed_Load_2 = [==[
These module(s) or extension(s) exist but cannot be loaded as requested: %{kA}
   On this machine, a module must be named with its version.
   Try: "module spider %{kB}" to see the versions, and what must be loaded first.
]==],
)";

struct ModuleSystem {
    fs::path program;
    bool is_lmod = false;
};

ModuleSystem find_module_system(const std::string& programs) {
    const std::string lmod_folder = fs::path(variable("LMOD_CMD")).parent_path();
    const std::string places = (lmod_folder.empty() ? "" : lmod_folder + ':') + "/usr/share/lmod/lmod/libexec";
    // One that the user has set up comes first.
    if (const std::string chosen = variable("MODULES_CMD"); lmod_folder.empty() && access(chosen.c_str(), X_OK) == 0)
        return {chosen};
    if (const std::string lmod = find_program("lmod", places); !lmod.empty()) return {lmod, true};
    if (const std::string other = find_program("modulecmd", programs); !other.empty()) return {other};
    throw Error("the twin needs a module system of the host: install the package lmod, or environment-modules");
}

/// Each use brings them up to date, as programs come and go on the host. Many jobs may do so at once.
void refresh(const fs::path& root, const std::vector<GeneratedFile>& files) {
    const Fd lock = lock_folder(root);
    // For root, Lmod passes over what others cannot read.
    const mode_t mask = umask(022);
    for (const GeneratedFile& file : files) {
        if (read_file_up_to(file.path, file.text.size() + 1) == file.text) continue;
        fs::create_directories(file.path.parent_path());
        write_file(file.path, file.text, file.executable ? 0755 : 0644);
    }
    umask(mask);
}

/// What a site's profile does at login. Then the function is called again.
void print_set_up(const ToolCall& call) {
    const fs::path root = call.client.folder().modules();
    fmt::print("export {}={}\n", set_up_variable, shell_word(root.string()));
    for (const std::string& module : call.machine.modules.loaded) fmt::print("module load {}\n", shell_word(module));
    fmt::print("{} \"$@\"\n", call.name);
}

}  // namespace

int run_module(const ToolCall& call) {
    const Modules& modules = call.machine.modules;
    const fs::path root = call.client.folder().modules();
    const std::string programs = host_path(call.client.folder());
    const ModuleSystem system = find_module_system(programs);
    std::vector<GeneratedFile> files =
        modulefiles_of(call.machine, root, programs, system.is_lmod ? ModuleLanguage::lua : ModuleLanguage::tcl);
    files.push_back({root / "messages.lua", fmt::format("return {{site = {{\n{}{}}}}}\n", unknown_advice,
                                                        modules.require_version ? version_advice : "")});
    refresh(root, files);
    if (variable(set_up_variable) != root) {
        print_set_up(call);
        return 0;
    }
    Environment environment = Environment::current();
    // Lmod would keep a cache in the user's home, and for a day.
    environment.set("LMOD_IGNORE_CACHE", "yes");
    environment.set("LMOD_SHORT_TIME", 86400);
    environment.set("LMOD_SITE_MSG_FILE", (root / "messages.lua").string());
    // Without `less`, it would wait for a key after even one line.
    if (!environment.get("LMOD_PAGER")) environment.set("LMOD_PAGER", "none");
    if (!modules.loaded.empty()) environment.set("LMOD_SYSTEM_DEFAULT_MODULES", join(modules.loaded, ":"));
    if (modules.require_version) {
        environment.set("LMOD_EXACT_MATCH", "yes");
        environment.set("MODULES_IMPLICIT_DEFAULT", 0);
    }
    // Tcl takes paths and values for Latin-1 in the C locale.
    if (!system.is_lmod) environment.set("LC_ALL", "C.UTF-8");
    environment.install();
    std::vector<std::string> command{system.program, "sh"};
    if (call.name == "ml" && system.is_lmod) {
        command = {system.program.parent_path() / "ml_cmd"};
    } else if (call.name == "ml") {
        command.emplace_back("ml");
    }
    command.insert(command.end(), call.arguments.begin(), call.arguments.end());
    become_program(command);
}

}  // namespace gemello
