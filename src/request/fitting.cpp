#include "request/fitting.h"

#include <algorithm>
#include <utility>

#include "base/units.h"
#include "request/ranking.h"

namespace gemello {
namespace {

NodeCount nodes_taken(std::span<const Offer> offers) {
    NodeCount nodes = 0;
    for (const Offer& offer : offers) nodes += offer.taken;
    return nodes;
}

std::vector<Offer> offers_of(std::span<const Stretch> stretches) {
    std::vector<Offer> offers;
    offers.reserve(stretches.size());
    for (const Stretch& stretch : stretches)
        offers.push_back({.nodes = stretch.nodes.size(), .each = stretch.each, .required = stretch.required});
    return offers;
}

class Fitter {
public:
    Fitter(const Machine& machine, const Geometry& given, Shape& shape)
        : machine_(machine), given_(given), shape_(shape) {}

    /// Drops the nodes that are too small, and says why if none is left.
    std::optional<Refusal> filter_nodes() {
        std::string_view complaint;
        for (const NodeType& type : machine_.node_types) {
            if (NodeSet(type.nodes).intersection(shape_.eligible).empty()) continue;
            const auto found = complaint_about(type.slurm);
            if (!found) continue;
            complaint = *found;
            shape_.eligible.remove(type.nodes);
        }
        if (!shape_.eligible.empty()) return std::nullopt;
        return Refusal{Refusal::Code::node_configuration, std::string(complaint)};
    }

    bool fit(std::span<const Constraint::Count> counts) {
        if (given_.spread_evenly && shape_.min_nodes == shape_.max_nodes) {
            Shape even = shape_;
            even.min_tasks_per_node = even.tasks / even.min_nodes;
            even.max_tasks_per_node = divide_rounding_up(even.tasks, even.min_nodes);
            even.spread = false;
            if (Fitter(machine_, given_, even).fit_as_it_is(counts)) {
                shape_ = std::move(even);
                return true;
            }
        }
        return fit_as_it_is(counts);
    }

private:
    /// Slurm's words, which are empty for some faults.
    [[nodiscard]] std::optional<std::string_view> complaint_about(const Allocatable& node) const {
        const std::int64_t cpus_of_tasks =
            std::int64_t{capped_product(given_.tasks_per_core, shape_.asked.cpus_per_task)} * node.sockets *
            node.cores_per_socket;
        if (shape_.asked.min_cpus_per_node > std::max(node.tres[Tres::cpu], cpus_of_tasks))
            return "CPU count per node can not be satisfied";
        if (shape_.memory_per != MemoryPer::gpu && shape_.memory_mib > node.tres[Tres::memory])
            return "Memory specification can not be satisfied";
        if (given_.tmp_mib > node.tmp_disk_mib) return "Temporary disk specification can not be satisfied";
        if (given_.sockets_per_node > node.sockets || given_.cores_per_socket > node.cores_per_socket ||
            given_.threads_per_core > node.threads_per_core) {
            return "Socket, core and/or thread specification can not be satisfied";
        }
        return std::nullopt;
    }

    /// The GPUs of the node that the job could use.
    [[nodiscard]] std::int32_t usable_gpus(const Allocatable& node) const {
        const bool by_total = shape_.gpus > 0 || shape_.gpus_per_task > 0;
        if (!by_total || given_.gpus_per_node > 0) return shape_.gpus_per_node;
        return static_cast<std::int32_t>(std::min(node.tres[Tres::gpu], shape_.asked.tres[Tres::gpu]));
    }

    [[nodiscard]] bool has_gpu_type(const Allocatable& node) const {
        if (given_.gpu_type.empty()) return true;
        if (node.gpu_types.empty()) return given_.gpu_type == node.gpu_type;
        return std::ranges::any_of(node.gpu_types, [&](const auto& type) {
            return type.first == given_.gpu_type && type.second >= shape_.gpus_per_node;
        });
    }

    [[nodiscard]] Room idle_room(const Allocatable& node) const {
        const Room room = shape_.room(node, node.tres);
        const std::int64_t gpus = usable_gpus(node);
        const std::int64_t tasks_for_gpus = gpus * given_.tasks_per_gpu;
        // The node must hold its full count of tasks, even if the job has fewer.
        const bool holds_socket = given_.tasks_per_node > 0 || given_.tasks_per_socket == 0 ||
                                  shape_.fits(node, given_.tasks_per_socket, node.tres);
        const bool uses_its_gpus = given_.gpus_per_task == 0 || shape_.exclusive ||
                                   given_.gpus_per_node <= capped_product(shape_.asked.tasks, given_.gpus_per_task);
        const bool suits =
            has_gpu_type(node) && given_.tasks_per_socket <= node.cores_per_socket * node.threads_per_core &&
            holds_socket && capped_product(given_.tasks_per_node, shape_.asked.cpus_per_task) <= node.tres[Tres::cpu] &&
            std::int64_t{given_.tasks_per_node} * given_.gpus_per_task <= gpus && room.tasks >= tasks_for_gpus &&
            uses_its_gpus && (given_.cpus_per_gpu == 0 || given_.cpus_per_gpu >= given_.tasks_per_gpu);
        return suits ? room : Room();
    }

    bool fit_as_it_is(std::span<const Constraint::Count> counts) {
        const Resources smallest_share = measure_nodes();
        if (!meet(counts) || shape_.max_nodes < shape_.min_nodes) return false;
        if (given_.contiguous) keep_one_run();
        const std::vector<Stretch> stretches = ranked_stretches();
        std::vector<Offer> offers = offers_of(stretches);
        if (!choose(shape_, offers)) return false;
        shape_.nodes_when_idle = nodes_taken(offers);
        record_least(fewest_nodes(offers), smallest_share);
        if (!std::ranges::is_sorted(stretches, {}, [](const Stretch& stretch) { return stretch.nodes.first; })) {
            for (const Stretch& stretch : stretches) shape_.order.push_back(stretch.nodes);
        }
        return true;
    }

