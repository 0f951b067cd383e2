#pragma once

#include <optional>

#include "site/conf_reader.h"

namespace gemello {

/// Reads what `scontrol show` printed of the configuration, nodes, partitions, topology, reservations and licences, in
/// either of its layouts, and in any order.
class ScontrolReader {
public:
    explicit ScontrolReader(SiteConfig& config) : config_(config) {}

    /// Whether only scontrol prints such a line, and no file of configuration has one.
    [[nodiscard]] static bool recognises(std::string_view line);

    /// Returns false, and ends the record so far, at a line that is not scontrol's.
    bool read(const SiteLine& line);
    void end_record();

private:
    bool read_configuration(const SiteLine& line);

    SiteConfig& config_;
    std::optional<SiteRecord> record_;
    bool in_appendix_ = false;  ///< In the settings of cgroups and plugins, which follow those of slurm.conf.
};

/// For want of `scontrol show partition`, makes the partitions that the nodes say they are in.
void infer_partitions(SiteConfig& config);

}  // namespace gemello
