#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <iterator>
#include <map>
#include <set>

#include "base/hostlist.h"
#include "base/ids.h"
#include "base/text.h"
#include "live/complaints.h"
#include "request/notation.h"
#include "slurm/cluster.h"
#include "slurm/job_view.h"
#include "slurm/typed_line.h"

namespace gemello {
namespace {

constexpr QueryOption scancel_options[] = {
    {{"account", 'A', "NAME", "only jobs of this account"}, "SCANCEL_ACCOUNT"},
    {{"batch", 'b', "", "signal only the batch script's shell"}, "SCANCEL_BATCH"},
    {{"ctld", 0, "", "no effect"}},
    {{"full", 'f', "", "signal the batch script, its children and the steps"}, "SCANCEL_FULL"},
    {{"hurry", 'H', "", "no effect: there is no burst buffer"}},
    {{"interactive", 'i', "", "ask before each job"}, "SCANCEL_INTERACTIVE"},
    {{"jobname", 0, "NAME", "as --name"}},
    {{"me", 0, "", "only your jobs"}},
    {{"name", 'n', "NAME", "only jobs of this name"}, "SCANCEL_NAME"},
    {{"nodelist", 'w', "NODES", "only jobs on these nodes, or on those in this file"}},
    {{"partition", 'p', "NAME", "only jobs in this partition"}, "SCANCEL_PARTITION"},
    {{"qos", 'q', "NAME", "only jobs of this QOS"}, "SCANCEL_QOS"},
    {{"quiet", 'Q', "", "say nothing of jobs that have ended"}},
    {{"reservation", 'R', "NAME", "only jobs in this reservation"}},
    {{"signal", 's', "SIGNAL", "send this to the job's steps, in place of cancelling it"}},
    {{"state", 't', "STATE", "only jobs in this state"}, "SCANCEL_STATE"},
    {{"user", 'u', "NAME", "only jobs of this user"}, "SCANCEL_USER"},
    {{"verbose", 'v', "", "say what is done"}, "SCANCEL_VERBOSE"},
    {{"wckey", 0, "KEY", "only jobs with this key"}, "SCANCEL_WCKEY"},
    {{"sibling", 0, "X"}},
};

/// Each filter, with its name in Slurm's complaint that no job passes them.
constexpr std::pair<std::string_view, std::string_view> scancel_filters[] = {
    {"account", "account"},     {"name", "job_name"},  {"nodelist", "nodelist"},
    {"partition", "partition"}, {"qos", "qos"},        {"reservation", "reservation"},
    {"state", "state"},         {"user", "user_name"}, {"wckey", "wckey"}};

constexpr std::string_view not_yet_running = "Job can not be altered now, try again later";

/// Slurm exits with the low byte of the error's number.
int exit_status_of(std::string_view cause) {
    if (cause == complaint::denied) return 210;
    if (cause == complaint::no_such_job) return 225;
    if (cause == not_yet_running) return 228;
    if (cause == complaint::already_done) return 229;
    return cause.ends_with("heterogeneous job") ? 60 : 1;
}

Signal signal_of(const QueryOptions& options) {
    Signal signal;
    if (const auto name = options.value("signal")) {
        signal.number = parse_signal(*name).value_or(0);
        if (signal.number == 0) throw bare_error("Unknown job signal: " + *name);
    }
    if (options.has("batch")) signal.target = Signal::Target::batch_shell;
    if (options.has("full")) signal.target = Signal::Target::everything;
    return signal;
}

std::vector<std::string> sorted_hosts(std::string list) {
    if (list.find('/') != std::string::npos) list = read_hostlist_file(list);
    auto hosts = expand_hostlist(list);
    std::ranges::sort(hosts);
    return hosts;
}

/// Jobs that share a line in `scancel`'s messages.
struct CancelTarget {
    std::string label;
    std::vector<JobId> jobs;
};

/// One run of `scancel`.
class Cancellation {
public:
    Cancellation(const QueryOptions& options, std::vector<JobName> names)
        : options_(options),
          signal_(signal_of(options)),
          names_(std::move(names)),
          hosts_(sorted_hosts(options.value("nodelist").value_or(""))),
          verbose_(options.has("verbose") && !options.has("quiet")) {
        for (const auto& [option, word] : scancel_filters) {
            if (const auto value = options.value(option)) filters_ += fmt::format("{}={} ", word, *value);
        }
        if (const auto word = options.value("state")) {
            state_ = canonical_state(*word);
            if (!state_) {
                throw bare_error(fmt::format(
                    "Invalid job state specified: {}\nValid job states are PENDING, RUNNING, and SUSPENDED", *word));
            }
        }
        if (names_.empty() && filters_.empty()) throw SlurmError("No job identification provided");
    }

