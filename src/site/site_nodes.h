#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "machine/node_names.h"
#include "site/gres_items.h"
#include "site/site_config.h"

namespace gemello {

/// What a NodeName line says of each of its nodes, with what Slurm derives.
struct NodeParts {
    std::int64_t sockets = 1;
    std::int64_t cores_per_socket = 1;
    std::int64_t threads_per_core = 1;
    bool cpus_are_cores = false;
    std::int64_t memory_mib = 1;
    std::int64_t system_cores = 0;
    std::int64_t system_memory_mib = 0;
    std::int64_t tmp_disk_mib = 0;
    std::int64_t weight = 1;
    std::vector<std::string> features;
    std::vector<GresItem> gres;

    bool operator==(const NodeParts&) const = default;
};

/// Consecutive nodes that are alike.
struct AlikeNodes {
    NodeRange nodes;
    NodeParts parts;
    Origin origin;
};

/// Nodes that are out of service for one reason.
struct ClosedNodes {
    bool drain = false;
    std::string reason;
    NodeSet nodes;
};

/// A site's nodes in Slurm's order, which is that of their names.
class SiteNodes {
public:
    /// Takes the settings of the NodeName, NodeSet and DownNodes lines.
    explicit SiteNodes(SiteConfig& config);

    [[nodiscard]] const NodeNames& names() const { return names_; }
    [[nodiscard]] const std::vector<AlikeNodes>& runs() const { return runs_; }
    [[nodiscard]] const std::vector<ClosedNodes>& closed() const { return closed_; }

    /// The nodes of a host list, which can name node sets and `ALL`. Unknown names are an error, or else a note.
    [[nodiscard]] NodeSet select(const SiteSetting& list, bool must_exist) const;

private:
    void add_sets(SiteConfig& config);
    void close(const NodeSet& nodes, const std::optional<SiteSetting>& state, std::string reason);

    ImportNotes& notes_;
    NodeNames names_;
    std::vector<AlikeNodes> runs_;
    std::vector<ClosedNodes> closed_;
    std::set<std::string> future_;
    std::map<std::string, NodeSet> sets_;
};

/// Takes the settings that say what a node has. `gres_types` gives the order in which Slurm shows its gres.
[[nodiscard]] NodeParts take_node_parts(SiteRecord& node, const std::vector<std::string>& gres_types,
                                        ImportNotes& notes);

/// Notes what gres.conf says beyond the nodes' own Gres, by which Slurm schedules.
void check_gres_conf(SiteConfig& config, const SiteNodes& nodes);

}  // namespace gemello
