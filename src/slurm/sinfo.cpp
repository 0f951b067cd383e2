#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/hostlist.h"
#include "base/text.h"
#include "slurm/cluster.h"
#include "slurm/columns.h"
#include "slurm/job_view.h"

namespace gemello {
namespace {

constexpr QueryOption sinfo_options[] = {
    {{"all", 'a', "", "no effect: no partition is hidden"}},
    {{"dead", 'd', "", "only nodes that do not respond"}},
    {{"exact", 'e', "", "put only nodes that are alike on one line"}},
    {{"Format", 'O', "FIELDS", "fields by name, such as Partition,CPUsState"}},
    {{"format", 'o', "FORMAT", "fields by letter, such as '%P %D'"}, "SINFO_FORMAT"},
    {{"hide", 0, "", "no effect: no partition is hidden"}},
    {{"list-reasons", 'R', "", "why nodes are down"}},
    {{"long", 'l', "", "more fields"}},
    {{"noconvert", 0, "", "no effect: sizes are in MiB"}},
    {{"Node", 'N', "", "a line for each node"}},
    {{"nodes", 'n', "NODES", "only these nodes"}},
    {{"noheader", 'h', "", "no line of titles"}},
    {{"partition", 'p', "NAMES", "only these partitions"}, "SINFO_PARTITION"},
    {{"responding", 'r', "", "only nodes that respond"}},
    {{"sort", 'S', "FIELDS", "the order, such as -D"}, "SINFO_SORT"},
    {{"states", 't', "STATES", "only nodes in these states"}},
    {{"summarize", 's', "", "a line for each partition"}},
    {{"verbose", 'v', "", "no effect"}},
    {{"federation"}},
    {{"iterate", 'i', "X"}},
    {{"json"}},
    {{"reservation", 'T'}},
    {{"yaml"}},
};

/// A line of `sinfo`.
struct NodeGroup {
    const ClusterView* cluster = nullptr;
    const Partition* partition = nullptr;
    NodeSet nodes;

