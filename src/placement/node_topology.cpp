#include "placement/node_topology.h"

#include "base/units.h"
#include "machine/machine.h"

namespace gemello {
namespace {

/// `position` of `from` as one of `to`.
std::int32_t rescaled(std::int64_t position, std::int64_t from, std::int64_t to) {
    return static_cast<std::int32_t>(position * to / from);
}

}  // namespace

std::int32_t NodeTopology::domain_of(std::int32_t cpu) const {
    return domain_of_built_core(built_core_of(cpu));
}

std::int32_t NodeTopology::built_core_of(std::int32_t cpu) const {
    return rescaled(core_of(cpu), cores(), built_cores);
}

std::int32_t NodeTopology::domain_of_built_core(std::int32_t core) const {
    return rescaled(core, built_cores, domains);
}

std::int32_t NodeTopology::socket_of_domain(std::int32_t domain) const {
    return rescaled(divide_rounding_up<std::int64_t>(std::int64_t{domain} * built_cores, domains), built_cores,
                    sockets);
}

NodeTopology topology_of(const NodeType& type) {
    const Hardware& built = type.hardware;
    NodeTopology node{type.slurm.sockets,
                      type.slurm.cores_per_socket,
                      type.slurm.threads_per_core,
                      built.cores,
                      built.domains(),
                      built.gpu_domains,
                      built.nic_domains};
    // Each has an equal run of domains. A GPU is in the middle of its run, and an adapter at the start.
    for (auto gpu = std::ssize(node.gpu_domains); gpu < built.gpus; ++gpu)
        node.gpu_domains.push_back(rescaled(2 * gpu + 1, 2 * built.gpus, node.domains));
    for (auto nic = std::ssize(node.nic_domains); nic < built.nic.count; ++nic)
        node.nic_domains.push_back(rescaled(nic, built.nic.count, node.domains));
    return node;
}

}  // namespace gemello
