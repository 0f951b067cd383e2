#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/hostlist.h"
#include "base/ids.h"
#include "base/text.h"
#include "slurm/cluster.h"
#include "slurm/queue_order.h"
#include "slurm/rest_json.h"
#include "slurm/squeue_fields.h"

namespace gemello {
namespace {

constexpr QueryOption squeue_options[] = {
    {{"account", 'A', "NAMES", "only jobs of these accounts"}, "SQUEUE_ACCOUNT"},
    {{"all", 'a', "", "no effect: jobs of hidden partitions are always listed"}},
    {{"array", 'r', "", "a line for each task of an array"}, "SQUEUE_ARRAY"},
    {{"array-unique", 0, "", "no effect: tasks that differ have their own lines"}},
    {{"federation", 0, "", "no effect: the twin is in no federation"}},
    {{"Format", 'O', "FIELDS", "fields by name, such as JobID:12,Name"}, "SQUEUE_FORMAT2"},
    {{"format", 'o', "FORMAT", "fields by letter, such as '%.18i %j'"}, "SQUEUE_FORMAT"},
    {{"hide", 0, "", "no effect: jobs of hidden partitions are always listed"}},
    {{"iterate", 'i', "SECONDS", "report again and again"}},
    {{"jobs", 'j', "[JOBS]", "only these jobs"}},
    {{"json", 0, "", "all jobs, as JSON"}},
    {{"licenses", 'L', "NAMES", "only jobs that ask for these licenses"}, "SQUEUE_LICENSES"},
    {{"long", 'l', "", "more fields"}},
    {{"me", 0, "", "only your jobs"}},
    {{"name", 'n', "NAMES", "only jobs of these names"}, "SQUEUE_NAMES"},
    {{"noconvert", 0, "", "print memory in MiB"}},
    {{"nodelist", 'w', "NODES", "only jobs on these nodes"}},
    {{"noheader", 'h', "", "no line of titles"}},
    {{"partition", 'p', "NAMES", "only jobs in these partitions"}, "SQUEUE_PARTITION"},
    {{"priority", 'P', "", "a line for each partition of a pending job"}, "SQUEUE_PRIORITY"},
    {{"qos", 'q', "NAMES", "only jobs of these QOS"}, "SQUEUE_QOS"},
    {{"reservation", 'R', "NAME", "only jobs in this reservation"}},
    {{"sibling", 0, "", "no effect: the twin is in no federation"}},
    {{"sort", 'S', "FIELDS", "the order, such as P,-i"}, "SQUEUE_SORT"},
    {{"start", 0, "", "pending jobs, with when they are expected to start"}},
    {{"states", 't', "STATES", "only jobs in these states, or all"}, "SQUEUE_STATES"},
    {{"steps", 's', "[STEPS]", "steps in place of jobs"}},
    {{"user", 'u', "NAMES", "only jobs of these users"}, "SQUEUE_USERS"},
    {{"verbose", 'v', "", "print the date first"}},
    {{"yaml"}},
};

constexpr std::string_view squeue_synopsis = R"(Usage: squeue [-A account] [--clusters names] [-i seconds] [--job jobid]
              [-n name] [-o format] [-p partitions] [--qos qos]
              [--reservation reservation] [--sort fields] [--start]
              [--step step_id] [-t states] [-u user_name] [--usage]
              [-L licenses] [-w nodes] [--federation] [--local] [--sibling]
	      [-ahjlrsv])";

/// Slurm has these second spellings. In the table, they would make every abbreviation of the first ambiguous.
std::vector<std::string> respelled(Words words) {
    constexpr std::pair<std::string_view, std::string_view> spellings[] = {
        {"--accounts", "--account"}, {"--nodes", "--nodelist"}, {"--partitions", "--partition"}, {"--users", "--user"}};
    std::vector<std::string> result(words.begin(), words.end());
    for (std::string& word : result) {
        for (const auto& [second, first] : spellings) {
            if (word.substr(0, word.find('=')) == second) word.replace(0, second.size(), first);
        }
    }
    return result;
}

/// Nothing for all.
std::optional<std::set<std::string>> wanted_states(const QueryOptions& options) {
    if (!options.has("states")) {
        if (options.has("start")) return {{"PENDING"}};
        return {{"PENDING", "RUNNING", "SUSPENDED", "COMPLETING"}};
    }
    std::set<std::string> states;
    for (const std::string& word : options.list("states")) {
        if (equal_ignoring_case(word, "all")) return std::nullopt;
        if (const auto state = canonical_state(word)) {
            states.insert(*state);
            continue;
        }
        throw bare_error(
            fmt::format("squeue: error: Invalid job state specified: {}\nsqueue: error: Valid job states include: "
                        "PENDING,RUNNING,SUSPENDED,COMPLETED,CANCELLED,FAILED,TIMEOUT,NODE_FAIL,PREEMPTED,BOOT_FAIL,"
                        "DEADLINE,OUT_OF_MEMORY,COMPLETING,CONFIGURING,RESIZING,RESV_DEL_HOLD,REQUEUED,REQUEUE_FED,"
                        "REQUEUE_HOLD,REVOKED,SIGNALING,SPECIAL_EXIT,STAGE_OUT,STOPPED\n",
                        word));
    }
    return states;
}

/// The values of `--jobs` and `--steps`, of which the later may stand as a word of its own.
std::vector<JobName> named_jobs(const QueryOptions& options) {
    const std::string_view last = options.later_of("jobs", "steps");
    const std::size_t taken = last.empty() ? 0 : 1;
    if (options.operands.size() > taken) {
        throw bare_error(
            fmt::format("squeue: error: Unrecognized option: {}\n{}", options.operands[taken], squeue_synopsis));
    }
    const auto words_of = [&](std::string_view name) {
        return name == last && !options.operands.empty() ? options.operands : options.list(name);
    };
    std::vector<JobName> steps;
    for (const std::string& word : words_of("steps")) {
        for (const std::string_view part : split(word, ',')) {
            const auto name = JobName::parse(part);
            if (!name || !name->step) throw SlurmError(fmt::format("Invalid job_step id: {}.??", part));
            steps.push_back(*name);
        }
    }
    auto jobs = parse_job_names(std::vector{join(words_of("jobs"), ",")}, "Invalid job id: ");
    // Slurm reads no further than a job's number and task.
    for (JobName& job : jobs) job.step = job.het_offset = std::nullopt;
    return steps.empty() ? jobs : steps;
}

Layout queue_layout(const QueryOptions& options, std::span<const Field<QueueRow>> fields) {
    if (options.stated("format") && options.stated("Format"))
        throw SlurmError("-O (--Format) is incompatible with -o (--format)");
    if (options.stated("format") && options.has("long")) {
        throw fatal_error("Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.");
    }
    const bool steps = options.has("steps");
    const auto holds = [&](std::string_view name) {
        return options.stated(name) || (options.has(name) && !steps && !options.has("start") && !options.has("long"));
    };
    std::string format = steps                  ? "%.15i %.8j %.9P %.8u %.9M %N"
                         : options.has("start") ? "%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R"
                         : options.has("long")  ? "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R"
                                                : "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R";
    const bool by_name = options.stated("Format") || (holds("Format") && !holds("format"));
    if (by_name || holds("format")) format = options.value(by_name ? "Format" : "format").value_or("");
    Layout layout = (by_name ? parse_long_format : parse_format)(names_of(fields), format);
    if (steps && format == "%all") layout.columns.back().suffix = "|";
    for (const std::string& name : layout.unknown) {
        say(fmt::format("squeue: error: Invalid job {}format specification: {}", steps ? "step " : "", name));
    }
    return layout;
}

/// What `squeue` was asked to print.
class QueueReport {
public:
    explicit QueueReport(const QueryOptions& options)
        : options_(options),
          fields_(options.has("steps") ? step_fields() : job_fields()),
          names_(named_jobs(options)),
          states_(wanted_states(options)),
          layout_(queue_layout(options, fields_)) {
        if (!options.has("nodelist") && !options.has("priority") && !shows("Cluster")) return;
        const auto status = client_.ask<Status>(Describe{});
        cluster_ = status.settings.name;
        nodes_ = expand_hostlist(options.value("nodelist").value_or(""));
        if (nodes_.empty() && !options.has("priority")) return;
        const Machine machine = machine_of(status.settings, status.operations);
        for (const Partition& partition : machine.partitions) tiers_[partition.name] = partition.priority_tier;
        for (const std::string& node : nodes_) {
            if (!machine.nodes.find(node)) throw SlurmError("Invalid node name " + node);
        }
        std::ranges::sort(nodes_);
    }

