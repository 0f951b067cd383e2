#include "slurm/scontrol_show.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>

#include "base/hostlist.h"
#include "base/ids.h"
#include "base/text.h"
#include "live/environment.h"
#include "slurm/columns.h"
#include "slurm/scontrol_records.h"

namespace gemello {
namespace {

/// One `scontrol show`.
struct Showing {
    std::string which;  ///< Empty for all.
    ShowStyle style;

    void record(const Record& lines) const {
        print(style.one_line ? join(lines, " ") + '\n' : join(lines, "\n   ") + "\n\n");
    }

    [[nodiscard]] int failure(std::string_view message) const {
        if (!style.quiet) say(message);
        return 1;
    }

    /// Slurm says this on standard output.
    [[nodiscard]] int absent(std::string_view kind, std::string_view name, std::string_view plural) const {
        if (!style.quiet)
            print(name.empty() ? fmt::format("No {} in the system\n", plural)
                               : fmt::format("{} {} not found\n", kind, name));
        return name.empty() ? 0 : 1;
    }
};

int show_jobs(const Showing& show) {
    std::vector<JobName> names;
    if (!show.which.empty()) {
        const auto name = JobName::parse(show.which);
        if (!name || name->step) return show.failure("scontrol_print_job error: Invalid job id specified");
        names.push_back(*name);
    }
    Client client = Client::enclosing();
    const Listing listing = list_with_due_forecasts(client, query_for(names));
    if (!names.empty() && listing.jobs.empty()) return show.failure("slurm_load_jobs error: Invalid job id specified");
    auto views = select_jobs(listing, names);
    drop_withdrawn_tasks(listing, views);
    if (views.empty()) return show.absent("Job", show.which, "jobs");
    if (names.empty() || names.front().tasks.size() != 1) fold_waiting_tasks(views);
    // The record that has the id that was asked for comes first.
    if (!names.empty())
        std::stable_partition(views.begin(), views.end(),
                              [&](const JobView& view) { return view.raw_id() == show.which; });
    std::optional<Machine> machine;
    if (show.style.details) machine = ClusterView(client).machine;
    for (const JobView& view : views) show.record(job_record(view, machine ? &*machine : nullptr));
    return 0;
}

int show_steps(const Showing& show) {
    std::vector<JobName> names;
    if (const auto name = JobName::parse(show.which)) names.push_back(*name);
    const auto listing = Client::enclosing().ask<Listing>(query_for(names));
    if (!names.empty() && listing.jobs.empty())
        return show.failure("slurm_get_job_steps error: Invalid job id specified");
    const auto is_wanted = [&](const Step& step) {
        return names.empty() || names.front().step.value_or(step.id) == step.id;
    };
    bool found = false;
    for (JobView view : select_jobs(listing, names)) {
        for (const Step& step : steps_of(listing, *view.job)) {
            if (step.end || !is_wanted(step)) continue;
            view.step = &step;
            show.record(step_record(view));
            found = true;
        }
    }
    return found ? 0
                 : show.absent("Job step", names.empty() ? "" : show.which + (names.front().step ? "" : "."),
                               "job steps");
}

ClusterView enclosing_cluster() {
    Client client = Client::enclosing();
    return ClusterView(client);
}

int show_nodes(const Showing& show) {
    const ClusterView cluster = enclosing_cluster();
    const NodeSet known = known_nodes(cluster.machine);
    if (show.which.empty()) {
        for (const NodeIndex node : cluster.by_name(known)) show.record(node_record(cluster, node, show.style.details));
    }
    int status = 0;
    for (const std::string& name : expand_hostlist(show.which)) {
        if (const auto node = cluster.machine.nodes.find(name); node && known.contains(*node)) {
            show.record(node_record(cluster, *node, show.style.details));
        } else {
            status = show.absent("Node", name, "");
        }
    }
    return status;
}

int show_partitions(const Showing& show) {
    const ClusterView cluster = enclosing_cluster();
    if (!show.which.empty() && !cluster.machine.partitions.find(show.which))
        return show.absent("Partition", show.which, "");
    for (const Partition& partition : cluster.machine.partitions) {
        if (show.which.empty() || show.which == partition.name) show.record(partition_record(cluster, partition));
    }
    return 0;
}

int show_reservations(const Showing& show) {
    const ClusterView cluster = enclosing_cluster();
    auto reservations = cluster.status.operations.reservations;
    std::erase_if(reservations, [&](const Reservation& one) { return !show.which.empty() && show.which != one.name; });
    for (const Reservation& reservation : reservations) show.record(reservation_record(cluster, reservation));
    return reservations.empty() ? show.absent("Reservation", show.which, "reservations") : 0;
}

int show_licenses(const Showing& show) {
    Client client = Client::enclosing();
    const auto status = client.ask<Status>(Describe{});
    std::vector<License> licenses = machine_of(status.settings, status.operations).licenses;
    if (licenses.empty()) print("No licenses configured in Slurm.\n");
    std::ranges::sort(licenses, {}, &License::name);
    const auto running = client.ask<Listing>(ListJobs{.only_running = true});
    for (const License& license : licenses) {
        if (!show.which.empty() && show.which != license.name) continue;
        std::int64_t used = 0;
        for (const JobRecord& job : running.jobs) used += amount(job.tres, "license/" + license.name);
        print(fmt::format("LicenseName={}{}Total={} Used={} Free={} Reserved=0 Remote=no\n", license.name,
                          show.style.one_line ? " " : "\n    ", license.count, used, license.count - used));
    }
    return 0;
}

int show_topology(const Showing& show) {
    const ClusterView cluster = enclosing_cluster();
    const Machine& machine = cluster.machine;
    auto tree = known_switches(machine);
    const auto names = expand_hostlist(show.which);
    const bool names_switch = std::ranges::count(tree, show.which, &KnownSwitch::name) > 0;
    std::erase_if(tree, [&](const KnownSwitch& one) {
        const auto is_below = [&](const std::string& name) {
            return one.nodes.contains(machine.nodes.find(name).value_or(-1));
        };
        return names_switch ? one.name != show.which : !std::ranges::all_of(names, is_below);
    });
    if (tree.empty()) {
        throw SlurmError(names.empty() ? "No topology information available"
                                       : "Topology information contains no switch or node named " + show.which,
                         0);
    }
    for (const KnownSwitch& one : tree) {
        print(fmt::format("SwitchName={} Level={} LinkSpeed=1 Nodes={}{}\n", one.name, one.level,
                          cluster.hostlist(cluster.by_name(one.nodes)),
                          one.children.empty() ? "" : " Switches=" + compress_hostlist(one.children)));
    }
    return 0;
}

/// In Slurm's manual a list has commas, but blanks and line ends do as well.
std::vector<std::string> typed_hosts(std::string list) {
    std::ranges::replace_if(
        list, [](char letter) { return letter == ' ' || letter == '\t' || letter == '\n'; }, ',');
    return expand_hostlist(list);
}

int show_hostnames(const Showing& show) {
    const std::string list = or_else(show.which, or_else(variable("SLURM_JOB_NODELIST"), variable("SLURM_NODELIST")));
    if (list.empty()) throw SlurmError("host list is empty", 0);
    try {
        for (const std::string& name : typed_hosts(list)) print(name + '\n');
    } catch (const Error& error) {
        say(fmt::format("scontrol: error: {}\nInvalid hostlist: {}", error.what(), list));
    }
    return 0;
}

template <bool Sorted>
int show_hostlist(const Showing& show) {
    if (show.which.empty()) return show.failure("invalid encode argument");
    std::string list = show.which;
    if (list.starts_with('/')) {
        if (access(list.c_str(), R_OK) != 0) return show.failure("Can not open " + list);
        list = read_hostlist_file(list);
    }
    auto names = typed_hosts(list);
    if (Sorted) std::ranges::sort(names, in_hostlist_order);
    print(compress_hostlist(names) + '\n');
    return 0;
}

int show_configuration(const Showing& /*show*/) {
    print(configuration_text(enclosing_cluster()));
    return 0;
}

/// For what a twin has none of.
template <Constant Text>
int show_none(const Showing& /*show*/) {
    print(Text.text);
    return 0;
}

struct ShownEntity {
    std::string_view name;
    std::size_t least;
    int (*show)(const Showing&);  ///< Null for what the twin refuses.
};

constexpr ShownEntity shown_entities[] = {
    {"aliases", 1, show_none<"">},
    {"assoc_mgr", 2, nullptr},
    {"bbstat", 2, nullptr},
    {"burstbuffer", 2, show_none<"">},
    {"cache", 2, nullptr},
    {"config", 1, show_configuration},
    {"daemons", 1, show_none<"slurmctld \n">},
    {"dwstat", 2, nullptr},
    {"federation", 1, show_none<"">},
    {"frontendname", 1, show_none<"No nodes in the system\n">},
    {"hostnames", 5, show_hostnames},
    {"hostlist", 5, show_hostlist<false>},
    {"hostlistsorted", 9, show_hostlist<true>},
    {"jobid", 1, show_jobs},
    {"jobs", 1, show_jobs},
    {"licenses", 1, show_licenses},
    {"nodename", 1, show_nodes},
    {"nodes", 1, show_nodes},
    {"partitionname", 1, show_partitions},
    {"partitions", 1, show_partitions},
    {"reservationname", 1, show_reservations},
    {"reservations", 1, show_reservations},
    {"slurmd", 2, nullptr},
    {"steps", 2, show_steps},
    {"topology", 1, show_topology},
};

}  // namespace

int run_scontrol_show(Words words, const ShowStyle& style) {
    Showing show{words.size() > 1 ? words[1] : "", style};
    if (words.empty()) return show.failure("too few arguments for keyword:show");
    const std::string word = words[0].substr(0, words[0].find('='));
    if (word.size() < words[0].size()) show.which = words[0].substr(word.size() + 1);
    for (const ShownEntity& entity : shown_entities) {
        if (!abbreviates(word, entity.name, entity.least)) continue;
        if (entity.show == nullptr) throw unsupported(fmt::format("show {}", entity.name));
        return words.size() > 2 ? show.failure("too many arguments for keyword:show") : entity.show(show);
    }
    return show.failure(fmt::format("invalid entity:{} for keyword:show ", word));
}

}  // namespace gemello
