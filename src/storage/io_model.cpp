#include "storage/io_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "fabric/traffic.h"

namespace gemello {
namespace {

/// The most that Lustre's clients put in one request.
constexpr double max_request_bytes = 16 << 20;
/// An open and a close.
constexpr double operations_per_file = 2;

enum class Part : std::uint8_t { task, client, client_link, fabric, server_link, server, target, metadata };
constexpr std::array<std::string_view, 8> part_names{"tasks",        "clients", "client links", "fabric",
                                                     "server links", "servers", "targets",      "metadata"};

/// How many of the numbers below `end` leave `rest` when divided by `divisor`.
std::int64_t count_with_rest(std::int64_t end, std::int64_t divisor, std::int64_t rest) {
    return (end + divisor - 1 - rest) / divisor;
}

/// The resources that a pool's users share. A job is one flow, whose rate is that of each of its tasks.
class PoolModel {
public:
    PoolModel(const Network& network, const StoragePool& pool, std::span<const Device> hosts)
        : network_(network),
          pool_(pool),
          router_(network, hosts, false),
          loads_(network.links()),
          capacities_(network.rates()) {
        for (LinkId link = 0; link < network.links(); ++link) {
            const bool of_server = network.kind(network.tail(link & ~1)) == Cable::Source::server;
            parts_.push_back(network.joins_switches(link) ? Part::fabric
                             : of_server                  ? Part::server_link
                                                          : Part::client_link);
        }
        // All but links are measured in their own time: a second has room for a second of work.
        first_server_ = add_resources(Part::server, pool.servers->count);
        first_target_ = add_resources(Part::target, pool.targets());
        metadata_ = add_resources(Part::metadata, 1);
    }

    /// Its files' stripes go round the targets, on from where the job before it left off.
    std::vector<Demand> demands_of(const IoJob& job) {
        const FileSystem& file_system = *pool_.file_system;
        const bool shared = job.files_per_task == 0;
        const double files = shared ? 1 : static_cast<double>(job.files_per_task);
        const double file_bytes = shared ? job.bytes_per_task * job.tasks() : job.bytes_per_task / files;
        const auto stripe_bytes = static_cast<double>(job.stripe_bytes);
        const auto stripes = static_cast<std::int64_t>(
            std::min<double>(pool_.stripes(job.stripe_count), std::ceil(file_bytes / stripe_bytes)));
        const std::int64_t per_node = shared ? stripes : stripes * job.files_per_task * job.tasks_per_node;
        const std::int64_t first = next_stripe_;
        const std::int64_t end = first + (shared ? stripes : per_node * job.nodes.size());
        next_stripe_ = end % pool_.targets();
        const auto tasks_on = [&](std::int64_t count, std::int64_t one) {
            return job.tasks() *
                   static_cast<double>(count_with_rest(end, count, one) - count_with_rest(first, count, one)) /
                   static_cast<double>(end - first);
        };

        std::vector<Demand> demands = route(job, first, per_node, shared ? 0 : per_node);
        const auto add = [&demands](std::int32_t resource, double weight) {
            if (weight > 0) demands.push_back({resource, weight});
        };
        for (std::int32_t server = 0; server < pool_.servers->count; ++server)
            add(first_server_ + server, tasks_on(pool_.servers->count, server) / pool_.server_rate(job.read));
        const double request_bytes = std::min({stripe_bytes, job.bytes_per_task / files, max_request_bytes});
        const double seconds_per_byte = 1 / pool_.target_rate() + pool_.servers->request_us / 1e6 / request_bytes;
        for (std::int32_t target = 0; target < pool_.targets(); ++target)
            add(first_target_ + target, tasks_on(pool_.targets(), target) * seconds_per_byte);
        if (file_system.metadata_ops_s > 0)
            add(metadata_, job.tasks() * files * operations_per_file / job.bytes_per_task / file_system.metadata_ops_s);
        add(add_resources(Part::task, 1), 1 / bytes_per_second(file_system.task_gb_s));
        add(add_resources(Part::client, 1),
            static_cast<double>(job.tasks_per_node) / bytes_per_second(file_system.client_gb_s));
        return demands;
    }

