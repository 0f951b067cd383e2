#pragma once

#include <map>
#include <string>

#include "live/records.h"
#include "placement/node_topology.h"

namespace gemello {

struct Machine;
struct NodeType;

/// Which cores each job has of the nodes that it does not fill. The controller only counts them.
class CoreBook {
public:
    /// Picks the cores of a job that starts, and notes them in its holdings.
    void assign(const Machine& machine, const Submission& submission, JobRecord& job);
    /// For a job from before a restart.
    void restore(const Machine& machine, const JobRecord& job);
    void release(const JobRecord& job);

private:
    std::map<std::string, std::map<JobId, CpuList>> by_node_;
};

[[nodiscard]] const NodeType& node_type_of(const Machine& machine, const Holding& holding);

/// One for each of the job's holdings.
[[nodiscard]] std::vector<NodeTopology> topologies_of(const Machine& machine, const JobRecord& job);

}  // namespace gemello
