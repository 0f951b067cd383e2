#include "slurm/submission.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "base/ids.h"
#include "base/text.h"
#include "live/environment.h"
#include "live/node_view.h"
#include "live/process.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

std::string host_name() {
    std::array<char, HOST_NAME_MAX + 1> name{};
    gethostname(name.data(), HOST_NAME_MAX);
    return name.data();
}

}  // namespace

Applicant::Applicant(Submitter submitter, Words words)
    : submitter_(submitter), words_(words), line_(read_command_line(submitter, words)) {}

bool Applicant::answered_help() const {
    for (const GivenOption& option : line_.options) {
        if (option.name != "help" && option.name != "usage" && option.name != "version") continue;
        print(option.name == "version" ? fmt::format("slurm {}\n", slurm_version) : submitter_help(submitter_));
        return true;
    }
    return false;
}

std::optional<std::string> Applicant::command_line_value(std::string_view name) const {
    const auto last = std::ranges::find(line_.options.rbegin(), line_.options.rend(), name, &GivenOption::name);
    return last == line_.options.rend() ? std::nullopt : std::optional(last->value);
}

void Applicant::resolve(std::vector<GivenOption> directives) {
    std::ranges::move(read_variables(submitter_, Environment::current().entries), std::back_inserter(directives));
    std::ranges::copy(line_.options, std::back_inserter(directives));
    options = resolve_options(submitter_, std::move(directives), twin_time());
    std::string& directory = options.launch.directory;
    directory = directory.empty() ? fs::current_path() : fs::absolute(directory);
    for (const std::string& warning : options.warnings) inform(warning);
}

void Applicant::inform(std::string_view text) const {
    if (!options.client.quiet) say(fmt::format("{}: {}", submitter_name(submitter_), text));
}

std::vector<std::string> Applicant::needed_paths() const {
    const LaunchOptions& launch = options.launch;
    std::vector<std::string> paths{fs::current_path(), launch.directory, variable("HOME")};
    for (const std::string& file : {launch.input, launch.output, launch.error})
        paths.push_back(fs::path(launch.directory) / file);
    if (!operands().empty()) paths.push_back(operands().front());
    // Where the user's programs and temporary files are, if that is anywhere below /tmp.
    const std::string places = variable("PATH") + ':' + variable("TMPDIR");
    for (const std::string_view place : split(places, ':')) {
        std::error_code ignored;
        if (place.starts_with("/tmp/") && place != "/tmp/" && fs::exists(place, ignored)) paths.emplace_back(place);
    }
    return paths;
}

SlurmError Applicant::rejection(const Refused& refused) const {
    constexpr std::array<std::string_view, 3> leads{
        "Batch job submission failed: ", "Unable to allocate resources: ", "Job submit/allocate failed: "};
    if (!refused.detail.empty()) say(fmt::format("{}: error: {}", submitter_name(submitter_), refused.detail));
    if (refused.by_client) return SlurmError(refused.message);
    if (options.client.test_only)
        return SlurmError("allocation failure: " + refused.message, 1, SlurmError::Style::bare);
    return SlurmError(std::string(leads[index(submitter_)]) + refused.message);
}

std::optional<Accepted> Applicant::submit(Client& client, const std::string& name, Script script) const {
    if (options.refusal) throw rejection({std::string(options.refusal->message())});
    const bool batch = submitter_ == Submitter::sbatch;
    Submission submission{.token = fresh_token(),
                          .batch = batch,
                          .owned = !batch && !options.client.no_shell,
                          .request = options.request,
                          .launch = options.launch,
                          .command_line = fmt::format("{} {}", submitter_name(submitter_), join(words_, " ")),
                          .directory = fs::current_path(),
                          .host = host_name(),
                          .variables = option_variables(options),
                          .shared_tmp = shared_tmp_for(needed_paths())};
    if (!operands().empty())
        submission.command = batch ? fs::absolute(operands().front()).string() : operands().front();
    submission.request.user = user_name();
    if (submission.request.name.empty()) submission.request.name = name;

    Reply reply = client.call(Submit{std::move(submission), std::move(script), options.client.test_only});
    if (const auto* refused = std::get_if<Refused>(&reply)) throw rejection(*refused);
    auto& accepted = std::get<Accepted>(reply);
    if (!accepted.notice.empty()) inform(accepted.notice);
    if (!options.client.test_only) return std::move(accepted);
    const JobRecord& job = accepted.job;
    inform(fmt::format("Job {} to start at {} using {} processors on nodes {} in partition {}", index(job.id),
                       format_local_time(job.start.value_or(twin_time())), amount(job.tres, "cpu"), job.nodelist,
                       job.partition));
    return std::nullopt;
}

News Applicant::await_start(Client& client, JobId job) const {
    client.follow({.job = job, .owns_job = !options.client.no_shell});
    const std::optional<Seconds>& patience = options.client.immediate;
    for (bool waited = false;; waited = true) {
        const int timeout_ms =
            waited && patience ? static_cast<int>(std::min(*patience, Seconds(INT_MAX / 1000)).count()) * 1000 : -1;
        if (!wait_readable(std::array{client.fd()}, timeout_ms).front()) {
            client.call(Relinquish{job});
            throw rejection({"Requested nodes are busy"});
        }
        News news = std::get<News>(client.receive());
        if (news.job.state == JobState::running) {
            if (waited) inform(fmt::format("job {} has been allocated resources", index(job)));
            return news;
        }
        if (news.job.state != JobState::pending) {
            inform("Job has been cancelled");
            if (submitter_ == Submitter::salloc) inform(fmt::format("Job allocation {} has been revoked.", index(job)));
            throw rejection({"Job/step already completing or completed"});
        }
        if (waited) continue;
        if (news.job.held) inform("Job is in held state, pending scheduler release");
        if (submitter_ == Submitter::salloc) inform(fmt::format("Pending job allocation {}", index(job)));
        inform(fmt::format("job {} queued and waiting for resources", index(job)));
        if (news.job.reason == "HostJobLimit") inform(host_limit_advice);
    }
}

}  // namespace gemello
