#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "base/ids.h"
#include "live/client.h"
#include "request/notation.h"
#include "slurm/job_view.h"

namespace gemello {
namespace {

constexpr QueryOption scancel_options[] = {
    {{"account", 'A', "NAME", "only jobs of this account"}, "SCANCEL_ACCOUNT"},
    {{"batch", 'b', "", "signal only the batch script's shell"}},
    {{"ctld", 0, "", "no effect"}},
    {{"full", 'f', "", "signal the batch script, its children and the steps"}},
    {{"hurry", 'H', "", "no effect"}},
    {{"jobname", 0, "NAME", "as --name"}},
    {{"me", 0, "", "all your jobs"}},
    {{"name", 'n', "NAME", "only jobs of this name"}, "SCANCEL_NAME"},
    {{"nodelist", 'w', "NODES", "only jobs on these nodes"}},
    {{"partition", 'p', "NAME", "only jobs in this partition"}, "SCANCEL_PARTITION"},
    {{"qos", 'q', "NAME", "only jobs of this QOS"}, "SCANCEL_QOS"},
    {{"quiet", 'Q', "", "say nothing of jobs that have ended"}},
    {{"reservation", 'R', "NAME", "only jobs in this reservation"}},
    {{"signal", 's', "SIGNAL", "send this to the job's steps, in place of cancelling it"}},
    {{"state", 't', "STATE", "only jobs in this state"}, "SCANCEL_STATE"},
    {{"user", 'u', "NAME", "only jobs of this user"}, "SCANCEL_USER"},
    {{"verbose", 'v', "", "say what is done"}},
    {{"interactive", 'i'}},
    {{"sibling", 0, "X"}},
    {{"wckey", 0, "X"}},
};

Signal signal_of(const QueryOptions& options) {
    Signal signal;
    if (const auto name = options.value("signal")) {
        const auto number = parse_signal(*name);
        if (!number) throw SlurmError("Unknown job signal: " + *name, 1, SlurmError::Style::bare);
        signal.number = *number;
    }
    if (options.has("batch")) signal.target = Signal::Target::batch_shell;
    if (options.has("full")) signal.target = Signal::Target::everything;
    return signal;
}

void complain(JobId id, std::string_view cause) {
    say(fmt::format("scancel: error: Kill job error on job id {}: {}", index(id), cause));
}

}  // namespace

int run_scancel(Words words) {
    QueryOptions options("scancel [OPTION...] [JOB[_TASK][.STEP]...]", scancel_options, words);
    if (options.answered_help()) return 0;
    options.alias("jobname", "name");
    const Signal signal = signal_of(options);
    const auto names = parse_job_names(options.operands, "Invalid job id ");
    constexpr std::array filters{"account", "me",          "name",  "nodelist", "partition",
                                 "qos",     "reservation", "state", "user"};
    if (names.empty() && std::ranges::none_of(filters, [&](const char* name) { return options.has(name); })) {
        throw SlurmError("No job identification provided");
    }
    const std::string state_word = options.value("state").value_or("");
    const auto state = canonical_state(state_word);
    if (options.has("state") && !state) throw SlurmError("Invalid job state specified: " + state_word);

    Client client = Client::enclosing();
    const auto listing = client.ask<Listing>(query_for(names));
    const bool verbose = options.has("verbose");
    int status = 0;
    const auto send = [&](std::span<const JobName> group, std::optional<std::int32_t> step) {
        Signal request = signal;
        request.step = step;
        for (const JobView& view : select_jobs(listing, group, options)) {
            if (view.job->is_over() || (state && *state != view.state())) continue;
            if (verbose)
                say(fmt::format("scancel: {} job {}", signal.number == 0 ? "Terminating" : "Signalling", view.id()));
            request.jobs.push_back(view.job->id);
            if (view.job->start || signal.number == 0 || signal.number == SIGKILL || group.empty()) continue;
            complain(view.job->id, "Job can not be altered now, try again later");
            status = 1;
        }
        client.ask<Outcomes>(request);
    };
    // Whole jobs go in one request, so that none of them starts in the place of another.
    std::vector<JobName> whole;
    for (const JobName& name : names) {
        name.step ? send({&name, 1}, name.step) : whole.push_back(name);
        if (verbose && std::ranges::none_of(listing.jobs, [&](const JobRecord& job) { return name.names(job); })) {
            complain(name.id, "Invalid job id specified");
        }
    }
    if (names.empty() || !whole.empty()) send(whole, std::nullopt);
    return status;
}

}  // namespace gemello
