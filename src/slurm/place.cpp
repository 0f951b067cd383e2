#include "slurm/place.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/ids.h"
#include "base/text.h"
#include "live/complaints.h"
#include "live/environment.h"
#include "live/step_layout.h"
#include "placement/views.h"
#include "request/batch_script.h"
#include "request/option_checks.h"
#include "slurm/idle_job.h"
#include "slurm/step_placement.h"
#include "slurm/step_programs.h"

namespace gemello {
namespace {

constexpr std::int64_t most_placed_tasks = 1'000'000;

/// Asks the questions that `sbatch` and `srun` would, in their order.
class Rehearsal {
public:
    Rehearsal(const MachineChoice& choice, const PlaceOptions& options)
        : choice_(choice),
          options_(options),
          in_twin_(StateFolder::enclosing() && choice.name.empty() && choice.overrides.empty()) {}

    PlacedStep place() {
        StepPart part = find_part();
        const auto layout = lay_out_step(step_request(part, {}), held_nodes(part.news.job, part.news.topologies), {});
        if (const auto* refused = std::get_if<Refused>(&layout)) {
            throw SlurmError(fmt::format("{}{}Unable to create step: {}", refused->detail,
                                         refused->detail.empty() ? "" : "\n", refused->message));
        }
        part.step = std::get<Step>(layout);
        part.step.job = part.news.job.id;
        part.step.id = part.news.job.steps;
        if (part.step.task_count() > most_placed_tasks)
            throw Error(fmt::format("place shows at most {} tasks", with_commas(most_placed_tasks)));
        return {part.news.cluster, part.news.job.partition, part.news.site.binds_tasks, place_tasks(part)};
    }

    Submitter speaker = Submitter::srun;  ///< Of an error.
    bool reading = true;                  ///< An error is one of usage.

private:
    StepPart find_part() {
        const bool describes_job = !options_.job.empty() || !options_.script.empty();
        // The enclosing job's variables say nothing of another job.
        if (environment_.get("SLURM_JOB_ID") && (describes_job || !in_twin_))
            std::erase_if(environment_.entries, [](const std::string& entry) { return entry.starts_with("SLURM_"); });
        std::optional<News> job;
        if (describes_job) {
            job = job_on_idle_machine(machine(), read(Submitter::sbatch, {}), "Batch job submission failed: ");
            describe_job(environment_, job->cluster, job->submission, job->job);
        }
        JobOptions step = read(Submitter::srun, options_.srun);
        if (step.step.multi_prog && step.request.geometry.tasks == 0 && !step.operands.empty())
            step.request.geometry.tasks = count_program_tasks(step.operands.front());
        if (!job && step.step.job) job = running_job(*step.step.job);
        const bool own_job = !job;
        if (own_job) job = job_on_idle_machine(machine(), step, "Unable to allocate resources: ");
        if (step.refusal) throw SlurmError(step.refusal->words);
        // Nothing asks this client anything.
        return {std::move(step), Client(StateFolder("/")), std::move(*job), own_job};
    }

    JobOptions read(Submitter submitter, Words words) {
        speaker = submitter;
        reading = true;
        std::vector<GivenOption> others = submitter == Submitter::sbatch ? directives() : std::vector<GivenOption>();
        std::ranges::move(read_variables(submitter, environment_.entries), std::back_inserter(others));
        auto components = resolve_components(submitter, read_command_line(submitter, words), others, twin_time());
        JobOptions& options = components.front();
        if (components.size() > 1 || !options.step.het_groups.empty())
            throw Error("place takes one component of a heterogeneous job at a time");
        if (options.client.text) throw bare_error(std::string(trim(*options.client.text)));
        write_all(STDERR_FILENO, printed_warnings(submitter, options));
        reading = false;
        return std::move(options);
    }

    [[nodiscard]] std::vector<GivenOption> directives() const {
        std::vector<GivenOption> given;
        if (!options_.script.empty()) given = read_directives(read_script(options_.script), options_.script);
        std::string line = options_.job;
        std::ranges::replace(line, '\n', ' ');
        for (GivenOption& option : read_directives(fmt::format("#!/bin/sh\n#SBATCH {}\n", line), "--job")) {
            option.origin = GivenOption::Origin::command_line;
            given.push_back(std::move(option));
        }
        return given;
    }

    [[nodiscard]] Machine machine() const {
        if (!in_twin_) return load_machine(choice_);
        const auto status = Client::enclosing().ask<Status>(Describe{});
        return machine_of(status.settings, status.operations);
    }

    [[nodiscard]] News running_job(JobId id) const {
        if (!in_twin_) throw Error("--jobid names a job of the enclosing `gemello shell`, without --machine or --set");
        Client client = Client::enclosing();
        client.follow({id});
        Reply reply = client.receive();
        auto* news = std::get_if<News>(&reply);
        if (news != nullptr && news->job.is_active()) return std::move(*news);
        throw SlurmError(fmt::format("Unable to confirm allocation for job {}: {}", index(id),
                                     news == nullptr                        ? complaint::no_such_job
                                     : news->job.state == JobState::pending ? complaint::pending
                                                                            : complaint::already_done));
    }

    const MachineChoice& choice_;
    const PlaceOptions& options_;
    bool in_twin_;
    Environment environment_ = Environment::current();
};

}  // namespace

int run_place(const MachineChoice& choice, const PlaceOptions& options) {
    Rehearsal rehearsal(choice, options);
    try {
        const PlacedStep step = rehearsal.place();
        options.page.deliver(options.json ? placement_json(step) : draw_placement(step), "placement",
                             [&] { return JsonObject().add_json("placement", placement_diagram(step)); });
        return 0;
    } catch (const SlurmError& error) {
        write_all(STDERR_FILENO, error.render(submitter_name(rehearsal.speaker)));
        return rehearsal.reading ? 2 : 1;
    }
}

}  // namespace gemello
