#include "storage/interference.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fabric/latency.h"
#include "fabric/patterns.h"
#include "fabric/traffic.h"
#include "storage/pools.h"

namespace gemello {
namespace {

/// Without a figure, a tenth of the machine's nodes can keep the pool busy.
constexpr double usual_pools_per_machine = 10;
/// All jobs share the pool, so they learn of its load only when that has moved by so much of its capacity, or of
/// itself.
constexpr double storage_step = 0.01;

double node_share_of_pool(const Machine& machine) {
    const Contention& contention = machine.contention;
    const auto pool = contention.area.empty() ? fastest_pool(machine) : pool_named(machine, contention.area);
    if (!pool || !std::isfinite(pool->rate(false))) return 0;
    if (contention.io_gb_s > 0) return bytes_per_second(contention.io_gb_s) / pool->rate(false);
    const double usual = usual_pools_per_machine * fastest_pool(machine)->rate(false) /
                         static_cast<double>(std::max<std::int64_t>(1, totals(machine).nodes));
    return std::min(usual, bytes_per_second(pool->file_system->client_gb_s)) / pool->rate(false);
}

}  // namespace

double share_of_nodes(const Machine& machine, const Resources& held, const NodeSet& nodes) {
    const Resources all = capacity(machine, nodes);
    double share = 0;
    for (const std::size_t tres : {Tres::cpu, Tres::gpu}) {
        if (all[tres] > 0) share = std::max(share, static_cast<double>(held[tres]) / static_cast<double>(all[tres]));
    }
    return std::min(share, 1.0);
}

Interference::Interference(const Machine& machine)
    : settings_(machine.contention),
      network_(machine),
      router_(network_, devices_of(network_, scheduled_nodes(machine)), false),
      loads_(network_.links()),
      node_storage_(node_share_of_pool(machine)),
      links_(network_.links()) {}

void Interference::measure_traffic(Tenant& tenant, std::span<const Device> hosts, double share) {
    const auto ranks = static_cast<std::int32_t>(hosts.size());
    std::int64_t pairs = 0;
    double hosts_rate = 0;
    const auto time_pair = [&](std::int32_t from, std::int32_t to) {
        const std::vector<LinkId> path = router_.path({hosts[from]}, {hosts[to]});
        const PathLatency latency = latency_of(network_, path);
        const PathLatency::Hop& first = latency.hops.front();
        tenant.latency_s += latency.seconds();
        tenant.least_latency_s +=
            (latency.adapters_ns() + first.cable_ns + first.head_ns / first.chips + latency.hops.back().cable_ns) / 1e9;
        for (const LinkId link : network_.links_from(hosts[from])) hosts_rate += network_.rate(link);
        ++pairs;
    };
    if (settings_.pattern == Pattern::all_to_all) {
        router_.send_all_to_all(hosts, loads_);
        for_each_exchange(Pattern::permutation, ranks, 1,
                          [&](std::int32_t from, std::int32_t to, double) { time_pair(from, to); });
    } else {
        for_each_exchange(settings_.pattern, ranks, 1, [&](std::int32_t from, std::int32_t to, double amount) {
            router_.send(std::array{Router::Sender{{hosts[from]}, amount}}, {hosts[to]}, loads_);
            time_pair(from, to);
        });
    }
    tenant.latency_s /= static_cast<double>(pairs);
    tenant.least_latency_s /= static_cast<double>(pairs);
    tenant.sending_s = static_cast<double>(settings_.message_bytes * pairs) / hosts_rate;
    double least_s = 0;
    for (const Demand& load : loads_.take()) {
        const double busy_s = load.weight / network_.rate(load.resource);
        network_.joins_switches(load.resource) ? tenant.links.push_back({load.resource, busy_s})
                                               : void(least_s = std::max(least_s, busy_s));
    }
    for (Demand& link : tenant.links) link.weight *= share / least_s;
}

void Interference::enter(Job job, const NodeSet& nodes, double share) {
    if (job >= tenants_.size()) tenants_.resize(job + 1);
    Tenant& tenant = tenants_[job];
    tenant = {.present = true, .stale = tenant.stale, .storage = node_storage_ * share * nodes.size()};
    storage_ += tenant.storage;
    mark_stale(job);
    if (nodes.size() < 2 || settings_.communication == 0) return;
    std::vector<Device> hosts = devices_of(network_, nodes);
    std::erase_if(hosts, [this](Device host) { return network_.links_from(host).empty(); });
    if (hosts.size() > 1) measure_traffic(tenant, hosts, share);
    for (const Demand& use : tenant.links) {
        Shared& link = links_[use.resource];
        link.load += use.weight;
        link.users.push_back(job);
        if (link.load > 1) std::ranges::for_each(link.users, [this](Job user) { mark_stale(user); });
    }
}

void Interference::leave(Job job) {
    if (job >= tenants_.size() || !std::exchange(tenants_[job].present, false)) return;
    storage_ -= tenants_[job].storage;
    for (const Demand& use : tenants_[job].links) {
        Shared& link = links_[use.resource];
        std::erase(link.users, job);
        if (link.load > 1) std::ranges::for_each(link.users, [this](Job user) { mark_stale(user); });
        link.load = link.users.empty() ? 0 : link.load - use.weight;
    }
}

std::vector<double> Interference::link_loads(std::optional<Job> job) const {
    std::vector<double> loads(links_.size());
    for (const Tenant& tenant : job ? std::span(tenants_).subspan(*job, 1) : std::span(tenants_)) {
        if (!tenant.present) continue;
        for (const Demand& use : tenant.links) loads[use.resource] += use.weight;
    }
    return router_.on_every_link(loads);
}

void Interference::mark_stale(Job job) {
    if (!std::exchange(tenants_[job].stale, true)) stale_.push_back(job);
}

double Interference::stretch_of(const Tenant& tenant) const {
    const double c = settings_.communication;
    const double i = settings_.io;
    double crowding = 1;
    double floor = tenant.storage > 0 ? i * known_storage_ : 0;
    for (const Demand& use : tenant.links) {
        const double all = links_[use.resource].load;
        crowding = std::max(crowding, use.weight + c * (all - use.weight));
        floor = std::max(floor, c * all);
    }
    const double least_s = tenant.least_latency_s + tenant.sending_s;
    const double network = least_s > 0 ? (tenant.latency_s + tenant.sending_s * crowding) / least_s : 1;
    const double disks = std::max(1.0, tenant.storage + i * std::max(0.0, known_storage_ - tenant.storage));
    return std::max(floor, 1 + c * (network - 1) + i * (disks - 1));
}

std::span<const Interference::Job> Interference::settle() {
    if (settings_.io * std::abs(storage_ - known_storage_) >
        storage_step * std::max(1.0, settings_.io * known_storage_)) {
        const double most = settings_.io * std::max(storage_, known_storage_);
        known_storage_ = storage_;
        for (Job job = 0; job < tenants_.size(); ++job) {
            if (tenants_[job].present && tenants_[job].storage + most > 1) mark_stale(job);
        }
    }
    changed_.clear();
    for (const Job job : stale_) {
        Tenant& tenant = tenants_[job];
        tenant.stale = false;
        if (!tenant.present) continue;
        const double stretch = stretch_of(tenant);
        if (std::exchange(tenant.stretch, stretch) != stretch) changed_.push_back(job);
    }
    stale_.clear();
    return changed_;
}

}  // namespace gemello
