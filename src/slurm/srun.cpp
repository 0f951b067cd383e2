#include <fmt/core.h>

#include <algorithm>

#include "base/ids.h"
#include "live/process.h"
#include "slurm/step_run.h"

namespace gemello {
namespace {

/// A step of its own job takes all of it.
StepRequest whole_job(const JobOptions& options, const JobRecord& job) {
    const Geometry& asked = options.request.geometry;
    const auto nodes = static_cast<std::int32_t>(amount(job.tres, "node"));
    StepRequest request{{.min_nodes = nodes,
                         .max_nodes = nodes,
                         .tasks = asked.tasks,
                         .cpus_per_task = asked.cpus_per_task,
                         .tasks_per_node = asked.tasks_per_node,
                         .gpus_per_task = asked.gpus_per_task,
                         .overcommit = asked.overcommit}};
    if (asked.tasks == 0 && asked.gpus_per_task > 0) request.geometry.tasks = asked.gpus / asked.gpus_per_task;
    return request;
}

/// In a job, variables repeat the job's options, and yield where the step's own contradict them.
StepRequest part_of_job(const JobOptions& options) {
    Geometry geometry = options.request.geometry;
    if (!options.stated("mem") && !options.stated("mem-per-cpu")) geometry.memory_per = MemoryPer::unset;
    const bool gpus_per_node_stated = options.stated("gres") || options.stated("gpus-per-node");
    if (!options.stated("gpus")) geometry.gpus = 0;
    if (!gpus_per_node_stated && (geometry.gpus > 0 || options.stated("gpus-per-task"))) geometry.gpus_per_node = 0;
    if (!options.stated("gpus-per-task") && (geometry.gpus > 0 || gpus_per_node_stated)) geometry.gpus_per_task = 0;
    const StepOptions& step = options.step;
    const bool exact = step.exact || geometry.exclusive || geometry.cpus_per_task > 0;
    return {std::move(geometry), step.relative, exact, step.overlap, step.no_gpus};
}

News find_job(Client& client, JobId id) {
    client.follow({id});
    Reply reply = client.receive();
    auto* news = std::get_if<News>(&reply);
    if (news != nullptr && !news->job.is_over()) return std::move(*news);
    throw SlurmError(
        fmt::format("Unable to confirm allocation for job {}: {}", index(id),
                    news != nullptr ? "Job/step already completing or completed" : "Invalid job id specified"));
}

Step start_step(const Applicant& applicant, Client& client, const StartStep& request) {
    const auto job = index(request.job);
    const auto failure = [&](std::string_view cause) {
        return SlurmError(fmt::format("Unable to create step for job {}: {}", job, cause));
    };
    bool waited = false;
    for (Reply reply = client.call(request);; reply = client.receive()) {
        if (auto* step = std::get_if<Step>(&reply)) {
            if (waited) applicant.inform(fmt::format("Step created for job {}", job));
            return std::move(*step);
        }
        if (const auto* refused = std::get_if<Refused>(&reply)) {
            throw refused->by_client ? SlurmError(refused->message) : failure(refused->message);
        }
        if (applicant.options.client.immediate) throw failure("Requested nodes are busy");
        if (!std::exchange(waited, true)) {
            applicant.inform(
                fmt::format("Job {} step creation temporarily disabled, retrying (Requested nodes are busy)", job));
        }
    }
}

int run_step(const Applicant& applicant, Client& client, const News& news, const StartStep& request) {
    const Step step = start_step(applicant, client, request);
    client.follow({.job = step.job, .owns_job = !applicant.options.step.job, .step = step.id});
    const EndStep end = run_tasks(applicant, client, news, step);
    // Without a line to the daemon, the twin has stopped.
    if (client.fd() >= 0) client.call(end);
    return end.status;
}

}  // namespace

int run_srun(Words words) {
    Applicant applicant(Submitter::srun, words);
    if (applicant.answered_help()) return 0;
    applicant.resolve();
    const JobOptions& options = applicant.options;
    const auto& operands = applicant.operands();
    if (operands.empty() && !options.client.test_only) {
        throw SlurmError("No command given to execute.", 1, SlurmError::Style::fatal);
    }
    std::string name = operands.empty() ? "srun" : std::filesystem::path(operands.front()).filename().string();
    if (options.stated("job-name")) name = options.request.name;
    Client client = Client::enclosing();
    if (options.step.job && !options.client.test_only) {
        if (options.refusal) throw SlurmError(std::string(options.refusal->message()));
        const JobId id = *options.step.job;
        return exit_code(
            run_step(applicant, client, find_job(client, id), {id, fresh_token(), name, part_of_job(options)}));
    }
    const auto accepted = applicant.submit(client, name);
    if (!accepted) return 0;
    const JobId id = accepted->job.id;
    const News news = applicant.await_start(client, id);
    const int status = run_step(applicant, client, news, {id, fresh_token(), name, whole_job(options, news.job)});
    if (client.fd() >= 0) client.call(Relinquish{id, status});
    return exit_code(status);
}

}  // namespace gemello
