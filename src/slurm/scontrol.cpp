#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/hostlist.h"
#include "base/text.h"
#include "live/environment.h"
#include "slurm/scontrol_change.h"
#include "slurm/scontrol_records.h"

namespace gemello {
namespace {

constexpr std::string_view scontrol_usage = R"(scontrol [OPTION...] COMMAND

  show job [JOB] | node [NODES] | partition [NAME] | config
  show hostnames [HOSTLIST] | hostlist NAMES | hostlistsorted NAMES
  hold JOBS | release JOBS | ping | version)";

constexpr QueryOption scontrol_options[] = {
    {{"all", 'a', "", "no effect: no partition is hidden"}},
    {{"hide", 0, "", "no effect: no partition is hidden"}},
    {{"oneliner", 'o', "", "a line for each record"}},
    {{"quiet", 'Q', "", "no effect"}},
    {{"verbose", 'v', "", "no effect"}},
    {{"details", 'd'}},
    {{"federation"}},
    {{"future", 'F'}},
    {{"json"}},
    {{"sibling"}},
    {{"uid", 'u', "X"}},
    {{"yaml"}},
};

SlurmError bare(const std::string& text) {
    return SlurmError(text, 1, SlurmError::Style::bare);
}

bool abbreviates(std::string_view word, std::string_view keyword, std::size_t least) {
    return word.size() >= least && equal_ignoring_case(word, keyword.substr(0, word.size()));
}

bool abbreviates_any(std::string_view word, std::initializer_list<std::string_view> keywords) {
    return std::ranges::any_of(keywords, [&](std::string_view keyword) { return abbreviates(word, keyword, 3); });
}

void print_record(const Record& record, const QueryOptions& options) {
    print(options.has("oneliner") ? join(record, " ") + '\n' : join(record, "\n   ") + "\n\n");
}

int show_jobs(const std::string& which, const QueryOptions& options) {
    const auto name = JobName::parse(which);
    const auto names = name ? std::vector{*name} : std::vector<JobName>();
    const auto listing = Client::enclosing().ask<Listing>(query_for(names));
    auto views = select_jobs(listing, names, options);
    if (!which.empty() && (!name || views.empty())) throw bare("slurm_load_jobs error: Invalid job id specified");
    if (views.empty()) print("No jobs in the system\n");
    if (!name || name->tasks.size() != 1) fold_arrays(views);
    for (const JobView& view : views) print_record(job_record(view), options);
    return 0;
}

int show_nodes(const std::string& which, const QueryOptions& options) {
    Client client = Client::enclosing();
    const ClusterView cluster(client);
    const NodeNames& names = cluster.machine.nodes;
    for (NodeIndex node = 0; which.empty() && node < names.size(); ++node) {
        if (!cluster.partitions_of(node).empty()) print_record(node_record(cluster, node), options);
    }
    int status = 0;
    for (const std::string& name : expand_hostlist(which)) {
        if (const auto node = names.find(name); node && !cluster.partitions_of(*node).empty()) {
            print_record(node_record(cluster, *node), options);
        } else {
            print(fmt::format("Node {} not found\n", name));
            status = 1;
        }
    }
    return status;
}

int show_partitions(const std::string& which, const QueryOptions& options) {
    const auto status = Client::enclosing().ask<Status>(Describe{});
    const Machine machine = machine_of(status.settings, status.operations);
    if (!which.empty() && !machine.partitions.find(which)) {
        print(fmt::format("Partition {} not found\n", which));
        return 1;
    }
    for (const Partition& partition : machine.partitions) {
        if (which.empty() || which == partition.name) print_record(partition_record(machine, partition), options);
    }
    return 0;
}

int show_hosts(std::string_view entity, const std::string& which) {
    const bool expands = abbreviates(entity, "hostnames", 5);
    auto names = expand_hostlist(which.empty() && expands ? variable("SLURM_JOB_NODELIST") : which);
    if (names.empty()) throw SlurmError("host list is empty", expands ? 0 : 1);
    if (abbreviates(entity, "hostlistsorted", 9)) {
        std::ranges::sort(names, [](const auto& a, const auto& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
    }
    print((expands ? join(names, "\n") : compress_hostlist(names)) + '\n');
    return 0;
}

int show(Words words, const QueryOptions& options) {
    if (words.empty()) throw bare("too few arguments for keyword:show");
    if (words.size() > 2) throw bare("too many arguments for keyword:show");
    const std::size_t equals = words[0].find('=');
    const std::string entity = words[0].substr(0, equals);
    const std::string which = equals != std::string::npos ? words[0].substr(equals + 1)
                              : words.size() > 1          ? words[1]
                                                          : "";
    if (abbreviates(entity, "jobs", 1) || abbreviates(entity, "jobid", 1)) return show_jobs(which, options);
    if (abbreviates(entity, "nodes", 1) || abbreviates(entity, "nodename", 1)) return show_nodes(which, options);
    if (abbreviates(entity, "partitions", 1) || abbreviates(entity, "partitionname", 1))
        return show_partitions(which, options);
    if (abbreviates(entity, "hostnames", 5) || abbreviates(entity, "hostlistsorted", 5))
        return show_hosts(entity, which);
    if (abbreviates(entity, "config", 1)) {
        Client client = Client::enclosing();
        print(configuration_text(ClusterView(client)));
        return 0;
    }
    if (abbreviates_any(entity, {"aliases", "assoc_mgr", "burstbuffer", "daemons", "federation", "frontend", "licenses",
                                 "reservations", "slurmd", "steps", "topology"})) {
        throw unsupported("show " + entity);
    }
    throw bare(fmt::format("invalid entity:{} for keyword:show ", entity));
}

int hold(Words words, bool held, const QueryOptions& options) {
    const auto names = parse_job_names(words, "Invalid job id specified for job ");
    if (names.empty()) throw bare(fmt::format("too few arguments for keyword:{}", held ? "hold" : "release"));
    Client client = Client::enclosing();
    const auto listing = client.ask<Listing>(query_for(names));
    ActOnJobs request{{}, held ? ActOnJobs::Action::hold : ActOnJobs::Action::release};
    int status = 0;
    for (const JobName& name : names) {
        const auto views = select_jobs(listing, {&name, 1}, options);
        for (const JobView& view : views) request.jobs.push_back(view.job->id);
        if (!std::ranges::all_of(views, [](const JobView& view) { return view.job->is_over(); })) continue;
        say(fmt::format("{0} for job {1}\nslurm_suspend error: {0}",
                        views.empty() ? "Invalid job id specified" : "Job has already finished", index(name.id)));
        status = 1;
    }
    client.ask<Outcomes>(request);
    return status;
}

}  // namespace

int run_scontrol(Words words) {
    const QueryOptions options(scontrol_usage, scontrol_options, words);
    if (options.answered_help()) return 0;
    if (options.operands.empty()) throw unsupported("scontrol without a command");
    const std::string& command = options.operands.front();
    const Words rest = Words(options.operands).subspan(1);
    if (abbreviates(command, "show", 3)) return show(rest, options);
    if (const auto status = run_scontrol_change(options.operands, options.has("quiet"))) return *status;
    if (abbreviates_any(command, {"hold", "uhold"})) return hold(rest, true, options);
    if (abbreviates(command, "release", 3)) return hold(rest, false, options);
    if (abbreviates(command, "version", 4)) {
        print(fmt::format("slurm {}\n", slurm_version));
        return 0;
    }
    if (abbreviates(command, "ping", 3)) {
        print(
            fmt::format("Slurmctld(primary) at {} is UP\n", Client::enclosing().ask<Status>(Describe{}).settings.name));
        return 0;
    }
    if (abbreviates_any(command,
                        {"completing", "create", "delete", "listpids", "notify", "pidinfo", "reboot", "reconfigure",
                         "requeuehold", "resume", "shutdown", "suspend", "top", "update", "wait_job", "write"})) {
        throw unsupported(command);
    }
    throw bare("invalid keyword: " + command);
}

}  // namespace gemello
