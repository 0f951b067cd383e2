#include "slurm/place.h"

#include "cli/subcommands.h"

namespace gemello {

void define_place(Command& command) {
    auto& options = command.state<PlaceOptions>();
    command.flag("--json", options.json, "Print JSON");
    command.page(options.page, "a diagram of the nodes");
    command.option("--job", options.job, "'SBATCH_OPTIONS'", "Place a step in a batch job with these options");
    command.option("--script", options.script, "FILE", "Place a step in a batch job with this script's #SBATCH lines");
    command.foreign_words(
        "All other options are srun's: see `srun --help`. So is -m with a distribution, as in -m cyclic.\n",
        [&](const std::vector<std::string>& words) { return take_srun_words(words, options.srun); });
    command.action([&] { return run_place(command.machine(), options); });
}

}  // namespace gemello