    int run() {
        listing_ = client_.ask<Listing>(query_for(names_));
        if (const auto user = options_.value("user"); user && !is_known_user(client_, listing_, *user)) {
            throw SlurmError("Invalid user name: " + *user);
        }
        // Slurm looks the jobs up first unless it has only ids to cancel.
        const bool plain = filters_.empty() && !options_.has("interactive") &&
                           (signal_.number == 0 || signal_.number == SIGKILL) &&
                           std::ranges::none_of(names_, [](const JobName& name) { return name.step.has_value(); });
        if (names_.empty()) add_each(select_jobs(listing_, {}));
        for (const JobName& name : names_) plain ? add_whole(name) : add_checked(name);
        if (verbose_ && !filters_.empty() && !matched_) {
            say("scancel: error: No active jobs match ALL job filters, including: " + filters_);
        }
        send();
        return status_;
    }

private:
    [[nodiscard]] bool passes(const JobView& view) const {
        const auto is = [&](std::string_view option, const std::string& text) {
            return options_.value(option).value_or(text) == text;
        };
        const JobRequest& request = view.request();
        const bool active = view.job->state == JobState::pending || view.job->is_active() || view.job->next_run;
        return active && options_.admits("account", view.terms().account) && is("name", request.name) &&
               is("partition", view.partition()) && options_.admits("qos", view.qos()) &&
               is("reservation", request.reservation) && is("wckey", view.submission->launch.wckey) &&
               (is("user", request.user) || is("user", std::to_string(view.ids().uid))) &&
               (!state_ || state_ == view.state()) && (hosts_.empty() || has_any_host(view.job->nodelist, hosts_));
    }

    [[nodiscard]] bool confirmed(std::string_view kind, const std::string& label, const JobView& view) const {
        if (!options_.has("interactive")) return true;
        for (;;) {
            print(fmt::format("Cancel {}_id={} name={} partition={} [y/n]? ", kind, label, view.request().name,
                              view.partition()));
            std::fflush(stdout);
            const auto line = read_typed_line();
            if (!line) return false;
            const std::string answer = to_lower(trim(line->text));
            if (answer.starts_with('y') || answer.starts_with('n')) return answer.starts_with('y');
        }
    }

    void announce(std::string_view kind, const std::string& label) const {
        if (!verbose_) return;
        const char* part = kind == "step" ? "" : options_.has("full") ? "full " : options_.has("batch") ? "batch " : "";
        say(fmt::format("scancel: {} {}{} {}",
                        signal_.number == 0 ? "Terminating" : fmt::format("Signal {} to", signal_.number), part, kind,
                        label));
    }

    void complain(const std::string& label, std::string_view cause) {
        const bool gone = cause == complaint::no_such_job || cause == complaint::already_done;
        if (!gone || verbose_) say(fmt::format("scancel: error: Kill job error on job id {}: {}", label, cause));
        if (!gone) status_ = std::max(status_, exit_status_of(cause));
    }

    void add_whole(const JobName& name) {
        auto views = select_jobs(listing_, {&name, 1});
        // Until a heterogeneous job starts, its first component stands for all of it.
        if (name.het_offset == 0 && !views.empty() && views.front().job->state == JobState::pending) {
            views = select_jobs(listing_, std::vector{JobName{name.id}});
        }
        CancelTarget& target = targets_.emplace_back(CancelTarget{name.text()});
        for (const JobView& view : views) {
            if (!view.job->is_over()) target.jobs.push_back(view.job->id);
        }
        announce("job", target.label);
        if (target.jobs.empty())
            complain(target.label, views.empty() ? complaint::no_such_job : complaint::already_done);
    }

