#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/time.h"
#include "machine/policy.h"

// What users meet on a site beside Slurm.

namespace gemello {

/// What the modules of one name do, whatever their version.
struct Package {
    std::string name;
    /// Each command that it provides, with the host's programs that can stand for it, the best first.
    std::vector<std::pair<std::string, std::vector<std::string>>> programs;
    std::vector<std::pair<std::string, std::string>> variables;  ///< A value may have `{prefix}` and `{version}`.
    std::vector<std::string> loads;                              ///< Modules that come with it.
    std::string family;                                          ///< Only one module of a family is loaded at a time.
    std::string install;                                         ///< The host's package that has the programs.
    bool software = true;                                        ///< Or it only has variables and other modules.
};

/// Modules that can be loaded only after the module `profile/NAME`.
struct ModuleProfile {
    std::string name;
    std::vector<std::string> available;
};

/// A module is written `NAME/VERSION`.
struct Modules {
    std::vector<std::string> available;
    std::vector<ModuleProfile> profiles;
    std::vector<std::string> defaults;  ///< Those that a bare name stands for; by default the highest version.
    std::vector<std::string> loaded;    ///< At login.
    bool require_version = false;
    bool complete = false;                         ///< The site has no modules but these.
    std::string prefix = "/opt/{name}/{version}";  ///< Where the site has the software.
    std::vector<Package> packages;

    [[nodiscard]] bool empty() const { return available.empty() && profiles.empty(); }
};

/// The billed hours that each account may spend in some partitions.
struct Budget {
    std::string name;
    std::vector<PartitionId> partitions;
    double core_hours = 0;
    std::int32_t months = 12;                              ///< After which it is renewed.
    std::vector<std::pair<std::string, double>> accounts;  ///< Those that have another amount.
};

/// A command of the site's own, such as one that shows budgets.
struct SiteCommand {
    enum class Kind : std::uint8_t { script, budgets, storage, gpus, containers, lustre };

    std::string name;
    Kind kind = Kind::script;
    std::string script;  ///< For `sh`.
};

/// How users get in, and what they find.
struct Login {
    Seconds certificate_life = std::chrono::hours(12);
    std::string tmpdir;       ///< `$TMPDIR` on a login node; empty leaves it alone.
    std::string host;         ///< The login node that users land on; empty if the machine has none.
    bool sh_is_bash = false;  ///< As on Red Hat's systems.
};

}  // namespace gemello
