#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "sched/cluster.h"

namespace gemello {

/// Consecutive nodes of one pool that offer a job the same.
struct Vacancy {
    NodeRange nodes;
    std::uint32_t pool = 0;
    Room each;
    std::int32_t cpus = 0;    ///< Those of a node that the job could use.
    std::int64_t weight = 0;  ///< The node's, and then the fewer the more GPUs the job could use.
    bool required = false;
    const SharedNode* shared = nullptr;  ///< If jobs hold parts of it now.
};

/// Of a node with so much `free`, but for its place.
[[nodiscard]] Vacancy vacancy_of(const Shape& shape, const Allocatable& node, const Resources& free, Room room);

/// The cluster node by node, as it is or as it would be without some of its jobs.
class Outlook {
public:
    explicit Outlook(const Cluster& cluster) : cluster_(cluster) {}

    void reset();
    /// A job that is only suspended keeps all but its CPUs.
    void release(const Shape& shape, const Allocation& allocation, bool only_cpus = false);

    /// Those of `among`, which the shape must be eligible for, that can take a part of it. Ascending.
    void survey(const Shape& shape, const NodeSet& among, std::vector<Vacancy>& found) const;

private:
    void survey_pool(const Shape& shape, std::uint32_t index, NodeRange within, std::vector<Vacancy>& found) const;

    const Cluster& cluster_;
    NodeSet emptied_;
    absl::flat_hash_map<NodeIndex, Resources> free_;  ///< Of nodes on which a part was released.
};

}  // namespace gemello