    [[nodiscard]] const std::vector<double>& capacities() const { return capacities_; }

    [[nodiscard]] std::vector<IoResult::Ceiling> ceilings(const IoJob& job, std::span<const Demand> demands) const {
        std::vector<IoResult::Ceiling> all;
        all.reserve(part_names.size());
        for (const std::string_view name : part_names) all.push_back({name, FlowSolver::endless});
        for (const Demand& demand : demands) {
            double& rate = all[index(parts_[demand.resource])].rate;
            rate = std::min(rate, job.tasks() * capacities_[demand.resource] / demand.weight);
        }
        std::erase_if(all, [](const IoResult::Ceiling& ceiling) { return ceiling.rate == FlowSolver::endless; });
        return all;
    }

private:
    std::int32_t add_resources(Part part, std::int32_t count) {
        parts_.insert(parts_.end(), count, part);
        capacities_.insert(capacities_.end(), count, 1);
        return static_cast<std::int32_t>(capacities_.size()) - count;
    }

    /// Each node has `per_node` stripes, the first of them `step` after that of the node before. A read takes the links
    /// of a write the other way.
    std::vector<Demand> route(const IoJob& job, std::int64_t first, std::int64_t per_node, std::int64_t step) {
        const std::vector<Device> nodes = devices_of(network_, job.nodes);
        const std::int32_t servers = pool_.servers->count;
        std::vector<Router::Sender> senders;
        for (std::int32_t server = 0; server < servers; ++server) {
            senders.clear();
            for (std::int64_t at = 0; at < std::ssize(nodes); ++at) {
                const std::int64_t own = first + at * step;
                const std::int64_t stripes =
                    count_with_rest(own + per_node, servers, server) - count_with_rest(own, servers, server);
                if (stripes > 0)
                    senders.push_back({{nodes[at]},
                                       static_cast<double>(job.tasks_per_node) * static_cast<double>(stripes) /
                                           static_cast<double>(per_node)});
            }
            router_.send(senders, {network_.server(pool_.first_server + server)}, loads_);
        }
        std::vector<Demand> demands = loads_.take();
        for (Demand& demand : demands) demand.resource ^= job.read ? 1 : 0;
        return demands;
    }

    const Network& network_;
    const StoragePool& pool_;
    Router router_;
    LinkLoads loads_;
    std::vector<double> capacities_;
    std::vector<Part> parts_;
    std::int32_t first_server_ = 0;
    std::int32_t first_target_ = 0;
    std::int32_t metadata_ = 0;
    std::int64_t next_stripe_ = 0;
};

}  // namespace

IoResult simulate_io(const Network& network, const StoragePool& pool, const IoJob& job, std::span<const IoJob> others) {
    const Fabric& fabric = network.machine().fabric;
    if (std::ranges::none_of(fabric.leaves, &Switch::takes_servers) &&
        std::ranges::none_of(fabric.spines, &Switch::takes_servers))
        throw Error(
            fmt::format("the servers of {} hang on no switch: give a rack of the fabric servers = true", pool.name()));
    NodeSet nodes = job.nodes;
    for (const IoJob& other : others) nodes.add_all(other.nodes);
    std::vector<Device> hosts = devices_of(network, nodes);
    for (std::int32_t server = 0; server < pool.servers->count; ++server)
        hosts.push_back(network.server(pool.first_server + server));

    PoolModel model(network, pool, hosts);
    std::vector<std::vector<Demand>> demands{model.demands_of(job)};
    for (const IoJob& other : others) demands.push_back(model.demands_of(other));
    FlowSolver solver(model.capacities());
    solver.add_flow(solver.add_lane(demands.front()), job.bytes_per_task);
    for (const std::vector<Demand>& other : std::span(demands).subspan(1))
        solver.add_flow(solver.add_lane(other), FlowSolver::endless);
    return {solver.solve().front(), model.ceilings(job, demands.front())};
}

}  // namespace gemello
