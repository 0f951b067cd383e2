#pragma once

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

/// A machine's modulefiles, in the Tcl that Lmod and Environment Modules both read, and the commands that they put on
/// `PATH`. All lie under `root`, and `MODULEPATH` starts at `root/site`. The commands stand for programs on
/// `host_path`.
[[nodiscard]] std::vector<GeneratedFile> modulefiles_of(const Machine& machine, const std::filesystem::path& root,
                                                        std::string_view host_path);

}  // namespace gemello
