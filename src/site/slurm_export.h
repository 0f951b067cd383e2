#pragma once

#include <string>
#include <utility>
#include <vector>

#include "machine/machine.h"

namespace gemello {

/// Keys of slurm.conf with their values.
using ConfSettings = std::vector<std::pair<std::string_view, std::string>>;

/// The settings of slurm.conf that a machine decides, but for those of its nodes and partitions. Numbers and times that
/// have Slurm's default are left out.
[[nodiscard]] ConfSettings conf_settings(const Machine& machine);

/// As scontrol and sinfo show it for the cluster or, with its own `mode`, for a partition.
[[nodiscard]] std::string preempt_mode_text(const Machine& machine, std::optional<PreemptMode> mode = std::nullopt);

/// Whether slurm.conf can hold the outage: it is there from the start, and for good.
[[nodiscard]] inline bool is_standing(const Outage& outage) {
    return !outage.start.date && outage.start.after <= Seconds(0) && outage.duration >= forever;
}

// Each of these is a whole file, or empty if the machine needs none.
[[nodiscard]] std::string slurm_conf_text(const Machine& machine);
[[nodiscard]] std::string gres_conf_text(const Machine& machine);
[[nodiscard]] std::string topology_conf_text(const Machine& machine);
/// Commands of sacctmgr, one on each line, for a new database.
[[nodiscard]] std::string accounting_script(const Machine& machine);
/// Commands of scontrol.
[[nodiscard]] std::string reservations_script(const Machine& machine);
/// As sshare prints it. Slurm cannot be given usage, so only `import` reads this.
[[nodiscard]] std::string usage_table(const Machine& machine);

/// Writes those files, and returns what `gemello export slurm` prints. It replaces no file that it did not write.
[[nodiscard]] std::string export_slurm(const Machine& machine, const std::string& folder, bool json);

}  // namespace gemello
