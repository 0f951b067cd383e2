#pragma once

#include <string>
#include <vector>

#include "base/fields.h"
#include "machine/machine.h"

namespace gemello {

/// A machine as the command line names it.
struct MachineChoice {
    std::string name;                    ///< Built in, or a TOML file. Empty is `$GEMELLO_MACHINE`, else the flagship.
    std::vector<std::string> overrides;  ///< `KEY=VALUE`, from `--set`.
    bool strict = false;                 ///< Leave out what the site adds to plain Slurm.
};

/// A machine file's text with its overrides: all that is needed to make the very same machine in another process.
struct MachineSource {
    std::string file;  ///< For messages.
    std::string text;
    std::vector<std::string> overrides;
    bool strict = false;

    bool operator==(const MachineSource&) const = default;
    GEMELLO_FIELDS(file, text, overrides, strict)
};

/// These throw `Error`, with the file, line and cause.
[[nodiscard]] MachineSource find_machine(const MachineChoice& choice);
[[nodiscard]] Machine parse_machine(const MachineSource& source);
[[nodiscard]] Machine load_machine(const MachineChoice& choice);

/// What `--machine` takes for it; empty for a flat machine.
[[nodiscard]] std::string machine_argument(const MachineSource& source);

/// `processors` nodes of one CPU each and no memory to count, in one partition without limits.
[[nodiscard]] MachineSource flat_machine(NodeCount processors);

}  // namespace gemello