    template <class Value>
    [[nodiscard]] std::vector<std::int64_t> each(Value value) const {
        std::vector<std::int64_t> values;
        for (const NodeRange range : nodes.ranges()) {
            for (NodeIndex node = range.first; node < range.end; ++node) values.push_back(value(node));
        }
        return values;
    }
};

using Text = std::string;
using G = const NodeGroup&;

/// Of its first node, for a field in which all of its nodes agree.
template <class TextOf>
Text common(G g, TextOf text_of) {
    return g.nodes.empty() ? "n/a" : Text(text_of(*g.cluster, g.nodes.ranges().front().first));
}

/// The least, with a `+` if some nodes have more.
template <class Value>
Text least(G g, Value value) {
    const auto values = g.each([&](NodeIndex node) { return value(g.cluster->parts(node), g.cluster->used[node]); });
    if (values.empty()) return "0";
    const auto [low, high] = std::ranges::minmax(values);
    return fmt::format("{}{}", low, high > low ? "+" : "");
}

template <auto Member>
Text least_of(G g) {
    return least(g, [](const Allocatable& parts, const Resources&) { return parts.*Member; });
}

template <std::size_t Which>
Text least_tres(G g) {
    return least(g, [](const Allocatable& parts, const Resources&) { return parts.tres[Which]; });
}

std::int64_t busy_nodes(G g) {
    return std::ranges::count(g.each([&](NodeIndex node) { return g.cluster->state(node) != NodeState::idle; }), 1);
}

Text cpu_states(G g) {
    std::int64_t busy = 0;
    for (const std::int64_t cpus : g.each([&](NodeIndex node) { return g.cluster->used[node][Tres::cpu]; }))
        busy += cpus;
    const std::int64_t all = capacity(g.cluster->machine, g.nodes)[Tres::cpu];
    return fmt::format("{}/{}/0/{}", busy, all - busy, all);
}

Text short_state(NodeState state) {
    return state == NodeState::mixed ? "mix" : state == NodeState::allocated ? "alloc" : "idle";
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
    const Machine& machine = g.cluster->machine;
    return g.partition->name + (g.partition == &machine.partitions[machine.default_partition] ? "*" : "");
}

Text features(G g) {
    return common(g, [](const ClusterView& c, NodeIndex node) { return or_else(join(c.parts(node).features, ",")); });
}

Text hostlist(G g) {
    return g.cluster->machine.nodes.hostlist(g.nodes);
}

// clang-format off
constexpr Field<NodeGroup> sinfo_fields[] = {
    {{'a', "Available", "AVAIL"}, always<"up">},
    {{'b', "features_act", "ACTIVE_FEATURES"}, features},
    {{'c', "CPUs", "CPUS"}, least_tres<Tres::cpu>},
    {{'d', "Disk", "TMP_DISK"}, always<"0">},
    {{'e', "FreeMem", "FREE_MEM"}, [](G g) { return least(g, [](auto& parts, auto& used) { return parts.tres[Tres::memory] - used[Tres::memory]; }); }},
    {{'f', "Features", "AVAIL_FEATURES"}, features},
    {{'g', "Groups", "GROUPS"}, always<"all">},
    {{'h', "OverSubscribe", "OVERSUBSCRIBE"}, [](G g) { return Text(g.partition->exclusive ? "EXCLUSIVE" : "NO"); }},
    {{'l', "Time", "TIMELIMIT"}, [](G g) { return limit_text(g.partition->max_time); }},
    {{'m', "Memory", "MEMORY"}, least_tres<Tres::memory>},
    {{'n', "NodeHost", "HOSTNAMES"}, hostlist},
    {{'o', "NodeAddr", "NODE_ADDR"}, hostlist},
    {{'p', "PriorityTier", "PRIO_TIER"}, always<"1">},
    {{'r', "Root", "ROOT"}, always<"no">},
    {{'s', "Size", "JOB_SIZE"}, job_size},
    {{'t', "StateCompact", "STATE"}, [](G g) { return common(g, [](auto& c, NodeIndex node) { return short_state(c.state(node)); }); }},
    {{'u', "User", "USER"}, always<"Unknown">},
    {{'v', "Version", "VERSION"}, [](G) { return Text(slurm_version); }},
    {{'w', "Weight", "WEIGHT"}, always<"1">},
    {{'z', "SocketCoreThread", "S:C:T"}, [](G g) { return least_of<&Allocatable::sockets>(g) + ':' + least_of<&Allocatable::cores_per_socket>(g) + ':' + least_of<&Allocatable::threads_per_core>(g); }},
    {{'A', "NodeAI", "NODES(A/I)"}, [](G g) { return fmt::format("{}/{}", busy_nodes(g), g.nodes.size() - busy_nodes(g)); }},
    {{'B', "MaxCPUsPerNode", "MAX_CPUS_PER_NODE"}, always<"UNLIMITED">},
    {{'C', "CPUsState", "CPUS(A/I/O/T)"}, cpu_states},
    {{'D', "Nodes", "NODES"}, [](G g) { return std::to_string(g.nodes.size()); }},
    {{'E', "Reason", "REASON"}, always<"none">},
    {{'F', "NodeAIOT", "NODES(A/I/O/T)"}, [](G g) { return fmt::format("{}/{}/0/{}", busy_nodes(g), g.nodes.size() - busy_nodes(g), g.nodes.size()); }},
    {{'G', "Gres", "GRES"}, [](G g) { return common(g, [](auto& c, NodeIndex node) { return or_else(c.gres(node)); }); }},
    {{'H', "TimeStamp", "TIMESTAMP"}, always<"Unknown">},
    {{'I', "PriorityJobFactor", "PRIO_JOB_FACTOR"}, [](G g) { return std::to_string(g.partition->priority_factor); }},
    {{'L', "DefaultTime", "DEFAULTTIME"}, [](G g) { const auto& time = g.partition->default_time; return time ? limit_text(*time) : "n/a"; }},
    {{'M', "PreemptMode", "PREEMPT_MODE"}, always<"OFF">},
    {{'N', "NodeList", "NODELIST"}, hostlist},
    {{'O', "CPUsLoad", "CPU_LOAD"}, always<"N/A">},
    {{'P', "Partition", "PARTITION"}, starred_name},
    {{'R', "PartitionName", "PARTITION"}, [](G g) { return g.partition->name; }},
    {{'S', "AllocNodes", "ALLOCNODES"}, always<"all">},
    {{'T', "StateLong", "STATE"}, [](G g) { return common(g, [](auto& c, NodeIndex node) { return state_word(c.state(node)); }); }},
    {{'V', "Cluster", "CLUSTER"}, always<"N/A">},
    {{'X', "Sockets", "SOCKETS"}, least_of<&Allocatable::sockets>},
    {{'Y', "Cores", "CORES"}, least_of<&Allocatable::cores_per_socket>},
    {{'Z', "Threads", "THREADS"}, least_of<&Allocatable::threads_per_core>},
    {{0, "AllocMem", "ALLOCMEM"}, [](G g) { return least(g, [](auto&, auto& used) { return used[Tres::memory]; }); }},
    {{0, "GresUsed", "GRES_USED"}, [](G g) { return common(g, [](auto& c, NodeIndex node) { return or_else(c.gres_used(node)); }); }},
};
// clang-format on

/// Fields that add up the nodes of a line, and those that give their least value unless `--exact` is given.
constexpr std::string_view summing = "ACDFN";
constexpr std::string_view ranging = "cemzXYZ";

Text default_sinfo_format(const QueryOptions& options, const Machine& machine) {
    std::size_t partition = 9;
    std::size_t node = 9;
    const auto listed = expand_hostlist(options.has("Node") ? options.value("nodes").value_or("") : "");
    for (const Partition& one : machine.partitions) {
        const auto is_inside = [&](const Text& name) {
            return one.nodes.contains(machine.nodes.find(name).value_or(-1));
        };
        if (!listed.empty() && std::ranges::none_of(listed, is_inside)) continue;
        const bool starred = &one == &machine.partitions[machine.default_partition];
        if (options.admits("partition", one.name)) partition = std::max(partition, one.name.size() + (starred ? 1 : 0));
    }
    for (NodeIndex position = 0; position < machine.nodes.size(); ++position)
        node = std::max(node, machine.nodes[position].size() + 1);
    const bool is_long = options.has("long");
    if (options.has("list-reasons")) return "%20E %9u %19H %N";
    if (options.has("summarize")) return fmt::format("%{}P %.5a %.10l %.16F %N", partition);
    if (options.has("Node")) {
        return fmt::format("%{}N %.6D %.{}P {}", node, partition,
                           is_long ? "%.11T %4c %.8z %.6m %.8d %.6w %.8f %20E" : "%6t");
    }
    return fmt::format("%{}P %.5a %.10l {} %N", partition, is_long ? "%.10s %.4r %.8h %.10g %.6D %.11T" : "%.6D %.6t");
}

std::set<NodeState> wanted_node_states(const QueryOptions& options) {
    using enum NodeState;
    if (options.has("dead") || options.has("list-reasons")) return {};
    if (!options.has("states")) return {mixed, allocated, idle};
    constexpr std::array<std::string_view, 14> absent{"down",       "drain",    "drained", "draining", "comp",
                                                      "completing", "fail",     "future",  "maint",    "no_respond",
                                                      "planned",    "reserved", "resv",    "unknown"};
    std::set<NodeState> states;
    for (const Text& given : options.list("states")) {
        const Text word = to_lower(given);
        if (word == "all" || word == "idle") states.insert(idle);
        const bool busy = word == "all" || word == "alloc" || word == "allocated";
        if (busy) states.insert(allocated);
        const bool partly = busy || word == "mix" || word == "mixed";
        if (partly) states.insert(mixed);
        if (!partly && word != "idle" && std::ranges::find(absent, word) == absent.end())
            throw SlurmError("Invalid node state specified: " + given);
    }
    return states;
}

/// What must be the same for nodes to share a line.
Text line_key(const NodeGroup& one, const Layout& layout, const QueryOptions& options) {
    Text key = options.has("Node") ? hostlist(one) + '\n' + one.partition->name : "";
    for (const Column& column : layout.columns) {
        const Field<NodeGroup>& field = sinfo_fields[column.field];
        const char letter = field.name.letter;
        if (summing.find(letter) != summing.npos || (ranging.find(letter) != ranging.npos && !options.has("exact")))
            continue;
        (key += '\n') += field.text(one);
    }
    return key;
}

std::vector<NodeGroup> group_nodes(const ClusterView& cluster, const Layout& layout, const QueryOptions& options) {
    const auto states = wanted_node_states(options);
    const auto listed = expand_hostlist(options.value("nodes").value_or(""));
    const std::set<Text> names(listed.begin(), listed.end());
    const bool by_partition = !options.has("Node") && std::ranges::any_of(layout.columns, [](const Column& column) {
        return sinfo_fields[column.field].name.title == "PARTITION";
    });
    std::vector<NodeGroup> groups;
    std::map<Text, std::size_t> places;
    for (const Partition& partition : cluster.machine.partitions) {
        if (!options.admits("partition", partition.name)) continue;
        const std::size_t before = groups.size();
        for (const NodeState state : states) {
            for (const std::int64_t position : NodeGroup{&cluster, &partition, partition.nodes}.each(std::identity())) {
                const auto node = static_cast<NodeIndex>(position);
                if (cluster.state(node) != state || (!names.empty() && !names.contains(cluster.machine.nodes[node])))
                    continue;
                const NodeGroup one{&cluster, &partition, NodeSet({node, node + 1})};
                const auto [place, is_new] = places.try_emplace(line_key(one, layout, options), groups.size());
                is_new ? groups.push_back(one) : groups[place->second].nodes.add({node, node + 1});
            }
        }
        if (by_partition && groups.size() == before) groups.push_back({&cluster, &partition});
    }
    return groups;
}

}  // namespace

int run_sinfo(Words words) {
    const QueryOptions options("sinfo [OPTION...]", sinfo_options, words);
    if (options.answered_help()) return 0;
    options.refuse_operands();
    Client client = Client::enclosing();
    const ClusterView cluster(client);
    const auto names = names_of<NodeGroup>(sinfo_fields);
    Layout layout =
        options.later_of("format", "Format") == "Format"
            ? parse_long_format(names, options.value("Format").value_or(""))
            : parse_format(names, options.value("format").value_or(default_sinfo_format(options, cluster.machine)));
    layout.order = parse_sort(names, options.value("sort").value_or(options.has("Node") ? "N" : ""));
    const auto groups = group_nodes(cluster, layout, options);
    const bool header = !options.has("noheader");
    if (header && options.has("long")) print_date();
    if (header && options.has("clusters")) print(fmt::format("CLUSTER: {}\n", options.cluster()));
    print_table<NodeGroup>(sinfo_fields, layout, groups, header);
    return 0;
}

}  // namespace gemello
