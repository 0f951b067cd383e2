#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "slurm/cluster.h"
#include "slurm/query_options.h"

namespace gemello {

/// What `sinfo`'s `--nodes`, `--states`, `--dead` and `--list-reasons` leave.
class NodeFilter {
public:
    using Test = bool (*)(NodeState);

    /// Throws `SlurmError` for an unknown state.
    explicit NodeFilter(const QueryOptions& options);

    [[nodiscard]] bool admits(const std::string& name, NodeState state) const;

private:
    std::optional<std::set<std::string>> names_;
    std::vector<Test> tests_;
    bool needs_all_ = true;
};

}  // namespace gemello
