#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "machine/machine.h"

namespace gemello {

struct GeneratedFile {
    std::filesystem::path path;
    std::string text;
    bool executable = false;
};

/// Lmod reads Tcl too, but its translation fails on a path with a blank or a quote, and garbles all that is not ASCII.
enum class ModuleLanguage : std::uint8_t { tcl, lua };

/// A machine's modulefiles, and the commands that they put on
/// `PATH`. All lie under `root`, and `MODULEPATH` starts at `root/site`. The commands stand for programs on
/// `host_path`.
[[nodiscard]] std::vector<GeneratedFile> modulefiles_of(const Machine& machine, const std::filesystem::path& root,
                                                        std::string_view host_path, ModuleLanguage language);

}  // namespace gemello
