#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "base/text.h"
#include "live/client.h"
#include "slurm/columns.h"
#include "slurm/job_view.h"

namespace gemello {
namespace {

constexpr QueryOption sprio_options[] = {
    {{"federation", 0, "", "no effect: the twin is in no federation"}},
    {{"format", 'o', "FORMAT", "fields by letter, such as \"%.15i %.10Y\""}, "SPRIO_FORMAT"},
    {{"jobs", 'j', "JOBS", "only these jobs"}},
    {{"long", 'l', "", "all factors, and not only those that have a weight"}},
    {{"noheader", 'h', "", "no line of titles"}},
    {{"norm", 'n', "", "factors from 0 to 1, without their weights"}},
    {{"partition", 'p', "NAMES", "only in these partitions"}},
    {{"sibling", 0, "", "no effect: the twin is in no federation"}},
    {{"sort", 'S', "KEYS", "order by these fields' letters, such as r,-y"}},
    {{"user", 'u', "USERS", "only jobs of these users"}},
    {{"verbose", 'v', "", "no effect"}},
    {{"weights", 'w', "", "show the factors' weights"}},
};

/// A line of `sprio`: a job in one partition, or without a job the weights.
struct PriorityLine {
    const Priority* weights = nullptr;
    PriorityFactors factors;
    const JobRequest* request = nullptr;
};

using Ranked = const PriorityLine&;

template <double PriorityFactors::*Factor, std::int64_t Priority::*Weight>
std::string normalized(Ranked r) {
    const std::int64_t weight = r.weights->*Weight;
    return r.request == nullptr ? std::to_string(weight) : fmt::format("{:.7f}", weight > 0 ? r.factors.*Factor : 0);
}

template <double PriorityFactors::*Factor, std::int64_t Priority::*Weight>
std::string weighted(Ranked r) {
    const auto weight = static_cast<double>(r.weights->*Weight);
    return fmt::format("{:.0f}", r.request == nullptr ? weight : r.factors.*Factor * weight);
}

std::string of_job(Ranked r, const std::string& text, const char* for_weights = "") {
    return r.request != nullptr ? text : for_weights;
}

/// Those that count, in the order of Slurm's resources.
std::string tres_factors(Ranked r, bool with_weights) {
    constexpr std::array<std::string_view, 4> first{"cpu", "mem", "node", "billing"};
    std::multimap<std::ptrdiff_t, std::string> items;
    for (std::size_t position = 0; position < r.factors.tres.size(); ++position) {
        const auto& [name, weight] = r.weights->weight_tres[position];
        const double factor = r.factors.tres[position];
        if (factor * weight == 0) continue;
        items.emplace(
            std::ranges::find(first, name) - first.begin(),
            with_weights ? fmt::format("{}={:.0f}", name, factor * weight) : fmt::format("{}={:.2f}", name, factor));
    }
    std::string text;
    for (const auto& [rank, item] : items) text += (text.empty() ? "" : ",") + item;
    return text;
}

/// Slurm repeats its configuration's text, so these are spelled as its manual spells them.
std::string tres_weights(const Priority& weights) {
    std::vector<std::string> items;
    for (const auto& [name, weight] : weights.weight_tres) {
        const std::size_t capitals = name == "cpu" ? 3 : name.starts_with("gres/") ? 4 : 1;
        items.push_back(fmt::format("{}{}={}", to_upper(name.substr(0, capitals)), name.substr(capitals), weight));
    }
    return or_else(join(items, ","));
}

// clang-format off
constexpr Field<PriorityLine> priority_fields[] = {
    {{'a', "", "AGE"}, normalized<&PriorityFactors::age, &Priority::weight_age>},
    {{'A', "", "AGE"}, weighted<&PriorityFactors::age, &Priority::weight_age>},
    {{'b', "", "ASSOC"}, normalized<&PriorityFactors::association, &Priority::weight_association>},
    {{'B', "", "ASSOC"}, weighted<&PriorityFactors::association, &Priority::weight_association>},
    {{'c', "", "CLUSTER"}, always<"(null)">},
    {{'f', "", "FAIRSHARE"}, normalized<&PriorityFactors::fair_share, &Priority::weight_fair_share>},
    {{'F', "", "FAIRSHARE"}, weighted<&PriorityFactors::fair_share, &Priority::weight_fair_share>},
    {{'i', "", "JOBID"}, [](Ranked r) { return of_job(r, std::to_string(index(r.factors.job)), "Weights"); }},
    {{'j', "", "JOBSIZE"}, normalized<&PriorityFactors::job_size, &Priority::weight_job_size>},
    {{'J', "", "JOBSIZE"}, weighted<&PriorityFactors::job_size, &Priority::weight_job_size>},
    {{'N', "", "NICE"}, [](Ranked r) { return r.request != nullptr ? std::to_string(r.request->nice) : ""; }},
    {{'p', "", "PARTITION"}, normalized<&PriorityFactors::partition_rank, &Priority::weight_partition>},
    {{'P', "", "PARTITION"}, weighted<&PriorityFactors::partition_rank, &Priority::weight_partition>},
    {{'q', "", "QOS"}, normalized<&PriorityFactors::qos, &Priority::weight_qos>},
    {{'Q', "", "QOS"}, weighted<&PriorityFactors::qos, &Priority::weight_qos>},
    {{'r', "", "PARTITION"}, [](Ranked r) { return r.factors.partition; }},
    {{'S', "", "SITE"}, [](Ranked r) { return of_job(r, "0", "1"); }},
    {{'t', "", "TRES"}, [](Ranked r) { return of_job(r, tres_factors(r, false)); }},
    {{'T', "", "TRES"}, [](Ranked r) { return r.request != nullptr ? tres_factors(r, true) : tres_weights(*r.weights); }},
    {{'u', "", "USER"}, [](Ranked r) { return r.request != nullptr ? r.request->user : ""; }},
    {{'y', "", "PRIORITY"}, [](Ranked r) { return of_job(r, fmt::format("{:.14f}", std::ldexp(static_cast<double>(r.factors.priority), -32))); }},
    {{'Y', "", "PRIORITY"}, [](Ranked r) { return of_job(r, std::to_string(r.factors.priority)); }},
};
// clang-format on

std::string sprio_format(const QueryOptions& options, const Priority& weights) {
    if (const auto format = options.value("format")) return *format;
    const bool all = options.has("long");
    const bool plain = options.has("norm");
    std::string format =
        fmt::format("%.15i %9r {}{}", all || options.has("user") ? "%.8u " : "", plain ? "%10y" : "%.10Y %.10S");
    const std::pair<char, std::int64_t> factors[] = {
        {'a', weights.weight_age},      {'b', weights.weight_association}, {'f', weights.weight_fair_share},
        {'j', weights.weight_job_size}, {'p', weights.weight_partition},   {'q', weights.weight_qos}};
    for (const auto& [letter, weight] : factors) {
        if (all || weight > 0)
            format += plain ? fmt::format(" %10{}", letter) : to_upper(fmt::format(" %.10{}", letter));
    }
    if (all && !plain) format += " %.11N";
    return format + (!all && weights.weight_tres.empty() ? "" : plain ? " %20t" : " %.20T");
}

std::set<JobId> sprio_job_ids(const QueryOptions& options) {
    std::set<JobId> ids;
    for (const std::string& word : options.list("jobs")) {
        const auto number = parse_number<std::uint32_t>(word);
        if (!number) throw SlurmError("Invalid job id: " + word);
        ids.insert(JobId{*number});
    }
    return ids;
}

/// Of the jobs that wait in the queue itself. What is left of an array has one line, under the array's id.
std::vector<PriorityLine> priority_lines(const Listing& listing, const Priorities& priorities,
                                         const Priority& weights) {
    const Instant now = twin_time();
    std::set<std::pair<JobId, std::string>> seen;
    std::vector<PriorityLine> lines;
    for (PriorityFactors factors : priorities.rows) {
        const auto job = std::ranges::lower_bound(listing.jobs, factors.job, {}, &JobRecord::id);
        if (job == listing.jobs.end() || job->id != factors.job) continue;
        const JobView view{&listing.submission_of(*job), &*job, now};
        const JobRequest& request = view.request();
        if (request.priority || view.eligible().value_or(never) > now) continue;
        if (job->task && job->restarts == 0) factors.job = job->submission;
        if (seen.emplace(factors.job, factors.partition).second) lines.push_back({&weights, factors, &request});
    }
    sort_by(lines, false, [](Ranked line) {
        const auto named = split(line.request->partition, ',');
        return std::pair(line.factors.job, std::ranges::find(named, line.factors.partition) - named.begin());
    });
    return lines;
}

void sort_priority_lines(std::vector<PriorityLine>& lines, std::string_view keys) {
    for (const SortKey& key : parse_sort(keys)) {
        const auto* field =
            std::ranges::find(priority_fields, key.letter, [](const auto& one) { return one.name.letter; });
        if (field == std::end(priority_fields))
            throw SlurmError(fmt::format("Invalid sort specification: {}", key.letter));
        sort_by(lines, key.descending, [&](Ranked line) {
            const std::string text = field->text(line);
            return std::pair(parse_number<double>(text), text);
        });
    }
}

}  // namespace

int run_sprio(Words words) {
    const QueryOptions options("sprio [OPTION...]", sprio_options, words);
    if (options.answered_help()) return 0;
    options.refuse_operands();
    const auto ids = sprio_job_ids(options);
    Client client = Client::enclosing();
    const auto status = client.ask<Status>(Describe{});
    const Priority weights = machine_of(status.settings, status.operations).priority;
    const Layout layout = parse_format(names_of<PriorityLine>(priority_fields), sprio_format(options, weights));
    for (const std::string& name : layout.unknown) say("sprio: error: Invalid job format specification: " + name);
    if (options.has("weights")) {
        print_table<PriorityLine>(priority_fields, layout, {{&weights}}, !options.has("noheader"));
        return 0;
    }
    const auto priorities = client.ask<Priorities>(ListPriorities{});
    const auto listing = client.ask<Listing>(ListJobs{});
    auto lines = priority_lines(listing, priorities, weights);
    std::erase_if(lines, [&](Ranked line) {
        const std::string& user = line.request->user;
        return (!ids.empty() && !ids.contains(line.factors.job)) ||
               !options.admits("partition", line.factors.partition) ||
               !options.admits("user", fmt::format("{},{}", user, ids_of(user).uid));
    });
    if (lines.empty() && !ids.empty()) {
        print("Unable to find jobs matching user/id(s) specified\n");
        return 0;
    }
    sort_priority_lines(lines, options.value("sort").value_or(""));
    print_table<PriorityLine>(priority_fields, layout, lines, !options.has("noheader"));
    return 0;
}

}  // namespace gemello
