#include "slurm/sacct_filter.h"

#include <fmt/core.h>
#include <grp.h>

#include <algorithm>
#include <limits>

#include "base/hostlist.h"
#include "base/units.h"
#include "request/notation.h"
#include "slurm/field_table.h"

namespace gemello {
namespace {

std::vector<JobName> sacct_job_names(std::string text) {
    // The twin's jobs have no extern step, so this one names none.
    constexpr std::string_view outer = ".extern";
    for (std::size_t at = 0; (at = text.find(outer)) != text.npos;)
        text.replace(at + 1, outer.size() - 1, std::to_string(std::numeric_limits<std::int32_t>::max()));
    try {
        return parse_job_names(std::array{text}, "Bad job/step specified: ");
    } catch (const SlurmError& error) {
        throw fatal_error(error.what());
    }
}

std::string accounted_state(const std::string& word) {
    if (const auto state = parse_state(word)) return std::string(state_name(*state));
    const auto other = canonical_state(word);
    if (!other) throw fatal_error(fmt::format("unrecognized job state value '{}'", word));
    if (other != "RESIZING" && other != "REVOKED")
        throw fatal_error(fmt::format("job state {} is not supported / accounted", word));
    return *other;
}

bool has_any_of(const std::vector<std::string>& wanted, std::string_view list) {
    return wanted.empty() ||
           std::ranges::any_of(split(list, ','), [&](std::string_view item) { return lists(wanted, item); });
}

/// Of jobs that came in the same second, Slurm lists arrays last, and what is left of an array after its tasks.
auto accounting_order(const AccountingRow& row) {
    const JobRecord& job = *row.job;
    return std::tuple(row.submission->time, job.task.has_value(), job.submission, !row.tasks.empty(), job.task,
                      job.restarts);
}

}  // namespace

AccountingFilter::AccountingFilter(const QueryOptions& options, AccountingContext& context)
    : names(sacct_job_names(options.joined("jobs"))),
      options_(options),
      context_(context),
      accounts_(all("accounts")),
      associations_(all("associations")),
      constraints_(all("constraints")),
      groups_(all("group", "gid")),
      job_names_(all("name")),
      nodes_(expand_hostlist(options.value("nodelist").value_or(""))),
      partitions_(all("partition")),
      qos_(all("qos")),
      reasons_(all("reason")),
      users_(all("user", "uid")),
      cpus_(range("ncpus", "cpu")),
      node_counts_(range("nnodes", "node")) {
    std::ranges::sort(nodes_);
    for (const std::string& word : all("state")) states_.push_back(accounted_state(word));
    for (const std::string& name : qos_) {
        std::vector<std::string> known;
        for (const Qos& qos : context.directory().machine.qos) known.push_back(qos.name);
        if (lists(known, name)) continue;
        say(fmt::format("sacct: error: You gave a bad qos '{}'. Valid QOS's are {}", name, join(known, ",")));
        throw fatal_error("problem processing qos list");
    }
    read_window();
    read_owners();
    read_time_limits();
}

std::vector<std::string> AccountingFilter::all(std::string_view option, std::string_view other) const {
    return list_items(options_.joined(option) + ',' + options_.joined(other));
}

AccountingFilter::Range AccountingFilter::range(std::string_view option, std::string_view what) const {
    const auto text = options_.value(option);
    if (!text) return {};
    const std::size_t dash = text->find('-');
    const auto least = parse_count(text->substr(0, dash));
    const auto most = dash == text->npos ? least : parse_count(text->substr(dash + 1));
    if (!least || !most)
        throw SlurmError(fmt::format("Invalid numeric value \"{}\" for requested {} range.", *text, what));
    return {*least, *most};
}

void AccountingFilter::read_window() {
    const auto read = [&](const std::string& text) {
        const auto time = parse_time_point(text, now_, Leaning::today);
        if (!time) throw bare_error("Invalid time specification (pos=0): " + text);
        return *time;
    };
    const auto start = options_.value("starttime");
    const auto end = options_.value("endtime");
    const bool by_state = !states_.empty();
    from = start ? read(*start) : !names.empty() ? Instant() : by_state ? now_ : read("today");
    to = end ? read(*end) : by_state && start ? from : now_;
    if (from > to) {
        throw SlurmError(fmt::format("Start time ({}) requested is after end time ({}).", format_local_time(from),
                                     format_local_time(to)));
    }
}

void AccountingFilter::read_owners() {
    if (options_.has("allusers") || users_ == std::vector<std::string>{"-1"}) users_.clear();
    for (const std::string& user : users_) {
        if (user != user_name() && !context_.directory().knows_user(user)) throw SlurmError("Invalid user id: " + user);
    }
    for (const std::string& group : groups_) {
        if (getgrnam(group.c_str()) == nullptr && !context_.directory().knows_user(group))
            throw SlurmError("Invalid group id: " + group);
    }
    const bool everyone = options_.has("allusers") || options_.has("user") || options_.has("uid") || !names.empty() ||
                          current_caller().role == Caller::Role::administrator;
    if (!everyone) users_.push_back(user_name());
}

void AccountingFilter::read_time_limits() {
    const auto read = [&](const std::string& text) {
        const auto limit = parse_slurm_duration(text);
        if (!limit) throw SlurmError("Invalid time limit specification");
        return Seconds(std::chrono::ceil<std::chrono::minutes>(*limit)).count();
    };
    if (const auto least = options_.value("timelimit-min"))
        time_limits_ = {read(*least), read(options_.value("timelimit-max").value_or(*least))};
}

ListJobs AccountingFilter::query() const {
    // Whether a job is a component, and of what, is known only from the listing.
    ListJobs query = options_.has("whole-hetjob") ? ListJobs{} : query_for(names);
    query.history = true;
    query.since = from;
    return query;
}

bool AccountingFilter::is_named(const JobName& name, const JobView& view) const {
    const auto whole = options_.value("whole-hetjob");
    const Submission& submission = *view.submission;
    if (!whole || submission.het_size == 0) return name.names(view);
    if (equal_ignoring_case(*whole, "no")) return name.names(*view.job);
    return name.id >= submission.het_leader() && index(name.id) < index(submission.het_leader()) + submission.het_size;
}

bool AccountingFilter::meets(Instant first, std::optional<Instant> last) const {
    return first <= to && last.value_or(never) >= from;
}

bool AccountingFilter::was_in_state(const JobView& view, const std::string& state) const {
    const JobRecord& job = *view.job;
    // It leaves a state at the instant that it enters the next.
    const auto before = [](std::optional<Instant> time) { return time ? std::optional(*time - Seconds(1)) : time; };
    const auto eligible = view.eligible();
    if (state == "PENDING") return eligible && meets(*eligible, before(job.start ? job.start : job.end));
    const bool suspended = job.state == JobState::suspended;
    if (state == "RUNNING") return job.start && meets(*job.start, before(suspended ? job.suspend_time : job.end));
    if (state == "SUSPENDED") {
        if (!job.suspend_time) return false;
        return suspended ? meets(*job.suspend_time, never)
                         : meets(*job.suspend_time - job.suspended_for, before(job.suspend_time));
    }
    // The default window is the present instant, at which no job ends.
    if (names.empty() && !options_.has("starttime") && !options_.has("endtime")) return false;
    return state == state_name(job.state) && job.end && meets(*job.end, job.end);
}

bool AccountingFilter::is_in_time(const JobView& view) const {
    if (!states_.empty())
        return std::ranges::any_of(states_, [&](const auto& state) { return was_in_state(view, state); });
    // A job that was never eligible is shown only to those who name it.
    if (!names.empty()) return meets(view.submission->time, view.job->end);
    const auto eligible = view.eligible();
    return eligible && meets(*eligible, view.job->end);
}

bool AccountingFilter::admits(const AccountingRow& row) const {
    const JobRequest& request = row.request();
    const auto is_asked = [&](const std::string& feature) {
        return request.geometry.constraint.find(feature) != std::string::npos;
    };
    return is_in_time(row) && has_any_of(accounts_, row.terms().account) && has_any_of(partitions_, row.partition()) &&
           has_any_of(qos_, row.qos()) && (job_names_.empty() || lists(job_names_, request.name)) &&
           (reasons_.empty() || lists(reasons_, row.last_reason())) &&
           has_any_of(users_, fmt::format("{},{}", request.user, row.ids().uid)) &&
           has_any_of(groups_, fmt::format("{},{}", row.ids().group, row.ids().gid)) &&
           (associations_.empty() || lists(associations_, context_.association_id(row))) &&
           (nodes_.empty() || has_any_host(row.job->nodelist, nodes_)) && std::ranges::all_of(constraints_, is_asked) &&
           cpus_.has(row.count("cpu")) && node_counts_.has(row.start() ? row.count("node") : 0) &&
           time_limits_.has(row.time_limit().count()) && !options_.has("wckeys");
}

std::vector<AccountingRow> AccountingFilter::jobs(const Listing& listing) const {
    const bool cuts = options_.has("truncate");
    const auto row_of = [&](const JobView& view, std::span<const Step> steps) {
        return AccountingRow{view, steps, steps, &context_, cuts ? from : Instant(), cuts ? to : never};
    };
    const auto is_wanted = [&](const JobView& view) {
        return names.empty() || std::ranges::any_of(names, [&](const JobName& name) { return is_named(name, view); });
    };
    const bool by_components = options_.has("whole-hetjob");
    auto views = select_jobs(listing, by_components ? std::span<const JobName>() : names);
    drop_withdrawn_tasks(listing, views);
    std::erase_if(
        views, [&](const JobView& view) { return (by_components && !is_wanted(view)) || !admits(row_of(view, {})); });
    if (!options_.has("array")) fold_waiting_tasks(views);
    std::vector<AccountingRow> rows;
    rows.reserve(views.size());
    for (const JobView& view : views) rows.push_back(row_of(view, steps_of(listing, *view.job)));
    for (const EarlierRun& run :
         options_.has("duplicates") ? std::span(listing.earlier) : std::span<const EarlierRun>()) {
        const AccountingRow row = row_of({&listing.submission_of(run.job), &run.job, now_}, run.steps);
        if (is_wanted(row) && admits(row)) rows.push_back(row);
    }
    std::ranges::stable_sort(rows, {}, accounting_order);
    return rows;
}

bool AccountingFilter::shows(const AccountingRow& row) const {
    const Step* step = row.step;
    if (options_.has("allocations")) return step == nullptr;
    if (step != nullptr && states_.empty() && !meets(step->start, step->end)) return false;
    if (step != nullptr && !nodes_.empty() && !has_any_host(row.nodelist(), nodes_)) return false;
    if (std::ranges::none_of(names, [](const JobName& name) { return name.step.has_value(); })) return true;
    return std::ranges::any_of(names, [&](const JobName& name) {
        return is_named(name, row) && (!name.step || (step != nullptr && name.step == step->id));
    });
}

}  // namespace gemello
