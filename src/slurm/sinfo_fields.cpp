#include "slurm/sinfo_fields.h"

#include <fmt/core.h>
#include <grp.h>

#include <algorithm>

#include "base/text.h"
#include "machine/views.h"
#include "site/slurm_export.h"
#include "slurm/census.h"
#include "slurm/job_view.h"

namespace gemello {
namespace {

using Text = std::string;
using G = const NodeGroup&;

/// The least and the most among a line's nodes.
template <class Value>
std::pair<std::int64_t, std::int64_t> extremes(G g, Value value) {
    std::pair<std::int64_t, std::int64_t> found(g.nodes.empty() ? 0 : INT64_MAX, 0);
    for (const NodeIndex node : g.nodes) {
        const std::int64_t one = value(g.cluster->machine.type_of(node), g.cluster->used[node]);
        found = {std::min(found.first, one), std::max(found.second, one)};
    }
    return found;
}

/// The least, with a `+` if some nodes have more.
template <class Value>
Text least(G g, Value value) {
    const auto [low, high] = extremes(g, value);
    return fmt::format("{}{}", low, high > low ? "+" : "");
}

template <auto Member>
Text least_of(G g) {
    return least(g, [](const NodeType& type, const Resources&) { return type.declared.*Member; });
}

template <auto Member>
Text least_allocatable(G g) {
    return least(g, [](const NodeType& type, const Resources&) { return type.slurm.*Member; });
}

Text free_memory(G g) {
    const auto [low, high] = extremes(
        g, [](const NodeType& type, const Resources& used) { return type.declared.memory_mib - used[Tres::memory]; });
    return low == high ? std::to_string(low) : fmt::format("{}-{}", low, high);
}

Text census_text(const Census& census) {
    return fmt::format("{}/{}/{}/{}", census.allocated, census.idle, census.other, census.total());
}

Census node_census(G g) {
    Census census;
    for (const NodeIndex node : g.nodes) {
        const NodeState state = g.cluster->states[node];
        ++(state.is_busy() ? census.allocated : state.is_closed() ? census.other : census.idle);
    }
    return census;
}

Text cpu_states(G g) {
    Census census;
    for (const NodeIndex node : g.nodes) census.add(*g.cluster, node, Tres::cpu);
    return census_text(census);
}

/// Here Slurm calls a node that drains allocated, however little of it is used.
Text complete_state(G g) {
    if (g.nodes.empty()) return "n/a";
    NodeState state = g.state();
    if (state.drain && state.has_jobs()) state.base = NodeState::Base::allocated;
    return state.with_flags();
}

Text job_size(G g) {
    const NodeCount from = std::max(g.partition->min_nodes, 1);
    const auto to = g.partition->max_nodes;
    return to == from ? std::to_string(from) : fmt::format("{}-{}", from, to ? std::to_string(*to) : "infinite");
}

Text limit_text(Seconds limit) {
    return limit >= forever ? "infinite" : format_short_duration(limit);
}

Text starred_name(G g) {
    return g.partition->name + (is_default_partition(g.cluster->machine, *g.partition) ? "*" : "");
}

Text features(G g) {
    return or_else(g.nodes.empty() ? "" : join(g.cluster->parts(g.nodes.front()).features, ","));
}

Text hostlist(G g) {
    return g.cluster->hostlist(g.nodes);
}

template <class TextOf>
Text noted(G g, const char* otherwise, TextOf text_of) {
    const NodeNote* note = g.nodes.empty() ? nullptr : g.cluster->note(g.nodes.front());
    return note != nullptr ? Text(text_of(*note)) : otherwise;
}

template <Constant Value, Constant IfEmpty>
Text of_every_node(G g) {
    return g.nodes.empty() ? IfEmpty.text : Value.text;
}

// Those with letters are in the order of `%all`.
// clang-format off
constexpr Field<NodeGroup> sinfo_fields[] = {
    {{'a', "Available", "AVAIL"}, [](G g) { return to_lower(g.cluster->state_of(*g.partition)); }},
    {{'b', "features_act", "ACTIVE_FEATURES"}, features},
    {{'c', "CPUs", "CPUS"}, least_of<&Declared::cpus>},
    {{'d', "Disk", "TMP_DISK"}, least_allocatable<&Allocatable::tmp_disk_mib>},
    {{'e', "FreeMem", "FREE_MEM"}, free_memory},
    {{'f', "Features", "AVAIL_FEATURES"}, features},
    {{'g', "Groups", "GROUPS"}, [](G g) { return or_else(join(g.partition->allow_groups, ","), "all"); }},
    {{'h', "OverSubscribe", "OVERSUBSCRIBE"}, [](G g) { return oversubscribe_text(*g.partition); }},
    {{'l', "Time", "TIMELIMIT"}, [](G g) { return limit_text(g.partition->max_time); }},
    {{'m', "Memory", "MEMORY"}, least_of<&Declared::memory_mib>},
    {{'n', "NodeHost", "HOSTNAMES"}, hostlist},
    {{'o', "NodeAddr", "NODE_ADDR"}, hostlist},
    {{'p', "PriorityTier", "PRIO_TIER"}, [](G g) { return std::to_string(g.partition->priority_tier); }},
    {{'r', "Root", "ROOT"}, [](G g) { return Text(g.partition->root_only ? "yes" : "no"); }},
    {{'s', "Size", "JOB_SIZE"}, job_size},
    {{'t', "StateCompact", "STATE"}, [](G g) { return g.nodes.empty() ? "n/a" : g.state().word(true); }},
    {{'u', "User", "USER"}, [](G g) { return noted(g, g.nodes.empty() ? "root" : "Unknown", [](auto& note) { return note.user; }); }},
    {{'v', "Version", "VERSION"}, [](G g) { return Text(g.nodes.empty() ? "N/A" : slurm_version); }},
    {{'w', "Weight", "WEIGHT"}, least_allocatable<&Allocatable::weight>},
    {{'z', "SocketCoreThread", "S:C:T"}, [](G g) { return least_of<&Declared::sockets>(g) + ':' + least_of<&Declared::cores_per_socket>(g) + ':' + least_of<&Declared::threads_per_core>(g); }},
    {{'A', "NodeAI", "NODES(A/I)"}, [](G g) { const Census census = node_census(g); return fmt::format("{}/{}", census.allocated, census.idle); }},
    {{'B', "MaxCPUsPerNode", "MAX_CPUS_PER_NODE"}, [](G g) { const auto most = g.partition->max_cpus_per_node; return most > 0 ? std::to_string(most) : "UNLIMITED"; }},
    {{'C', "CPUsState", "CPUS(A/I/O/T)"}, cpu_states},
    {{'D', "Nodes", "NODES"}, [](G g) { return std::to_string(g.nodes.size()); }},
    {{'E', "Reason", "REASON"}, [](G g) { return noted(g, "none", [](auto& note) { return or_else(note.reason, "none"); }); }},
    {{'F', "NodeAIOT", "NODES(A/I/O/T)"}, [](G g) { return census_text(node_census(g)); }},
    {{'G', "Gres", "GRES"}, [](G g) { return or_else(g.nodes.empty() ? "" : g.cluster->gres(g.nodes.front())); }},
    {{'H', "TimeStamp", "TIMESTAMP"}, [](G g) { return noted(g, "Unknown", [](auto& note) { return format_time(note.time, ""); }); }},
    {{'I', "PriorityJobFactor", "PRIO_JOB_FACTOR"}, [](G g) { return std::to_string(g.partition->priority_factor); }},
    {{'L', "DefaultTime", "DEFAULTTIME"}, [](G g) { const auto& time = g.partition->default_time; return time ? limit_text(*time) : "n/a"; }},
    {{'M', "PreemptMode", "PREEMPT_MODE"}, [](G g) { return preempt_mode_text(g.cluster->machine, g.partition->preempt_mode); }},
    {{'N', "NodeList", "NODELIST"}, hostlist},
    {{'O', "CPUsLoad", "CPU_LOAD"}, of_every_node<"N/A", "0.00">},
    {{'P', "Partition", "PARTITION"}, starred_name},
    {{'R', "PartitionName", "PARTITION"}, [](G g) { return g.partition->name; }},
    {{'S', "AllocNodes", "ALLOCNODES"}, always<"all">},
    {{'T', "StateLong", "STATE"}, [](G g) { return g.nodes.empty() ? "n/a" : g.state().word(false); }},
    {{'U', "UserLong", "USER"}, [](G g) { return noted(g, g.nodes.empty() ? "root(0)" : "Unknown", [](auto& note) { return fmt::format("{}({})", note.user, ids_of(note.user).uid); }); }},
    {{'V', "Cluster", "CLUSTER"}, always<"N/A">},
    {{'X', "Sockets", "SOCKETS"}, least_of<&Declared::sockets>},
    {{'Y', "Cores", "CORES"}, least_of<&Declared::cores_per_socket>},
    {{'Z', "Threads", "THREADS"}, least_of<&Declared::threads_per_core>},
    {{0, "AllocMem", "ALLOCMEM"}, [](G g) { return least(g, [](auto&, auto& used) { return used[Tres::memory]; }); }},
    {{0, "Comment", "COMMENT"}, always<"(null)">},
    {{0, "Extra", "EXTRA"}, always<"(null)">},
    {{0, "GresUsed", "GRES_USED"}, [](G g) { return or_else(g.nodes.empty() ? "" : g.cluster->gres_used(g.nodes.front())); }},
    {{0, "Port", "PORT"}, of_every_node<"6818", "0">},
    {{0, "StateComplete", "STATECOMPLETE"}, complete_state},
};
// clang-format on

}  // namespace

bool is_visible(const Partition& partition) {
    if (current_caller().role == Caller::Role::administrator) return true;
    // The twin's owner is an ordinary user, whoever it is on the host.
    const auto has_caller = [](const std::string& name) {
        const group* entry = getgrnam(name.c_str());
        if (entry == nullptr || entry->gr_gid == 0) return false;
        for (char** member = entry->gr_mem; *member != nullptr; ++member) {
            if (*member == user_name()) return true;
        }
        const gid_t id = entry->gr_gid;
        return id == ids_of(user_name()).gid;
    };
    return !partition.hidden &&
           (partition.allow_groups.empty() || std::ranges::any_of(partition.allow_groups, has_caller));
}

std::string oversubscribe_text(const Partition& partition) {
    return partition.exclusive ? "EXCLUSIVE" : or_else(partition.oversubscribe, "NO");
}

std::span<const Field<NodeGroup>> node_fields() {
    return sinfo_fields;
}

}  // namespace gemello