    void show() {
        const Listing listing = fetch();
        for (const std::string& user : options_.list("user")) {
            if (!is_known_user(client_, listing, user)) say(fmt::format("squeue: error: Invalid user: {}\n", user));
        }
        const bool header = !options_.has("noheader");
        if (header && (options_.has("long") || options_.has("iterate") || options_.has("verbose"))) print_date();
        if (header && options_.has("clusters")) print(fmt::format("CLUSTER: {}\n", options_.cluster()));
        const bool steps = options_.has("steps");
        if (names_.size() == 1 && listing.jobs.empty() && !steps) {
            throw bare_error("slurm_load_jobs error: Invalid job id specified");
        }
        QueueRows rows = steps ? step_rows(listing) : job_rows(listing);
        print_table(fields_, layout_, {}, header);
        sort_queue(rows, fields_, queue_order(options_));
        print_table(fields_, layout_, rows, false);
        const auto is_held_back = [](const QueueRow& row) { return row.job->reason == "HostJobLimit"; };
        if (header && isatty(STDOUT_FILENO) != 0 && std::ranges::any_of(rows, is_held_back)) say(host_limit_advice);
    }

private:
    [[nodiscard]] bool shows(std::string_view name) const {
        return std::ranges::any_of(layout_.columns,
                                   [&](const Column& column) { return fields_[column.field].name.name == name; });
    }

