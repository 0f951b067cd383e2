#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gemello {

struct JobOptions;

/// `--cpu-bind`.
struct CpuBinding {
    /// What a task's CPUs are rounded up to, where Slurm picks them.
    enum class Unit : std::uint8_t { unset, threads, cores, sockets, ldoms };
    /// How the user picks them instead.
    enum class Mode : std::uint8_t { automatic, none, rank, rank_ldom, map_cpu, mask_cpu, map_ldom, mask_ldom };

    bool verbose = false;
    Unit unit = Unit::unset;
    Mode mode = Mode::automatic;
    std::vector<std::string> list;  ///< For a node's tasks in turn: decimal numbers, or hexadecimal masks.

    /// Whether it says more than how much to print.
    [[nodiscard]] bool is_chosen() const { return unit != Unit::unset || mode != Mode::automatic; }
    /// As in `SLURM_CPU_BIND_TYPE`: `cores`, or `mask_cpu:`.
    [[nodiscard]] std::string type() const;
};

/// Empty for `unset` and `automatic`.
[[nodiscard]] std::string_view unit_name(CpuBinding::Unit unit);
[[nodiscard]] std::string_view mode_name(CpuBinding::Mode mode);

/// Throws `SlurmError`.
[[nodiscard]] CpuBinding read_cpu_binding(std::string_view text);

/// With the unit that `--hint`, `--threads-per-core`, `-B`, `--ntasks-per-core` or `--ntasks-per-socket` implies.
[[nodiscard]] CpuBinding cpu_binding_of(const JobOptions& options);

}  // namespace gemello
