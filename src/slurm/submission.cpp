#include "slurm/submission.h"

#include <fmt/core.h>
#include <pwd.h>

#include <algorithm>

#include "base/hostlist.h"
#include "base/ids.h"
#include "base/text.h"
#include "live/complaints.h"
#include "live/environment.h"
#include "live/node_view.h"
#include "request/option_checks.h"
#include "slurm/cluster.h"
#include "slurm/pyxis.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

std::string known_gres() {
    Client client = Client::enclosing();
    const Machine machine = ClusterView(client).machine;
    std::string text;
    if (offers_gpus(machine)) text = "gpu[[:type]:count]\n";
    for (const std::string& name : machine.gres) text += name + "[[:type]:count]\n";
    return text;
}

void check_clusters(Client& client, Submitter submitter, const std::string& list) {
    const std::string ours = client.ask<Status>(Describe{}).settings.name;
    bool found = false;
    for (const std::string_view name : list.empty() ? std::vector<std::string_view>(1) : split(list, ',')) {
        const bool known = name == "all" || equal_ignoring_case(name, ours);
        if (!known) say(fmt::format("{}: error: No cluster '{}' known by database.", submitter_name(submitter), name));
        found = found || known;
    }
    if (found) return;
    throw SlurmError(
        fmt::format("'{}' can't be reached now, or it is an invalid entry for --cluster.  Use 'sacctmgr list "
                    "clusters' to see available clusters.",
                    list));
}

/// What `scontrol show job` prints as `Command`.
std::string shown_command(Submitter submitter, std::vector<std::string> operands) {
    if (operands.empty() || submitter == Submitter::salloc) return "";
    if (submitter == Submitter::srun) return operands.front();
    if (!operands.front().starts_with('.')) operands.front() = fs::absolute(operands.front());
    return join(operands, " ");
}

}  // namespace

void limit_to_rights(JobOptions& options) {
    JobRequest& request = options.request;
    if (current_caller().role == Caller::Role::administrator) {
        if (request.priority == 0) request.held = true;
        if (request.held) request.priority.reset();
        const auto uid = parse_number<uid_t>(options.client.user);
        const passwd* entry = uid ? getpwuid(*uid) : nullptr;
        if (uid && entry == nullptr) throw SlurmError("Invalid --uid specification", 255);
        if (uid) options.client.user = entry->pw_name;
        return;
    }
    for (const char* name : {"uid", "gid"}) {
        if (options.find(name) != nullptr) throw SlurmError(fmt::format("--{} only permitted by root user", name), 255);
    }
    request.priority.reset();
    if (options.launch.reboot) options.refusal = {complaint::denied, "rebooting of nodes is only allowed for admins"};
}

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
    components = resolve_components(submitter_, line_, directives, twin_time());
    for (JobOptions& component : components) settle(component);
    options = std::move(components.front());
    components.erase(components.begin());
    line_.operands = options.operands;
}

void Applicant::settle(JobOptions& component) const {
    const std::string_view program = submitter_name(submitter_);
    if (component.client.text) {
        print(*component.client.text + (component.find("gres") != nullptr ? known_gres() : ""));
        throw SlurmError("", component.client.text_status, SlurmError::Style::silent);
    }
    limit_to_rights(component);
    std::string& directory = component.launch.directory;
    directory = directory.empty() ? fs::current_path() : fs::absolute(directory);
    write_all(STDERR_FILENO, printed_warnings(submitter_, component));
    if (component.client.verbosity == 0) return;
    for (const std::string& line : defined_options(component)) say(fmt::format("{}: {}", program, line));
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
    for (const JobOptions& component : components) {
        paths.push_back(component.launch.directory);
        if (!component.operands.empty()) paths.push_back(component.operands.front());
    }
    std::ranges::move(container_paths(options), std::back_inserter(paths));
    // Where the user's programs, libraries and temporary files are, if that is anywhere below /tmp.
    std::string places = variable("TMPDIR");
    for (const std::string& entry : Environment::current().entries) {
        const std::size_t equals = entry.find('=');
        if (entry.substr(0, equals).ends_with("PATH")) (places += ':') += entry.substr(equals + 1);
    }
    for (const std::string_view place : split(places, ':')) {
        std::error_code ignored;
        if (place.starts_with("/tmp/") && place != "/tmp/" && fs::exists(place, ignored)) paths.emplace_back(place);
    }
    return paths;
}

