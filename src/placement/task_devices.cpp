#include "placement/task_devices.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "placement/cpu_list.h"

namespace gemello {
namespace {

using Kind = GpuBinding::Kind;
using Numbers = std::vector<std::int32_t>;

enum class Reach : std::uint8_t { same_domain, same_socket, other_socket };

Reach reach(const NodeTopology& node, const Numbers& from_domains, std::int32_t domain) {
    if (std::ranges::binary_search(from_domains, domain)) return Reach::same_domain;
    const auto beside = [&](std::int32_t own) { return node.socket_of_domain(own) == node.socket_of_domain(domain); };
    return std::ranges::any_of(from_domains, beside) ? Reach::same_socket : Reach::other_socket;
}

/// Those of the `devices` whose distance is least.
template <class Distance>
Numbers nearest_devices(Numbers devices, Distance distance) {
    const auto least = distance(std::ranges::min(devices, {}, distance));
    std::erase_if(devices, [&](std::int32_t device) { return distance(device) != least; });
    return devices;
}

std::uint64_t device_set(std::span<const std::int32_t> numbers) {
    std::uint64_t set = 0;
    for (const std::int32_t number : numbers) set |= std::uint64_t{1} << number;
    return set;
}

class GpuBinder {
public:
    GpuBinder(const NodeTopology& node, std::uint64_t devices, const GpuBinding& binding, bool confines)
        : node_(node), binding_(binding), confines_(confines), gpus_(device_numbers_of(devices)) {}

    TaskGpus bind(const CpuList& cpus, std::size_t local) {
        domains_ = places_of(node_, cpus, &NodeTopology::domain_of);
        TaskGpus task;
        switch (binding_.kind) {
            case Kind::unset:
            case Kind::none: return {device_set(gpus_)};
            case Kind::closest: return {device_set(nearest_devices(gpus_, [&](auto gpu) { return reach_of(gpu); }))};
            case Kind::single: return {single()};
            case Kind::per_task: task = next_few(local); break;
            case Kind::map_gpu:
            case Kind::mask_gpu: task = listed(binding_.numbers[local % binding_.numbers.size()]); break;
        }
        if (task.devices != 0) return task;
        task.devices = std::uint64_t{1} << gpus_.front();
        task.complaints.push_back(
            fmt::format("Bind request {} does not specify any devices within the allocation for task {}. Binding to "
                        "the first device in the allocation instead.",
                        binding_.name, local));
        return task;
    }

private:
    [[nodiscard]] Reach reach_of(std::int32_t gpu) const {
        if (!confines_ || gpu >= std::ssize(node_.gpu_domains)) return Reach::same_domain;
        return reach(node_, domains_, node_.gpu_domains[gpu]);
    }

    /// The first GPU that still has room, on the task's socket if one there has.
    std::uint64_t single() {
        const std::uint64_t each = std::max<std::uint64_t>(binding_.numbers.front(), 1);
        const std::int32_t chosen = std::ranges::min(gpus_, {}, [&](std::int32_t gpu) {
            return std::pair(tasks_on_[gpu] / each, reach_of(gpu) == Reach::other_socket);
        });
        ++tasks_on_[chosen];
        return std::uint64_t{1} << chosen;
    }

    [[nodiscard]] TaskGpus next_few(std::size_t local) const {
        const std::size_t each = std::min<std::size_t>(binding_.numbers.front(), gpus_.size() + 1);
        const std::size_t first = std::min(local * each, gpus_.size());
        const std::size_t count = std::min(each, gpus_.size() - first);
        TaskGpus task{device_set(std::span(gpus_).subspan(first, count))};
        if (count < each) task.complaints.emplace_back("Not enough gpus to bind for gpus per task");
        return task;
    }

    [[nodiscard]] TaskGpus listed(std::uint64_t item) const {
        const std::size_t known = confines_ ? gpus_.size() : node_.gpu_domains.size();
        const bool is_map = binding_.kind == Kind::map_gpu;
        if (is_map ? item >= std::min<std::size_t>(known, 64) : item == 0 || std::bit_width(item) > known)
            return {0, {"Invalid --gpu-bind= value specified."}};
        Numbers named = device_numbers_of(is_map ? std::uint64_t{1} << item : item);
        if (confines_) std::ranges::transform(named, named.begin(), [&](auto position) { return gpus_[position]; });
        return {device_set(named) & device_set(gpus_)};
    }

    const NodeTopology& node_;
    const GpuBinding& binding_;
    bool confines_;
    Numbers gpus_;
    Numbers domains_;  ///< Of the task in hand.
    std::vector<std::uint64_t> tasks_on_ = std::vector<std::uint64_t>(64);
};

}  // namespace

std::vector<TaskGpus> bind_gpus(const NodeTopology& node, std::uint64_t devices, std::span<const CpuList> tasks,
                                const GpuBinding& binding, bool confines) {
    std::vector<TaskGpus> bound(tasks.size());
    if (devices == 0) return bound;
    GpuBinder binder(node, devices, binding, confines);
    for (std::size_t local = 0; local < tasks.size(); ++local) bound[local] = binder.bind(tasks[local], local);
    return bound;
}

std::optional<std::int32_t> closest_nic(const NodeTopology& node, const CpuList& cpus, std::uint64_t gpus,
                                        std::int32_t local) {
    if (node.nic_domains.empty()) return std::nullopt;
    const auto gpu = static_cast<std::size_t>(std::countr_zero(gpus));
    const bool by_gpu = std::has_single_bit(gpus) && gpu < node.gpu_domains.size();
    const Numbers domains = by_gpu ? Numbers{node.gpu_domains[gpu]} : places_of(node, cpus, &NodeTopology::domain_of);
    Numbers nics(node.nic_domains.size());
    std::iota(nics.begin(), nics.end(), 0);
    nics = nearest_devices(nics, [&](std::int32_t nic) { return reach(node, domains, node.nic_domains[nic]); });
    return nics[by_gpu ? gpu * nics.size() / node.gpu_domains.size() : local % nics.size()];
}

}  // namespace gemello
