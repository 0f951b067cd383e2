#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "machine/machine.h"

namespace gemello {

/// The time limits that users pick, in minutes, from the longest down.
inline constexpr std::array<std::int64_t, 17> usual_limits{10080, 5760, 4320, 2880, 1440, 720, 480, 360, 240,
                                                           120,   60,   30,   15,   10,   5,   2,   1};

/// Made-up users, and the accounts that they work in. The machine knows none of them.
struct Population {
    std::vector<std::string> users;
    std::vector<std::string> accounts;

    Population(const Machine& machine, std::int64_t user_count);
    [[nodiscard]] const std::string& account_of(std::size_t user) const { return accounts[user % accounts.size()]; }
};

/// A size of job that the machine admits.
struct JobSize {
    Resources asked;
    std::int64_t held_cpus = 0;  ///< More than were asked for, where Slurm gives whole nodes.
    Seconds longest{};           ///< The longest of the usual limits that is admitted.
};

enum class SizeClass : std::uint8_t { part_of_a_node, one_node, few_nodes, many_nodes, capability };

/// Jobs of one class of size, for one partition, node type and QOS.
struct JobKind {
    std::string partition;
    std::string qos;
    std::string constraint;  ///< Picks the node type, if the partition has several and a feature tells them apart.
    std::string account;     ///< Empty if the users' own accounts will do.
    SizeClass size_class{};
    bool default_qos = false;
    std::vector<JobSize> sizes;
    double cpus = 0;             ///< How many it keeps busy at a load of 1.
    std::int64_t max_burst = 1;  ///< The most jobs that a user may submit in one go.
};

/// The kinds of job for a machine.
struct JobMix {
    std::vector<JobKind> kinds;
    std::int64_t cpus = 0;  ///< Of the nodes that they use.

    /// The share of `cpus` that the kinds take: 1, unless quotas allow the users less.
    [[nodiscard]] double coverage() const;
};

/// The kinds of job that share the nodes which the default account may use. Each CPU is offered once, however many
/// partitions it is in. Throws `Error` if the machine admits no job.
[[nodiscard]] JobMix derive_job_mix(const Machine& machine, const Population& population);

}  // namespace gemello
