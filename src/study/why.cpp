#include "study/why.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/hostlist.h"
#include "base/text.h"
#include "replay/settings_file.h"
#include "study/inquiry.h"
#include "study/run_folder.h"
#include "trace/particulars.h"

namespace gemello {
namespace {

/// The job's row. Of several with its id, that of the first submitted.
JobStory logged_story(const std::filesystem::path& run, const std::string& wanted, std::string& a_task) {
    JobStory story;
    read_job_log(run, [&](const LoggedJob& job) {
        if (a_task.empty() && base_id(job.id) == wanted) a_task = job.id;
        if (!is_id_of(job.id, wanted) || (story.submit && *story.submit <= job.submit)) return;
        story = {std::string(job.id),        std::string(job.user), std::string(job.account),
                 std::string(job.partition), std::string(job.qos),  job.submit};
        story.row = {job.start, job.end, std::string(job.state), std::string(job.nodelist)};
    });
    return story;
}

/// Adds what the other rows show: who had its partition meanwhile, and whose nodes it got.
void add_neighbours(const std::filesystem::path& run, JobStory& story) {
    const std::int64_t submit = *story.submit;
    const JobStory::Row& row = *story.row;
    std::vector<std::string> nodes = expand_hostlist(row.nodelist);
    std::ranges::sort(nodes);
    WaitCause cause{"Unknown", Seconds(row.start - submit)};
    std::vector<std::string> ended;
    read_job_log(run, [&](const LoggedJob& job) {
        const Seconds overlap(std::min(job.end, row.start) - std::max(job.start, submit));
        if (overlap <= Seconds(0) || job.partition != story.partition) return;
        cause.blockers[std::string(job.id)] = {std::string(job.user), std::string(job.account), job.nodes, job.cpus,
                                               overlap};
        if (job.start >= submit) ++cause.went_ahead;
        if (job.submit > submit) ++cause.overtook;
        const auto is_taken_over = [&](const std::string& node) { return std::ranges::binary_search(nodes, node); };
        if (job.end == row.start && std::ranges::any_of(expand_hostlist(job.nodelist), is_taken_over))
            ended.emplace_back(job.id);
    });
    story.causes.push_back(std::move(cause));
    const std::string when =
        ended.empty() ? "" : fmt::format(", when job {:.200} ended there", join(ended, " and job "));
    story.events = {{submit, "submitted", "It was submitted."},
                    {row.start, "started", fmt::format("It started on {:.200}{}.", row.nodelist, when), ended},
                    {row.end, "ended", fmt::format("Its run ended as {}.", row.state)}};
}

/// Throws `Error` with the reason if the run cannot be made again.
JobStory replayed_story(const std::filesystem::path& run, const std::string& job, const std::string& trace,
                        const JobStory& logged) {
    auto settings = read_settings(run);
    if (!settings) throw Error(fmt::format("it has no {}, as after --anonymize", settings_file_name));
    if (!settings->trace.path.empty()) settings->trace.path = run / settings->trace.path;
    if (!trace.empty()) settings->trace.path = trace;
    if (settings->trace.path.empty()) throw Error("its trace came from a pipe, and no --trace names a copy");
    std::error_code missing;
    if (!std::filesystem::exists(settings->trace.path, missing))
        throw Error(fmt::format("{} is gone, and no --trace names a copy", settings->trace.path));
    JobStory story = inquire(*settings, job);
    if (story.row != logged.row || (story.row && story.submit != logged.submit))
        throw Error("its trace, or gemello, has changed, so that the job now fares otherwise");
    return story;
}

}  // namespace

ReplayResult why(const std::string& run, const std::string& job, const std::string& trace) {
    const std::filesystem::path folder = run_folder(run);
    std::string a_task;
    JobStory story = logged_story(folder, job, a_task);
    if (!story.row && !a_task.empty())
        throw Error(fmt::format("job {} has several parts; name one, such as {}", job, legible(a_task)));
    try {
        story = replayed_story(folder, job, trace, story);
    } catch (const Error& error) {
        if (!story.row)
            throw Error(run, 0,
                        fmt::format("no job {:.60} ran. The run cannot be replayed to say why: {}", job, error.what()));
        story.note = fmt::format("This is only what jobs.csv shows. The run cannot be replayed: {}.", error.what());
        add_neighbours(folder, story);
    }
    if (story.id.empty()) throw Error(run, 0, fmt::format("its trace has no job {:.60}", job));
    return tell_story(story);
}

}  // namespace gemello