    Listing fetch() {
        ListJobs query = query_for(names_);
        query.only_running = options_.has("steps");
        query.forecast = options_.has("start");
        const bool looks_ahead = shows("StartTime") || shows("EndTime") || shows("SchedNodes");
        return looks_ahead && !query.forecast ? list_with_due_forecasts(client_, query) : client_.ask<Listing>(query);
    }

    [[nodiscard]] bool asks_for_license(const JobView& view) const {
        return std::ranges::any_of(split(view.request().licenses, ','), [&](std::string_view license) {
            return options_.admits("licenses", license.substr(0, license.find(':')));
        });
    }

    [[nodiscard]] QueueRows job_rows(const Listing& listing) const {
        auto views = select_jobs(listing, names_, options_);
        const bool licensed = options_.has("licenses");
        // As in Slurm, a list that is given as an empty word names no job.
        if (names_.empty() && !options_.operands.empty()) views.clear();
        std::erase_if(views, [&](const JobView& view) {
            return (states_ && !states_->contains(view.state())) || (licensed && !asks_for_license(view));
        });
        drop_withdrawn_tasks(listing, views);
        if (!options_.has("array")) fold_waiting_tasks(views);
        const bool convert = !options_.has("noconvert");
        const bool by_partition = options_.has("priority");
        QueueRows rows;
        rows.reserve(views.size());
        for (JobView& view : views) {
            if (view.tasks.size() == 1 && names_one_task(view)) view.tasks.clear();
            const std::string_view partitions = view.partition();
            if (!by_partition) {
                rows.push_back({std::move(view), partitions, cluster_, convert});
                continue;
            }
            for (const std::string_view one : split(partitions, ',')) {
                const auto tier = tiers_.find(one);
                if (options_.admits("partition", one))
                    rows.push_back({view, one, cluster_, convert, tier != tiers_.end() ? tier->second : 1});
            }
        }
        return rows;
    }

    [[nodiscard]] bool names_one_task(const JobView& view) const {
        return std::ranges::any_of(names_,
                                   [&](const JobName& name) { return !name.tasks.empty() && name.names(view); });
    }

    /// Of the filters, Slurm applies only these to steps.
    [[nodiscard]] QueueRows step_rows(const Listing& listing) const {
        QueueRows rows;
        for (JobView view : select_jobs(listing, names_)) {
            const std::string& user = view.request().user;
            if (!options_.admits("partition", view.partition()) ||
                !options_.admits("user", fmt::format("{},{}", user, view.ids().uid))) {
                continue;
            }
            for (const Step& step : steps_of(listing, *view.job)) {
                view.step = &step;
                const auto names_it = [&](const JobName& name) {
                    return name.names(view) && name.step.value_or(step.id) == step.id;
                };
                if (step.end || (!names_.empty() && std::ranges::none_of(names_, names_it))) continue;
                if (nodes_.empty() || has_any_host(view.nodelist(), nodes_))
                    rows.push_back({view, view.partition(), cluster_});
            }
        }
        return rows;
    }

    const QueryOptions& options_;
    std::span<const Field<QueueRow>> fields_;
    std::vector<JobName> names_;
    std::optional<std::set<std::string>> states_;
    std::map<std::string, std::int64_t, std::less<>> tiers_;
    Layout layout_;
    Client client_ = Client::enclosing();
    std::string cluster_;
    std::vector<std::string> nodes_;  ///< Sorted.
};

}  // namespace

int run_squeue(Words words) {
    QueryOptions options("squeue [OPTION...]", squeue_options, respelled(words));
    if (options.has("usage")) {
        print(fmt::format("{}\n", squeue_synopsis));
        return 0;
    }
    if (options.answered_help()) return 0;
    if (options.has("json")) return print_jobs_as_json();
    if (options.later_of("user", "me") == "me") options.set("user", user_name());
    const std::string interval = options.value("iterate").value_or("");
    const unsigned seconds = parse_number<unsigned>(interval).value_or(0);
    if (options.has("iterate") && seconds == 0) {
        throw bare_error(fmt::format("squeue: error: --iterate={}\n", interval));
    }
    QueueReport report(options);
    report_every(seconds, [&] { report.show(); });
    return 0;
}

}  // namespace gemello
