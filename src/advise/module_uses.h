#pragma once

#include "advise/shell_script.h"
#include "machine/site.h"

namespace gemello {

/// A module that a script loads.
struct ModuleUse {
    const ShellWord* word = nullptr;
    bool tentative = false;  ///< It may not be loaded, or another is tried if it fails.
    bool own_path = false;   ///< The script has added a folder of modules by then.

    [[nodiscard]] std::string_view name() const { return std::string_view(word->text).substr(0, word->text.find('/')); }
    [[nodiscard]] bool has_version() const { return word->text.find('/') != std::string::npos; }
};

/// The first thousand whose names can be told.
[[nodiscard]] std::vector<ModuleUse> module_uses(const ShellScript& shell);

/// A module of the site.
struct SiteModule {
    std::string module;
    std::string profile;  ///< The module that opens it; empty if none need be.
};

/// Those that `NAME`, `NAME/VERSION` or the start of a version can stand for.
[[nodiscard]] std::vector<SiteModule> matching_modules(const Modules& modules, std::string_view wanted);

}  // namespace gemello
