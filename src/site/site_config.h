#pragma once

#include <string>
#include <vector>

#include "site/import_notes.h"
#include "site/site_setting.h"
#include "site/subnet.h"

namespace gemello {

/// One command of sacctmgr's. A line of a dump and a row of a table are each the command that would add them.
struct SacctmgrEdit {
    enum class Verb : std::uint8_t { add, modify, remove, note_usage };
    enum class Entity : std::uint8_t { cluster, account, user, qos };

    Verb verb{};
    Entity entity{};
    Origin origin;
    SiteRecord where;  ///< Which ones: `Name`, `Account`, `Partition`, `Cluster`. Keys have their full spelling.
    std::vector<SiteSetting> settings;
};

/// All that a site's files say, in slurm.conf's terms whichever file said it, and with DEFAULT lines applied.
struct SiteConfig {
    SiteRecord settings;
    std::vector<SiteRecord> nodes;
    std::vector<SiteRecord> node_sets;
    std::vector<SiteRecord> down_nodes;
    std::vector<SiteRecord> partitions;
    std::vector<SiteRecord> gres;  ///< Lines of gres.conf, which have no head.
    std::vector<SiteRecord> switches;
    std::vector<SiteRecord> reservations;
    std::vector<SiteRecord> licenses;  ///< From scontrol, which also shows those of the database.
    std::vector<SacctmgrEdit> accounting;
    Subnet subnet;
    std::vector<Origin> padded_tables;  ///< Of sacctmgr, printed without `-P`.
    bool has_tables = false;
    bool from_scontrol = false;  ///< It may have left out hidden nodes, which partitions still name.
    ImportNotes notes;
};

}  // namespace gemello
