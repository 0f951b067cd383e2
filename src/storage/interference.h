#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "fabric/router.h"

namespace gemello {

/// How much longer running jobs take for sharing links and storage, by the machine's `Contention`.
///
/// A job communicates for a share c of its time, and does I/O for a share i. Its stretch is 1 - c - i + c N + i D,
/// where N and D say how much slower each goes than on one idle switch. On a link or a pool, a job meets its own full
/// load, and of each other job the mean. No stretch is so small that the mean load would pass a capacity.
class Interference {
public:
    using Job = std::uint32_t;

    /// Throws `Error` if the machine has no fabric.
    explicit Interference(const Machine& machine);

    /// `share` is how much of each of its nodes the job has.
    void enter(Job job, const NodeSet& nodes, double share);
    void leave(Job job);
    /// The jobs that have entered, or whose stretch has changed, since the last call.
    std::span<const Job> settle();
    [[nodiscard]] double stretch(Job job) const { return tenants_[job].stretch; }

    [[nodiscard]] const Network& network() const { return network_; }
    /// For each link between switches, the share of its rate that all jobs ask for while they send, or that one does.
    [[nodiscard]] std::vector<double> link_loads(std::optional<Job> job = {}) const;

private:
    struct Tenant {
        bool present = false;
        bool stale = false;
        double stretch = 0;
        /// Its load on each link between switches, as a share of the capacity, while its nodes send as fast as they
        /// can.
        std::vector<Demand> links;
        double latency_s = 0;  ///< These three are of one message: on its nodes, on one switch, and to send it.
        double least_latency_s = 0;
        double sending_s = 0;
        double storage = 0;  ///< Its load on the pool, likewise.
    };

    struct Shared {
        double load = 0;
        std::vector<Job> users;
    };

    void measure_traffic(Tenant& tenant, std::span<const Device> hosts, double share);
    void mark_stale(Job job);
    [[nodiscard]] double stretch_of(const Tenant& tenant) const;

    Contention settings_;
    Network network_;
    Router router_;
    LinkLoads loads_;
    double node_storage_ = 0;  ///< The share of the pool that a whole node takes.
    std::vector<Tenant> tenants_;
    std::vector<Shared> links_;
    double storage_ = 0;
    double known_storage_ = 0;  ///< As the stretches have it.
    std::vector<Job> stale_;
    std::vector<Job> changed_;
};

/// What a job holds of its nodes' CPUs or GPUs, whichever is more. It is taken to use as much of their adapters.
[[nodiscard]] double share_of_nodes(const Machine& machine, const Resources& held, const NodeSet& nodes);

}  // namespace gemello
