#pragma once

#include "machine/node_names.h"
#include "site/draft.h"
#include "site/site_config.h"

namespace gemello {

/// For a site of which only the subnet is known: gives it a node for each host, and a partition.
void add_subnet_hosts(SiteConfig& config);

/// Writes the subnet, if there is one, as a listed fabric. Hosts that are not among `nodes` are left out.
void write_fabric(SiteConfig& config, const NodeNames& nodes, Draft& draft);

}  // namespace gemello