int chosen_status(const char* variable_name) {
    const int status = parse_number<std::uint8_t>(variable(variable_name)).value_or(0);
    return status != 0 ? status : 1;
}

SlurmError Applicant::rejection(const Refused& refused) const {
    constexpr std::array<std::string_view, 3> leads{
        "Batch job submission failed: ", "Unable to allocate resources: ", "Job submit/allocate failed: "};
    if (!refused.detail.empty()) say(fmt::format("{}: error: {}", submitter_name(submitter_), refused.detail));
    const int status = chosen_status("SLURM_EXIT_ERROR");
    if (refused.by_client) return SlurmError(refused.message, status);
    if (options.client.test_only) return bare_error("allocation failure: " + refused.message);
    const SlurmError error(std::string(leads[index(submitter_)]) + refused.message, status);
    return refused.job ? followed_by_revocation(error, *refused.job) : error;
}

SlurmError Applicant::followed_by_revocation(SlurmError error, JobId job) const {
    if (submitter_ != Submitter::salloc) return error;
    write_all(STDERR_FILENO, error.render(submitter_name(submitter_)));
    inform(fmt::format("Job allocation {} has been revoked.", index(job)));
    error.style = SlurmError::Style::silent;
    return error;
}

Submission Applicant::submission_of(const JobOptions& component, const std::string& name) const {
    if (component.refusal) throw rejection({component.refusal->words, component.refusal->detail});
    if (!components.empty() && !component.request.array.tasks.empty()) {
        throw rejection({std::string(Refusal{Refusal::Code::invalid_array}.message())});
    }
    const bool batch = submitter_ == Submitter::sbatch;
    Submission submission{.token = fresh_token(),
                          .batch = batch,
                          .owned = !batch && !options.client.no_shell,
                          .request = component.request,
                          .launch = component.launch,
                          .command = shown_command(submitter_, component.operands),
                          .command_line = fmt::format("{} {}", submitter_name(submitter_), join(words_, " ")),
                          .directory = fs::current_path(),
                          .host = host_name(),
                          .variables = option_variables(component),
                          .shared_tmp = shared_tmp_for(needed_paths())};
    submission.request.user = component.client.user.empty() ? user_name() : component.client.user;
    if (submission.request.name.empty()) submission.request.name = name;
    return submission;
}

Accepted Applicant::send(Client& client, Submit request) const {
    Reply reply = client.call(std::move(request));
    if (const auto* refused = std::get_if<Refused>(&reply)) throw rejection(*refused);
    auto& accepted = std::get<Accepted>(reply);
    if (!accepted.notice.empty()) inform(accepted.notice);
    return std::move(accepted);
}

void Applicant::rehearse(Client& client, std::span<const Submission> parts) const {
    std::vector<JobRecord> jobs;
    for (const Submission& part : parts) jobs.push_back(send(client, {part, {}, true}).job);
    // `sbatch` sums up a heterogeneous job in one line.
    const bool summed = submitter_ == Submitter::sbatch && jobs.size() > 1;
    Instant start = twin_time();
    std::int64_t cpus = 0;
    std::vector<std::string> nodes;
    for (const JobRecord& job : jobs) {
        start = std::max(start, job.start.value_or(start));
        cpus += amount(job.tres, "cpu");
        std::ranges::move(expand_hostlist(job.nodelist), std::back_inserter(nodes));
        if (summed) continue;
        inform(fmt::format("Job {} to start at {} using {} processors on nodes {} in partition {}", index(job.id),
                           format_local_time(job.start.value_or(start)), amount(job.tres, "cpu"), job.nodelist,
                           job.partition));
    }
    if (!summed) return;
    std::ranges::sort(nodes);
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
    inform(fmt::format("Job {} to start at {} using {} processors on {}", index(jobs.front().id),
                       format_local_time(start), cpus, compress_hostlist(nodes)));
}

std::optional<Accepted> Applicant::submit(Client& client, const std::string& name, Script script) const {
    if (options.find("clusters") != nullptr || options.find("cluster") != nullptr) {
        check_clusters(client, submitter_, options.launch.cluster);
    }
    std::vector<Submission> parts{submission_of(options, name)};
    for (const JobOptions& component : components) parts.push_back(submission_of(component, name));
    if (options.client.test_only) {
        rehearse(client, parts);
        return std::nullopt;
    }
    return send(client, {std::move(parts.front()), std::move(script), false, {parts.begin() + 1, parts.end()}});
}

}  // namespace gemello
