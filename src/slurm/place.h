#pragma once

#include <string>
#include <vector>

#include "machine/load.h"
#include "page/page.h"
#include "slurm/commands.h"

namespace gemello {

struct PlaceOptions {
    std::vector<std::string> srun;
    std::string job;  ///< Options of `sbatch`. They override the script's.
    std::string script;
    bool json = false;
    PageRequest page;
};

/// Of the words after `gemello place`, adds those of `srun` to `srun`, and returns gemello's own. Throws `Error`.
[[nodiscard]] std::vector<std::string> take_srun_words(Words words, std::vector<std::string>& srun);

/// Prints where the tasks of an `srun` would run: in the enclosing job, or else on an idle machine. Returns 1 if Slurm
/// would refuse it, and 2 for a bad option.
int run_place(const MachineChoice& choice, const PlaceOptions& options);

}  // namespace gemello
