#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "live/client.h"
#include "machine/machine.h"

namespace gemello {

/// A node's state as Slurm has it: a base, and flags.
struct NodeState {
    /// In the order in which `sinfo` sorts them.
    enum class Base : std::uint8_t { down, idle, allocated, mixed };

    Base base = Base::idle;
    bool reserved = false;
    bool drain = false;
    bool completing = false;
    bool maintenance = false;
    bool powered_down = false;

    [[nodiscard]] bool has_jobs() const { return base == Base::allocated || base == Base::mixed; }
    [[nodiscard]] bool is_busy() const { return has_jobs() || completing; }
    [[nodiscard]] bool is_closed() const { return drain || base == Base::down; }
    /// What `sinfo` sorts by.
    [[nodiscard]] int rank() const;
    /// `draining`, or with `compact`, `drng`.
    [[nodiscard]] std::string word(bool compact) const;
    /// `mixed+drain`.
    [[nodiscard]] std::string with_flags() const;
};

/// The twin's machine, and what its jobs hold of each node.
struct ClusterView {
    explicit ClusterView(Client& client);

    [[nodiscard]] const Allocatable& parts(NodeIndex node) const { return machine.type_of(node).slurm; }
    /// `gpu:a100:4`; empty for a node that has none.
    [[nodiscard]] std::string gres(NodeIndex node) const;
    /// Of every kind that the machine has.
    [[nodiscard]] std::string gres_used(NodeIndex node) const;
    /// Empty for a node that Slurm does not know.
    [[nodiscard]] std::vector<std::string> partitions_of(NodeIndex node) const;
    /// Null for a node that is neither down nor drained.
    [[nodiscard]] const NodeNote* note(NodeIndex node) const;
    /// `UP`, `DOWN`, `DRAIN` or `INACTIVE`.
    [[nodiscard]] std::string state_of(const Partition& partition) const;
    [[nodiscard]] bool is_active(const Reservation& reservation) const { return reservation.start <= status.time; }
    /// In Slurm's order, which is by name.
    [[nodiscard]] std::vector<NodeIndex> by_name(const NodeSet& nodes) const;
    /// Sorted as Slurm sorts a host list.
    [[nodiscard]] std::string hostlist(std::span<const NodeIndex> nodes) const;
    /// 0 where energy is not accounted.
    [[nodiscard]] double watts(NodeIndex node) const;
    [[nodiscard]] TresCounts configured_tres(NodeIndex node) const;

    Status status;
    Machine machine;
    Listing running;
    std::vector<Resources> used;  ///< These four are for each node.
    std::vector<std::uint64_t> used_gpus;
    std::vector<NodeState> states;
    std::vector<double> watts_above_idle;

private:
    void book(const JobRecord& job);
    void note_operations();
};

[[nodiscard]] TresCounts counts_of(const Machine& machine, const Resources& resources);

/// `gpu:a100`, for the node of this name.
[[nodiscard]] std::string gpu_name(const Machine& machine, const std::string& node);
/// `gpu:a100:2(IDX:0-1)`.
[[nodiscard]] std::string held_gpus(const Machine& machine, const std::string& node, std::uint64_t devices);

/// Whether `--user` may name this user: one of the host, of a listed job, or of an association; or a number.
[[nodiscard]] bool is_known_user(Client& client, const Listing& listing, const std::string& user);

/// Lists jobs, with forecasts if one has waited long enough for Slurm's backfill scheduler to have seen it.
[[nodiscard]] Listing list_with_due_forecasts(Client& client, ListJobs query);

}  // namespace gemello
