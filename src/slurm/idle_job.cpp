#include "slurm/idle_job.h"

#include <fmt/core.h>

#include "base/text.h"
#include "live/core_book.h"
#include "live/translate.h"
#include "request/command_line.h"

namespace gemello {
namespace {

/// For a job that its default partition refuses.
std::string partition_advice(const Machine& machine, Controller& controller, JobRequest request) {
    if (!request.partition.empty()) return "";
    std::vector<std::string> names;
    for (const Partition& partition : machine.partitions) {
        request.partition = partition.name;
        if (std::holds_alternative<Run>(controller.rehearse(request))) names.push_back(partition.name);
    }
    return names.empty() ? "" : "\nIt names no partition, and would run in " + join(names, " or ");
}

}  // namespace

News news_of_run(const Machine& machine, const JobOptions& options, const Admitted& admitted, const Run& run) {
    News news{.submission = {.id = run.id,
                             .request = options.request,
                             .launch = options.launch,
                             .terms = terms_of(machine, admitted, options.request),
                             .variables = option_variables(options)},
              .job = {.id = run.id, .submission = run.id},
              .cluster = machine.name};
    note_run(machine, run, options.request, news.job);
    CoreBook().assign(machine, news.submission, news.job);
    news.site.binds_tasks = machine.site.binds_tasks;
    news.topologies = topologies_of(machine, news.job);
    return news;
}

News job_on_idle_machine(const Machine& machine, const JobOptions& options, std::string_view lead) {
    const auto refusal = [&](const std::string& detail, std::string_view words) {
        return SlurmError(fmt::format("{}{}{}{}", detail, detail.empty() ? "" : "\n", lead, words));
    };
    if (options.refusal) throw refusal(options.refusal->detail, options.refusal->words);
    JobRequest request = options.request;
    request.user = user_name();
    request.dependencies.clear();
    request.deadline.reset();
    Controller controller(machine, {}, twin_time());
    const auto run = controller.rehearse(request);
    if (const auto* refused = std::get_if<Refusal>(&run))
        throw refusal(refused->detail,
                      std::string(refused->message()) + partition_advice(machine, controller, request));
    return news_of_run(machine, options, std::get<Admitted>(controller.check(request)), std::get<Run>(run));
}

}  // namespace gemello