    /// Returns the least that the job takes of any node.
    Resources measure_nodes() {
        shape_.room_on_idle_node.assign(machine_.node_types.size(), {});
        Resources smallest = Resources::all(unlimited);
        for (const NodeType& type : machine_.node_types) {
            if (NodeSet(type.nodes).intersection(shape_.eligible).empty()) continue;
            const Room room = idle_room(type.slurm);
            if (room.tasks == 0) {
                shape_.eligible.remove(type.nodes);
                continue;
            }
            shape_.room_on_idle_node[machine_.node_types.id_of(type)] = room;
            const Resources demand = shape_.demand(type.slurm, shape_.min_tasks_per_node);
            shape_.fits_beside_others |= demand[Tres::cpu] < type.slurm.tres[Tres::cpu];
            std::ranges::transform(smallest, demand, smallest.begin(), std::ranges::min);
        }
        return smallest;
    }

    /// Where not every node has a counted feature, the first nodes that have it become required.
    bool meet(std::span<const Constraint::Count> counts) {
        std::int64_t nodes = shape_.required.size();
        for (const Constraint::Count& count : counts) {
            nodes += count.nodes;
            NodeSet featured = count.among.intersection(shape_.eligible);
            if (featured == shape_.eligible) continue;
            featured.remove_all(shape_.required);
            if (featured.size() < count.nodes) return false;
            shape_.required.add_all(featured.lowest(count.nodes));
        }
        if (!counts.empty())
            shape_.wanted_nodes = shape_.min_nodes = std::max(shape_.min_nodes, capped_product(nodes, 1));
        return true;
    }

    /// Leaves as eligible the best run of consecutive nodes that holds the job, if there is one.
    void keep_one_run() {
        const std::vector<Stretch> ranked = ranked_stretches();
        NodeSet untried = std::exchange(shape_.eligible, {});
        for (const Stretch& stretch : ranked) {
            const auto runs = untried.ranges();
            const auto run =
                std::ranges::find_if(runs, [&](NodeRange one) { return one.contains(stretch.nodes.first); });
            if (run == runs.end()) continue;
            shape_.eligible = NodeSet(*run);
            untried.remove(*run);
            if (std::vector<Offer> offers = offers_of(ranked_stretches()); choose(shape_, offers)) return;
        }
    }

    [[nodiscard]] std::vector<Stretch> ranked_stretches() const {
        std::vector<Stretch> stretches;
        for (const NodeType& type : machine_.node_types) {
            const Room room = shape_.room_on_idle_node[machine_.node_types.id_of(type)];
            if (room.tasks == 0) continue;
            // Slurm bounds a node's CPUs by its tasks only while it matches them with GPUs.
            const bool bounded =
                shape_.asked.tres[Tres::gpu] > 0 &&
                std::max({shape_.asked.tasks_per_node, given_.gpus_per_task, given_.tasks_per_gpu}) > 0;
            const std::int64_t cpus = bounded ? room.tasks : type.slurm.tres[Tres::cpu];
            const auto gpus =
                static_cast<std::int32_t>(shape_.gpus_per_node + shape_.gpus_per_task == 0
                                              ? 0
                                              : shape_.demand(type.slurm, room.tasks, room.gpus)[Tres::gpu]);
            NodeSet optional = NodeSet(type.nodes).intersection(shape_.eligible);
            const NodeSet required = optional.intersection(shape_.required);
            for (const NodeRange range : required.ranges()) {
                optional.remove(range);
                stretches.push_back({range, room, cpus, gpus, true});
            }
            for (const NodeRange range : optional.ranges()) stretches.push_back({range, room, cpus, gpus, false});
        }
        std::ranges::sort(stretches, {}, [](const Stretch& stretch) { return stretch.nodes.first; });
        rank_stretches(shape_, stretches);
        return stretches;
    }

    NodeCount fewest_nodes(std::vector<Offer>& offers) {
        NodeCount fewest = shape_.nodes_when_idle;
        if (fewest == shape_.min_nodes) return fewest;
        const NodeCount wanted = std::exchange(shape_.wanted_nodes, shape_.min_nodes);
        for (const auto measure : {&Room::tasks, &Room::gpus}) {
            std::ranges::stable_sort(offers, std::greater(), [&](const Offer& offer) { return offer.each.*measure; });
            if (choose(shape_, offers)) fewest = std::min(fewest, nodes_taken(offers));
        }
        shape_.wanted_nodes = wanted;
        return fewest;
    }

    void record_least(NodeCount nodes, const Resources& smallest_share) {
        Resources& least = shape_.least;
        for (std::size_t tres = 0; tres < Tres::count; ++tres) least[tres] = nodes * smallest_share[tres];
        least[Tres::cpu] = std::max(least[Tres::cpu], std::int64_t{shape_.tasks} * shape_.cpus_per_task);
        least[Tres::gpu] =
            std::max({least[Tres::gpu], std::int64_t{shape_.gpus}, std::int64_t{shape_.tasks} * shape_.gpus_per_task});
    }

    const Machine& machine_;
    const Geometry& given_;
    Shape& shape_;
};

}  // namespace

std::optional<Refusal> fit_to_idle_nodes(const Machine& machine, const Geometry& given,
                                         std::span<const Constraint::Count> counts, Shape& shape) {
    Fitter fitter(machine, given, shape);
    if (auto refusal = fitter.filter_nodes()) return refusal;
    if (!fitter.fit(counts)) return Refusal{Refusal::Code::node_configuration};
    return std::nullopt;
}

}  // namespace gemello
