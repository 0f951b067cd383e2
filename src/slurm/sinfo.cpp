#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>
#include <set>

#include "base/hostlist.h"
#include "base/text.h"
#include "slurm/job_view.h"
#include "slurm/node_filter.h"
#include "slurm/rest_json.h"
#include "slurm/sinfo_fields.h"

namespace gemello {
namespace {

constexpr QueryOption sinfo_options[] = {
    {{"all", 'a', "", "also hidden partitions, and those of other groups"}, "SINFO_ALL"},
    {{"dead", 'd', "", "only nodes that do not respond"}},
    {{"exact", 'e', "", "put only nodes that are alike on one line"}},
    {{"federation", 0, "", "no effect: the twin is in no federation"}},
    {{"Format", 'O', "FIELDS", "fields by name, such as Partition,CPUsState"}},
    {{"format", 'o', "FORMAT", "fields by letter, such as '%P %D'"}, "SINFO_FORMAT"},
    {{"hide", 0, "", "leave those out, as by default"}},
    {{"iterate", 'i', "SECONDS", "report again and again"}},
    {{"json", 0, "", "all nodes, as JSON"}},
    {{"list-reasons", 'R', "", "why nodes are down or drained"}},
    {{"long", 'l', "", "more fields"}},
    {{"noconvert", 0, "", "no effect: sizes are in MiB"}},
    {{"Node", 'N', "", "a line for each node"}},
    {{"nodes", 'n', "NODES", "only these nodes"}},
    {{"noheader", 'h', "", "no line of titles"}},
    {{"partition", 'p', "NAMES", "only these partitions"}, "SINFO_PARTITION"},
    {{"reservation", 'T', "", "reservations in place of nodes"}},
    {{"responding", 'r', "", "no effect: all nodes respond"}},
    {{"sort", 'S', "FIELDS", "the order, such as -D"}, "SINFO_SORT"},
    {{"states", 't', "STATES", "only nodes in these states"}},
    {{"summarize", 's', "", "a line for each partition"}},
    {{"verbose", 'v', "", "print the date first"}},
    {{"yaml"}},
};

/// Fields that add up the nodes of a line, and those that give their least value unless `--exact` is given.
constexpr std::string_view summing = "ACDFN";
constexpr std::string_view ranging = "cdemwzXYZ";

bool is_among(char letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
}

char letter_of(const Column& column) {
    return node_fields()[column.field].name.letter;
}

/// Empty if the user gives one. The columns of names widen to fit.
std::string_view own_sinfo_format(const QueryOptions& options) {
    const bool is_long = options.has("long");
    if (options.stated("format") || options.has("Format")) return "";
    if (options.has("summarize")) return "%9P %.5a %.10l %.16F %N";
    if (options.has("Node"))
        return is_long ? "%9N %.6D %.9P %.11T %4c %.8z %.6m %.8d %.6w %.8f %20E" : "%9N %.6D %.9P %6t";
    if (options.has("list-reasons")) return is_long ? "%20E %12U %19H %6t %N" : "%20E %9u %19H %N";
    if (options.has("format")) return "";
    return is_long ? "%9P %.5a %.10l %.10s %.4r %.8h %.10g %.6D %.11T %N" : "%9P %.5a %.10l %.6D %.6t %N";
}

Layout sinfo_layout(const QueryOptions& options) {
    const auto names = names_of(node_fields());
    if (const std::string_view own = own_sinfo_format(options); !own.empty()) return parse_format(names, own);
    const bool by_name = options.later_of("format", "Format") == "Format";
    const std::string format = options.value(by_name ? "Format" : "format").value_or("");
    if (equal_ignoring_case(format, by_name ? "all" : "%all")) {
        Layout layout = parse_format(names, "%all");
        for (Column& column : layout.columns) {
            if (std::isupper(letter_of(column)) != 0) column.suffix.insert(0, " ");
        }
        return layout;
    }
    Layout layout = (by_name ? parse_long_format : parse_format)(names, format);
    for (const std::string& name : layout.unknown) {
        say((by_name ? "sinfo: error: Invalid job format specification: " : "Invalid node format specification: ") +
            name);
    }
    return layout;
}

void fit_names(Layout& layout, const std::vector<NodeGroup>& groups) {
    for (Column& column : layout.columns) {
        if (column.width == 0 || !is_among(letter_of(column), "NP")) continue;
        for (const NodeGroup& group : groups) {
            column.width = std::max(column.width, node_fields()[column.field].text(group).size());
        }
    }
}

/// What must be the same for nodes to share a line.
std::string line_key(const NodeGroup& one, const Layout& layout, bool exact) {
    std::string key;
    for (const Column& column : layout.columns) {
        const char letter = letter_of(column);
        if (is_among(letter, summing) || (is_among(letter, ranging) && !exact)) continue;
        (key += '\n') += node_fields()[column.field].text(one);
    }
    return key;
}

std::vector<NodeGroup> group_nodes(const ClusterView& cluster, const Layout& layout, const QueryOptions& options) {
    const NodeFilter filter(options);
    const auto wanted = options.list("partition");
    const bool by_node = options.has("Node");
    const bool exact = options.has("exact");
    const bool all = (options.has("all") && options.later_of("all", "hide") == "all") || options.has("partition");
    std::vector<const Partition*> partitions;
    for (const Partition& partition : cluster.machine.partitions) {
        if (!all && !is_visible(partition)) continue;
        if (!options.has("partition") || std::ranges::count(wanted, partition.name) > 0)
            partitions.push_back(&partition);
    }
    // Each partition has its first line even if no node is left for it.
    std::vector<NodeGroup> groups;
    if (!by_node &&
        std::ranges::any_of(layout.columns, [](const Column& column) { return is_among(letter_of(column), "PR"); })) {
        for (const Partition* partition : partitions) groups.push_back({&cluster, partition});
    }
    const std::size_t first_lines = groups.size();
    std::map<std::string, std::size_t> places;
    std::set<std::pair<std::size_t, NodeIndex>> counted;
    for (std::size_t number = 0; number < partitions.size(); ++number) {
        for (const NodeIndex node : cluster.by_name(partitions[number]->nodes)) {
            if (!filter.admits(cluster.machine.nodes[node], cluster.states[node])) continue;
            const NodeGroup one{&cluster, partitions[number], {node}};
            const std::size_t vacant = number < first_lines && groups[number].nodes.empty() ? number : groups.size();
            const std::size_t place =
                by_node ? vacant : places.try_emplace(line_key(one, layout, exact), vacant).first->second;
            if (place == groups.size()) groups.push_back({&cluster, partitions[number]});
            if (counted.emplace(place, node).second) groups[place].nodes.push_back(node);
        }
    }
    return groups;
}

/// By their first nodes. A line without nodes comes last.
bool has_earlier_nodes(const NodeGroup& a, const NodeGroup& b) {
    if (a.nodes.empty() || b.nodes.empty()) return b.nodes.empty() && !a.nodes.empty();
    const NodeNames& names = a.cluster->machine.nodes;
    return in_hostlist_order(names[a.nodes.front()], names[b.nodes.front()]);
}

void apply_sinfo_key(std::vector<NodeGroup>& groups, const SortKey& key) {
    const auto fields = node_fields();
    const auto field = std::ranges::find(fields, key.letter, [](const auto& one) { return one.name.letter; });
    if (field == fields.end()) return;
    const auto sort = [&](auto key_of) { sort_by(groups, key.descending, key_of); };
    if (is_among(key.letter, "PR") && key.as_configured) {
        sort([](const NodeGroup& group) { return group.partition; });
    } else if (is_among(key.letter, "PR")) {
        sort([](const NodeGroup& group) { return group.partition->name; });
    } else if (is_among(key.letter, "tT")) {
        sort([](const NodeGroup& group) { return group.nodes.empty() ? -1 : group.state().rank(); });
    } else if (key.letter == 'a') {
        constexpr std::array<std::string_view, 4> order{"inactive", "down", "drain", "up"};
        sort([&](const NodeGroup& group) { return std::ranges::find(order, field->text(group)) - order.begin(); });
    } else if (key.letter == 'l') {
        sort([](const NodeGroup& group) { return group.partition->max_time; });
    } else if (is_among(key.letter, "cdemswACDFIXYZz")) {
        sort([&](const NodeGroup& group) { return std::strtoll(field->text(group).c_str(), nullptr, 10); });
    } else if (is_among(key.letter, "Nno")) {
        std::ranges::stable_sort(groups, [&](const NodeGroup& a, const NodeGroup& b) {
            return key.descending ? has_earlier_nodes(b, a) : has_earlier_nodes(a, b);
        });
    } else {
        sort([&](const NodeGroup& group) {
            const bool blank = key.letter == 'E' && (group.nodes.empty() || !group.state().is_closed());
            return blank ? "" : field->text(group);
        });
    }
}

void print_reservations(const ClusterView& cluster, bool header) {
    const auto& reservations = cluster.status.operations.reservations;
    if (reservations.empty()) {
        print("No reservations in the system\n");
        return;
    }
    constexpr std::string_view line = "{:{}}  {:>8}  {:>19}  {:>19}  {:>11}  {}\n";
    std::size_t width = 9;
    if (header) {
        for (const Reservation& one : reservations) width = std::max(width, one.name.size());
        print(fmt::format(line, "RESV_NAME", width, "STATE", "START_TIME", "END_TIME", "DURATION", "NODELIST"));
    }
    for (const Reservation& one : reservations) {
        print(fmt::format(line, one.name, width, cluster.is_active(one) ? "ACTIVE" : "INACTIVE",
                          format_time(one.start, ""), format_time(one.end, ""), format_duration(one.end - one.start),
                          one.nodes));
    }
}

void report_nodes(Client& client, const QueryOptions& options, Layout layout) {
    const ClusterView cluster(client);
    auto groups = group_nodes(cluster, layout, options);
    const bool header = !options.has("noheader");
    if (header && (options.has("long") || options.has("iterate") || options.has("verbose"))) print_date();
    if (header && options.has("clusters")) print(fmt::format("CLUSTER: {}\n", options.cluster()));
    if (options.has("reservation")) {
        print_reservations(cluster, header);
        return;
    }
    for (const SortKey& key : parse_sort(options.value("sort").value_or(options.has("Node") ? "N" : "#P,-t"))) {
        apply_sinfo_key(groups, key);
    }
    if (!own_sinfo_format(options).empty()) fit_names(layout, groups);
    print_table(node_fields(), layout, groups, header);
}

}  // namespace

int run_sinfo(Words words) {
    const QueryOptions options("sinfo [OPTION...]", sinfo_options, words);
    if (options.answered_help()) return 0;
    if (options.has("json")) return print_nodes_as_json();
    const std::string interval = options.value("iterate").value_or("");
    const unsigned seconds = parse_number<unsigned>(interval).value_or(0);
    if (options.has("iterate") && seconds == 0) throw SlurmError("Error: invalid entry for --iterate=" + interval);
    const Layout layout = sinfo_layout(options);
    Client client = Client::enclosing();
    report_every(seconds, [&] { report_nodes(client, options, layout); });
    return 0;
}

}  // namespace gemello
