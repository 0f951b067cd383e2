#pragma once

#include "advise/shell_script.h"
#include "live/protocol.h"

namespace gemello {

/// A command that starts the job's own work, and how much of the job it takes.
struct Launch {
    enum class Means : std::uint8_t {
        direct,  ///< It runs on the first node.
        srun,
        mpirun,
        opaque,  ///< It may start anything anywhere.
    };

    const ShellCommand* command = nullptr;
    Means means = Means::direct;
    std::size_t launcher = 0;  ///< Positions among its words.
    std::size_t program = 0;
    bool concurrent = false;

    // For `opaque`, these are not known.
    std::int64_t nodes = 1;
    std::int64_t tasks = 1;
    std::int64_t tasks_on_node = 1;  ///< These three are of its fullest node.
    std::int64_t cpus_on_node = 0;
    std::int64_t gpus_of_task = 0;
    std::int64_t gpus = 0;  ///< That any of its tasks can see.
    std::int64_t stated_tasks_per_node = 0;
    bool counts_cpus = false;      ///< It says itself how many CPUs a task has, or which.
    bool shares_out_gpus = false;  ///< Likewise for GPUs.
    bool places_itself = false;    ///< `mpirun` is told to go beyond Slurm's count of tasks.
    Span count;                    ///< Where its number of tasks or of GPUs is written.
    std::string refusal;           ///< Of `srun`.

    [[nodiscard]] Span span() const { return command->words[launcher].span; }
    [[nodiscard]] std::string_view program_name() const;
    /// Whether its program only prints or moves files.
    [[nodiscard]] bool is_chore() const;
};

/// Lays each `srun` out as the twin's would be.
[[nodiscard]] std::vector<Launch> find_launches(const ShellScript& shell, const News& job);

/// Fills in the figures of those that are `srun`, or makes them `opaque`.
void read_sruns(const ShellScript& shell, const News& job, std::span<Launch> launches);
void read_mpirun(const ShellScript& shell, const News& job, Launch& launch);

/// The number of threads that a variable such as `OMP_NUM_THREADS` gives the launch's program, and where it is set.
[[nodiscard]] std::optional<ShellWord> threads_of(const ShellScript& shell, const Launch& launch,
                                                  std::string_view variable);

/// Whether the script exports a launcher's command, which any of its programs may then run.
[[nodiscard]] bool hands_on_launcher(const ShellScript& shell);

/// The tasks that Slurm tells an MPI's launcher the job has.
[[nodiscard]] std::int64_t task_slots(const ShellScript& shell);

}  // namespace gemello
