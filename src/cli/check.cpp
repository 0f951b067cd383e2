#include <fmt/core.h>

#include <algorithm>

#include "advise/commands.h"
#include "cli/subcommands.h"

namespace gemello {

void define_check(Command& command) {
    auto& options = command.state<CheckOptions>();
    command.flag("--json", options.json, "Print JSON: an object, or an array for several scripts");
    command.choice("--format", options.format, {"text", "json", "github"}, "How to print findings");
    command.flag("--strict", command.machine().strict, "Plain Slurm: refuse unknown accounts, and apply no site rule");
    command.option("--queue", options.queue, "FILE", "Forecast the start from this snapshot of the real queue");
    command.number("--budget", options.budget, 1e-6, 1e15, "The core-hours that you have left");
    command.flag("--fix", options.fix, "Print a diff of the safe fixes");
    command.flag("--write", options.write, "Apply the safe fixes to the files");
    command.flag("--rehearse", options.rehearse, "Run the script for some seconds, where it can change no file");
    command.number("--seconds", options.seconds, 1, 86400, "How long a rehearsal may last; by default 5");
    command.flag("--only-jobs", options.only_jobs, "Pass over files that have no #SBATCH line");
    command.flag("--fail-on-warning", options.fail_on_warning, "Exit with 1 for a warning too");
    command.rest("SCRIPT", options.scripts, "Job scripts; - is standard input");
    command.foreign_words(fmt::format("After --, options of sbatch override the scripts' own.\n\nFor --queue, run this "
                                      "on the real machine:\n  {} > queue.txt\n",
                                      snapshot_command),
                          [&](std::vector<std::string> words) {
                              const auto end = std::ranges::find(words, "--");
                              if (end != words.end()) options.sbatch.assign(end + 1, words.end());
                              words.erase(end, words.end());
                              return words;
                          });
    command.action([&] { return run_check(command.machine(), options); });
}

}  // namespace gemello
