#pragma once

#include <span>
#include <string>
#include <string_view>

namespace gemello {

using Words = std::span<const std::string>;

/// The release of Slurm whose behaviour the twin follows.
inline constexpr std::string_view slurm_version = "22.05.8";

/// For one whose job waits with the reason `HostJobLimit`, which no real Slurm gives.
inline constexpr std::string_view host_limit_advice =
    "HostJobLimit: the twin runs as many jobs as it may; to raise that, start it with `gemello shell --max-jobs N`";

// Each takes its arguments and returns its exit status, or throws `SlurmError` or `Error`.

int run_sacct(Words words);
int run_sacctmgr(Words words);
int run_salloc(Words words);
int run_sbatch(Words words);
int run_sbcast(Words words);
int run_scancel(Words words);
int run_scontrol(Words words);
int run_seff(Words words);
int run_sinfo(Words words);
int run_sprio(Words words);
int run_squeue(Words words);
int run_sreport(Words words);
int run_srun(Words words);
int run_sshare(Words words);
int run_sstat(Words words);

/// Writes to standard output.
void print(std::string_view text);
/// Writes a line to standard error, after all that was printed.
void say(std::string_view line);

}  // namespace gemello