    void add_checked(const JobName& name) {
        auto views = select_jobs(listing_, {&name, 1});
        std::erase_if(views, [](const JobView& view) {
            return view.job->is_over() || (view.job->completing && !view.job->next_run);
        });
        if (views.empty()) {
            if (!options_.has("quiet")) {
                say(fmt::format("scancel: error: Kill job error on job {}: {}",
                                name.step ? fmt::format("step id {}.{}", name.text(), *name.step) : "id " + name.text(),
                                complaint::no_such_job));
            }
            status_ = std::max(status_, 1);
        }
        if (!name.step) {
            add_each(std::move(views));
            return;
        }
        for (const JobView& view : views) {
            if (passes(view)) signal_step(view, *name.step);
        }
    }

    void add_each(std::vector<JobView> views) {
        std::erase_if(views, [&](const JobView& view) { return !passes(view); });
        matched_ = matched_ || !views.empty();
        std::map<std::pair<JobId, std::int32_t>, JobId> ids;
        for (const JobView& view : views) ids[{view.job->submission, view.job->task.value_or(0)}] = view.job->id;
        fold_arrays(views);
        std::stable_partition(views.begin(), views.end(),
                              [](const JobView& view) { return view.job->state == JobState::pending; });
        for (const JobView& view : views) {
            CancelTarget target{view.id()};
            if (!confirmed("job", target.label, view)) continue;
            announce("job", target.label);
            for (const std::int32_t task : view.tasks) target.jobs.push_back(ids.at({view.job->submission, task}));
            if (view.tasks.empty()) target.jobs.push_back(view.job->id);
            targets_.push_back(std::move(target));
        }
    }

    void signal_step(const JobView& view, std::int32_t step) {
        matched_ = true;
        const std::string label = fmt::format("{}.{}", view.id(), step);
        if (view.job->state == JobState::pending || !confirmed("step", label, view)) return;
        announce("step", label);
        Signal request = signal_;
        request.jobs = {view.job->id};
        request.step = step;
        const auto is_it = [&](const Step& one) { return one.id == step && !one.end; };
        auto failures = std::vector<Outcome>{{view.job->id, std::string(complaint::no_such_job)}};
        if (std::ranges::any_of(steps_of(listing_, *view.job), is_it))
            failures = client_.ask<Outcomes>(request).failures;
        for (const Outcome& failure : failures) {
            say(fmt::format("scancel: error: Kill job error on job step id {}: {}", view.id(), failure.error));
            status_ = std::max(status_, exit_status_of(failure.error));
        }
    }

    /// All jobs go in one request, so that none of them starts in the place of another.
    void send() {
        std::map<JobId, const std::string*> labels;
        Signal request = signal_;
        for (const CancelTarget& target : targets_) {
            for (const JobId id : target.jobs) {
                if (labels.emplace(id, &target.label).second) request.jobs.push_back(id);
            }
        }
        // As Slurm does, wait for a named job to start before giving up its signal: ten times, for ever longer.
        std::set<const std::string*> told;
        for (unsigned pause = 5; !request.jobs.empty(); ++pause) {
            const auto outcomes = client_.ask<Outcomes>(request);
            request.jobs.clear();
            for (const auto& [id, cause] : outcomes.failures) {
                const bool waits = cause == complaint::pending;
                if (waits && names_.empty()) continue;
                if (waits && pause < 15) {
                    request.jobs.push_back(id);
                } else if (told.insert(labels.at(id)).second) {
                    complain(*labels.at(id), waits ? not_yet_running : cause);
                }
            }
            if (!request.jobs.empty()) sleep(pause);
        }
    }

    const QueryOptions& options_;
    Signal signal_;
    std::vector<JobName> names_;
    std::vector<std::string> hosts_;
    bool verbose_;
    std::string filters_;  ///< As Slurm lists them; empty for none.
    std::optional<std::string> state_;
    Client client_ = Client::enclosing();
    Listing listing_;
    std::vector<CancelTarget> targets_;
    bool matched_ = false;
    int status_ = 0;
};

}  // namespace

int run_scancel(Words words) {
    QueryOptions options("scancel [OPTION...] [JOB[_TASK][.STEP]...]", scancel_options, words);
    if (options.answered_help()) return 0;
    options.alias("jobname", "name");
    if (options.later_of("user", "me") == "me") options.set("user", user_name());
    auto names = parse_job_names(options.operands, "Invalid job id ");
    for (const JobName& name : names) {
        if (name.step == batch_step) throw SlurmError(fmt::format("Invalid job id {}.batch", name.text()));
    }
    return Cancellation(options, std::move(names)).run();
}

}  // namespace gemello
