#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <cstring>
#include <set>

#include "base/ids.h"
#include "base/text.h"
#include "live/complaints.h"
#include "live/process.h"
#include "slurm/step_environment.h"
#include "slurm/step_programs.h"
#include "slurm/step_run.h"
#include "slurm/step_tally.h"

namespace gemello {
namespace {

std::string step_name(const JobOptions& options) {
    if (options.stated("job-name")) return options.request.name;
    return options.operands.empty() ? "srun" : std::filesystem::path(options.operands.front()).filename().string();
}

/// Settles what must be known before a job is asked for.
void prepare_component(JobOptions& options) {
    if (options.client.test_only) return;
    if (options.operands.empty()) throw fatal_error("No command given to execute.");
    if (options.step.pty && isatty(STDIN_FILENO) == 0) {
        say(fmt::format(
            "srun: error: ioctl(TIOCGWINSZ): {}\nsrun: error: Not using a pseudo-terminal, disregarding --pty option",
            std::strerror(errno)));
        options.step.pty = false;
    }
    if (!options.step.multi_prog) return;
    std::int32_t& tasks = options.request.geometry.tasks;
    const std::int32_t named = count_program_tasks(options.operands.front());
    if (tasks == 0) tasks = named;
}

StepPart part_in(JobOptions options, Client client, JobId id, bool own_job) {
    client.follow({id});
    Reply reply = client.receive();
    auto* news = std::get_if<News>(&reply);
    if (news != nullptr && !news->job.is_over())
        return {std::move(options), std::move(client), std::move(*news), own_job};
    say(fmt::format("srun: error: Unable to confirm allocation for job {}: {}", index(id),
                    news != nullptr ? complaint::already_done : complaint::no_such_job));
    throw bare_error(
        fmt::format("srun: Check SLURM_JOB_ID environment variable. Expired or invalid job {}", index(id)));
}

/// A part for each component of the command line and each of its `--het-group`s.
std::vector<StepPart> find_parts(const std::vector<JobOptions>& components, JobId job, bool own_job) {
    std::vector<StepPart> parts;
    const auto add = [&](const JobOptions& options, std::int32_t offset) {
        parts.push_back(
            part_in(options, Client::enclosing(), JobId{static_cast<std::uint32_t>(index(job) + offset)}, own_job));
    };
    add(components.front(), 0);
    if (components.size() == 1 && components.front().step.het_groups.empty()) return parts;
    const StepPart leader = std::move(parts.front());
    parts.clear();
    const std::int32_t last = std::max(leader.news.submission.het_size - 1, 0);
    std::set<std::int32_t> used;
    for (std::int32_t position = 0; position < std::ssize(components); ++position) {
        const JobOptions& options = components[position];
        if (options.step.het_groups.empty() && last == 0) {
            add(options, 0);
            continue;
        }
        if (options.step.het_groups.empty() && position > last) {
            throw SlurmError(fmt::format(
                "Attempt to run a job step with het group value of {}, but the job allocation has maximum value of {}",
                position, last));
        }
        for (const std::int32_t group :
             options.step.het_groups.empty() ? std::vector{position} : options.step.het_groups) {
            if (group > last)
                throw SlurmError(
                    fmt::format("Requested het-group offset exceeds highest hetjob index ({} > {})", group, last));
            if (!used.insert(group).second) throw fatal_error("Duplicate het groups in single srun not supported");
            add(options, group);
        }
    }
    return parts;
}

StepDetails step_details(const StepPart& part, Words words) {
    const LaunchOptions& launch = part.options.launch;
    const std::string distribution = distribution_of(part);
    return {.submit_line = "srun " + join(words, " "),
            .time_limit = part.options.request.time_limit,
            .distribution = to_upper(distribution.substr(0, 1)) + distribution.substr(1),
            .host = host_name(),
            .pid = getpid(),
            .tres_per_step = launch.tres_per_job,
            .tres_per_node =
                launch.tres_per_node.empty() ? part.news.submission.launch.tres_per_node : launch.tres_per_node,
            .tres_per_task = launch.tres_per_task,
            .clocks = part.options.request.clocks,
            .cpu_freq = launch.cpu_freq};
}

SlurmError step_failure(JobId job, std::string_view cause) {
    return SlurmError(fmt::format("Unable to create step for job {}: {}", index(job), cause));
}

Reply await_room(const Applicant& applicant, StepPart& part) {
    const JobId job = part.news.job.id;
    const std::optional<Seconds>& patience = part.options.client.immediate;
    if (!patience)
        applicant.inform(
            fmt::format("Job {} step creation temporarily disabled, retrying (Requested nodes are busy)", index(job)));
    SignalReader signals{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    // A bare `--immediate` reads as one second.
    const int timeout_ms = !patience ? -1
                           : *patience <= Seconds(1)
                               ? 0
                               : static_cast<int>(std::min(*patience, Seconds(INT_MAX / 1000)).count()) * 1000;
    for (;;) {
        const auto ready = wait_readable(std::array{part.client.fd(), signals.fd()}, timeout_ms);
        if (ready[1]) {
            applicant.inform(fmt::format("Cancelled pending job step with signal {}", signals.next().number));
            throw step_failure(job, complaint::already_done);
        }
        if (!ready[0]) throw step_failure(job, "Requested nodes are busy");
        Reply reply = part.client.receive();
        if (std::holds_alternative<Step>(reply) && !patience)
            applicant.inform(fmt::format("Step created for job {}", index(job)));
        if (std::holds_alternative<Step>(reply) || std::holds_alternative<Refused>(reply)) return reply;
    }
}

void start_parts(const Applicant& applicant, std::vector<StepPart>& parts, Words words) {
    std::vector<std::string> taken;
    for (StepPart& part : parts) {
        const JobId job = part.news.job.id;
        StartStep request{job, fresh_token(), step_name(part.options), step_request(part, taken),
                          step_details(part, words)};
        if (job != parts.front().news.job.id) request.id = parts.front().step.id;
        Reply reply = part.client.call(request);
        if (std::holds_alternative<StepWaits>(reply)) reply = await_room(applicant, part);
        if (const auto* refused = std::get_if<Refused>(&reply)) {
            if (!refused->detail.empty()) say("srun: error: " + refused->detail);
            throw refused->by_client ? SlurmError(refused->message) : step_failure(job, refused->message);
        }
        part.step = std::get<Step>(std::move(reply));
        part.client.follow({.job = job, .owns_job = part.own_job, .step = part.step.id});
        if (part.news.submission.het_size > 0) continue;
        for (const NodePart& node : part.step.nodes) taken.push_back(node.name);
    }
}

/// `--prolog` or `--epilog`, which gets the step's command as its arguments. Returns its exit code.
int run_srun_script(const Applicant& applicant, const std::vector<StepPart>& parts, const std::string& program,
                    std::string_view context) {
    if (program.empty()) return 0;
    if (access(program.c_str(), R_OK | X_OK) != 0) {
        applicant.inform(fmt::format("Access denied for {}: {}", program, std::strerror(errno)));
        return 0;
    }
    const Environment own = Environment::current();
    Environment environment = step_environment(parts.front(), parts);
    environment.set("SLURM_SCRIPT_CONTEXT", context);
    environment.install();
    std::vector<std::string> command = parts.front().options.operands;
    command.insert(command.begin(), program.find('/') == std::string::npos ? "./" + program : program);
    int status = 0;
    waitpid(spawn({command}), &status, 0);
    own.install();
    return exit_code(status);
}

/// Tells the daemon, unless the twin has stopped, and returns the worst status.
int report_ends(std::vector<StepPart>& parts, const std::vector<EndStep>& ends) {
    int status = 0;
    for (std::size_t part = 0; part < ends.size(); ++part) {
        if (parts[part].client.fd() >= 0) parts[part].client.call(ends[part]);
        status = worse_status(status, ends[part].status);
    }
    return status;
}

int run_step(const Applicant& applicant, std::vector<StepPart>& parts, Words words) {
    const StepOptions& step = parts.front().options.step;
    StepOutcome outcome;
    try {
        start_parts(applicant, parts, words);
        if (const int code = run_srun_script(applicant, parts, step.prolog, "prolog_srun"); code != 0) {
            throw SlurmError(fmt::format("srun prolog failed rc = {}. Aborting step.", code));
        }
        outcome = run_tasks(applicant, parts);
    } catch (const SlurmError&) {
        for (StepPart& part : parts) {
            if (!part.step.nodes.empty()) part.client.call(EndStep{part.step.job, part.step.id, W_EXITCODE(1, 0)});
        }
        throw;
    }
    const int status = report_ends(parts, outcome.ends);
    run_srun_script(applicant, parts, step.epilog, "epilog_srun");
    return outcome.abort_code != 0 ? W_EXITCODE(outcome.abort_code & UCHAR_MAX, 0) : status;
}

int srun_exit_code(int status) {
    return status == out_of_memory_status ? 1 : exit_code(status);
}

}  // namespace

int run_srun(Words words) {
    Applicant applicant(Submitter::srun, words);
    if (applicant.answered_help()) return 0;
    applicant.resolve();
    JobOptions& options = applicant.options;
    if (options.operands.empty()) options.operands = applicant.operands();
    prepare_component(options);
    for (JobOptions& component : applicant.components) prepare_component(component);
    std::vector<JobOptions> components{options};
    components.insert(components.end(), applicant.components.begin(), applicant.components.end());
    if (options.step.job && !options.client.test_only) {
        if (options.refusal) throw SlurmError(std::string(options.refusal->message()));
        auto parts = find_parts(components, *options.step.job, false);
        return srun_exit_code(run_step(applicant, parts, words));
    }
    Client client = Client::enclosing();
    const auto accepted = applicant.submit(client, step_name(options));
    if (!accepted) return 0;
    const JobId id = accepted->job.id;
    static_cast<void>(applicant.await_start(client, id));
    const auto relinquish = [&](const std::vector<StepPart>& parts, int status) {
        if (parts.front().client.fd() >= 0) client.call(Relinquish{id, status});
    };
    auto parts = find_parts(components, id, true);
    try {
        const int status = run_step(applicant, parts, words);
        relinquish(parts, status);
        return srun_exit_code(status);
    } catch (const SlurmError&) {
        relinquish(parts, W_EXITCODE(1, 0));
        throw;
    }
}

}  // namespace gemello
