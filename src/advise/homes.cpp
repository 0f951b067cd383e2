#include "advise/homes.h"

#include <algorithm>
#include <tuple>

namespace gemello {

bool has_only_gpu_nodes(const Machine& machine, const Partition& partition) {
    return std::ranges::all_of(node_types_in(machine, partition.nodes),
                               [](const NodeType* type) { return type->slurm.tres[Tres::gpu] > 0; });
}

bool is_on_login_nodes(const Machine& machine, const Partition& partition) {
    return std::ranges::none_of(node_types_in(machine, partition.nodes),
                                [](const NodeType* type) { return type->role == NodeRole::compute; });
}

bool is_kept_for_gpus(const Machine& machine, const Partition& partition) {
    const auto is_for_cpus = [&](const Partition& other) {
        return !has_only_gpu_nodes(machine, other) && !is_on_login_nodes(machine, other);
    };
    return has_only_gpu_nodes(machine, partition) && std::ranges::any_of(machine.partitions, is_for_cpus);
}

std::vector<Home> homes_for(Examiner& examiner, const Trial& trial) {
    const Machine& machine = examiner.machine();
    const std::string& own = trial.options.request.qos;
    std::vector<Home> homes;
    for (const Partition& partition : machine.partitions) {
        if (!trial.wants_gpus() && partition.name != trial.options.request.partition &&
            is_kept_for_gpus(machine, partition))
            continue;
        std::vector<std::string> choices{own};
        if (!own.empty()) choices.emplace_back();
        for (const Qos& qos : machine.qos) {
            const QosId id = machine.qos.id_of(qos);
            if (id != machine.accounting.default_qos && allows(partition.allow_qos, id)) choices.push_back(qos.name);
        }
        for (const std::string& qos : choices) {
            Trial tried = examiner.examine_in(trial, partition.name, qos);
            // No QOS mends these.
            if (tried.refusal && tried.refusal->code == Refusal::Code::invalid_account) break;
            if (!tried.starts()) continue;
            homes.push_back({machine.partitions.id_of(partition), qos, std::move(tried)});
            break;
        }
    }
    std::ranges::stable_sort(homes, {}, [&](const Home& home) {
        const Partition& partition = machine.partitions[home.partition];
        return std::tuple(!home.qos.empty() && home.qos != own, -partition.nodes.size());
    });
    return homes;
}

}  // namespace gemello
