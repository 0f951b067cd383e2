#include "study/story.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/table.h"
#include "base/text.h"
#include "study/run_folder.h"

namespace gemello {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t blockers_in_text = 5;
constexpr std::size_t blockers_in_json = 100;

/// By the start of Slurm's reason, or of the one for which a job is skipped.
constexpr std::array<std::pair<std::string_view, std::string_view>, 31> meanings{{
    {"Resources", "It was next in line, but the nodes that it needed were busy."},
    {"Priority", "Other jobs were ahead of it in the queue, and it could not be fitted in without delaying them."},
    {"PowerNotAvail", "It would have taken the machine past its power cap, or the power was kept for an earlier job."},
    {"power_cap", "It could never have run within the power cap."},
    {"Licenses", "Other jobs held the licences that it needed."},
    {"DependencyNeverSatisfied", "A job that it depended on did not end well."},
    {"Dependency", "It waited for the jobs that it depends on."},
    {"JobArrayTaskLimit", "As many tasks of its array were under way as the array allows."},
    {"BeginTime", "It was not eligible yet."},
    {"Reservation", "Its reservation had not begun, or had no room for it."},
    {"ReqNodeNotAvail, Reserved for maintenance", "It could not have ended before a maintenance."},
    {"ReqNodeNotAvail, May be reserved", "It could not have ended before nodes that it needed were reserved."},
    {"ReqNodeNotAvail", "Nodes that it needed were down."},
    {"Nodes required", "Too many of its partition's nodes were down or reserved."},
    {"Partition", "Its partition started no such job."},
    {"BeforeWindow", "This was before the start of the window, and is taken from the trace."},
    {"Unknown", "jobs.csv does not tell the cause."},
    {"None", "It waited for another component of its heterogeneous job."},
    {"cancelled_before_start", "The trace has it cancelled in the queue, so its run time is unknown."},
    {"still_pending", "It had not started when the trace was made, so its run time is unknown."},
    {"never_started", "It never started in the trace, so its run time is unknown."},
    {"before_window", "It had ended before the start of the window."},
    {"held_by_limit", "A limit would have kept it pending for ever."},
    {"nodes_unavailable", "The nodes that it needed were never in service and free of reservations for long enough."},
    {"dependency_never_satisfied", "A job that it depended on did not end as it had in the trace."},
    {"component_refused", "Another component of its heterogeneous job was refused."},
    {"no_", "The trace lacks a figure that a replay needs."},
    {"too_large", "Its size in the trace is past what any machine has."},
    {"ends_before_start", "The trace has it end before it starts."},
    {"probable_step", "Its row seems to be that of a step."},
    {"partition_unavailable", "Its partition was not up."},
}};

std::string meaning_of(std::string_view reason, std::string_view otherwise) {
    const auto* found =
        std::ranges::find_if(meanings, [&](const auto& entry) { return reason.starts_with(entry.first); });
    return std::string(found != meanings.end() ? found->second : otherwise);
}

std::string cause_text(const WaitCause& cause) {
    const std::string text = meaning_of(cause.reason, "A limit held it back.");
    return cause.detail.empty() ? text : text + ' ' + cause.detail;
}

std::string skip_text(const JobStory& story) {
    const std::string text = meaning_of(story.skipped, "The machine refused it.");
    return story.skip_cause.empty() ? text : fmt::format("{} ({})", text, story.skip_cause);
}

/// Those that held the most for the longest come first.
std::vector<std::pair<std::string, Blocker>> chief_blockers(const WaitCause& cause, std::size_t most) {
    std::vector<std::pair<std::string, Blocker>> all(cause.blockers.begin(), cause.blockers.end());
    std::ranges::stable_sort(all, std::greater(),
                             [](const auto& entry) { return entry.second.cpus * entry.second.time; });
    all.resize(std::min(all.size(), most));
    return all;
}

std::vector<WaitCause> longest_first(std::vector<WaitCause> causes) {
    std::erase_if(causes, [](const WaitCause& cause) { return cause.time == Seconds(0); });
    std::ranges::stable_sort(causes, std::greater(), &WaitCause::time);
    return causes;
}

Json story_json(const JobStory& story) {
    Json json{{"job_id", story.id}, {"ran", story.row.has_value()}, {"replayed", story.note.empty()}};
    if (!story.note.empty()) json["note"] = story.note;
    if (story.submit) {
        json.update(Json{{"user", story.user},
                         {"account", story.account},
                         {"partition", story.partition},
                         {"qos", story.qos},
                         {"submit", *story.submit}});
    }
    if (const auto& row = story.row) {
        json.update(Json{{"start", row->start},
                         {"end", row->end},
                         {"wait_s", row->start - *story.submit},
                         {"state", row->state},
                         {"nodelist", row->nodelist}});
    } else {
        json["skipped"] = {{"reason", story.skipped}, {"explanation", skip_text(story)}};
    }
    if (story.recorded_start) json["recorded_start"] = *story.recorded_start;
    for (const char* key : {"causes", "timeline", "events"}) json[key] = Json::array();
    for (const WaitCause& cause : longest_first(story.causes)) {
        Json own{{"reason", cause.reason},
                 {"seconds", cause.time.count()},
                 {"explanation", cause_text(cause)},
                 {"jobs_started_meanwhile", cause.went_ahead},
                 {"jobs_in_the_way", cause.blockers.size()},
                 {"blockers", Json::array()}};
        for (const auto& [id, job] : chief_blockers(cause, blockers_in_json)) {
            own["blockers"].push_back({{"job_id", id},
                                       {"user", job.user},
                                       {"account", job.account},
                                       {"nodes", job.nodes},
                                       {"cpus", job.cpus},
                                       {"seconds", job.time.count()}});
        }
        json["causes"].push_back(std::move(own));
    }
    for (const JobStory::Stretch& stretch : story.stretches)
        json["timeline"].push_back({{"from", stretch.from}, {"to", stretch.to}, {"reason", stretch.reason}});
    for (const JobStory::Event& event : story.events)
        json["events"].push_back({{"at", event.at}, {"kind", event.kind}, {"text", event.text}, {"jobs", event.jobs}});
    return json;
}

std::string headline(const JobStory& story) {
    std::string text = "Job " + story.id;
    if (story.submit) text += " of " + story.user;
    if (!story.partition.empty())
        text += fmt::format(", in {}{}{},", story.partition, story.qos.empty() ? "" : " under the QOS ", story.qos);
    if (!story.row) return fmt::format("{} did not run: {}. {}", text, story.skipped, skip_text(story));
    const Seconds wait(story.row->start - *story.submit);
    text += wait > Seconds(0) ? fmt::format(" waited {}.", format_duration(wait)) : " did not wait.";
    if (story.recorded_start && *story.recorded_start >= *story.submit)
        text +=
            fmt::format(" In the trace it waited {}.", format_duration(Seconds(*story.recorded_start - *story.submit)));
    return text;
}

std::string cause_paragraph(const WaitCause& cause) {
    std::string text = fmt::format("\n{} for {}\n  {}\n", format_duration(cause.time), legible(cause.reason),
                                   legible(cause_text(cause)));
    if (cause.went_ahead > 0) {
        const std::string later = cause.overtook == 0 ? ""
                                  : cause.went_ahead == 1
                                      ? ", submitted after it"
                                      : fmt::format(", {} of them submitted after it", with_commas(cause.overtook));
        text += fmt::format("  Meanwhile {} started there{}.\n", counted(cause.went_ahead, "job"), later);
    }
    std::vector<TableRow> rows{{"in its way", "user", "nodes", "CPUs", "for"}};
    for (const auto& [id, job] : chief_blockers(cause, blockers_in_text))
        rows.push_back({"job " + legible(id), legible(job.user), with_commas(job.nodes), with_commas(job.cpus),
                        format_duration(job.time)});
    if (const auto more = std::ssize(cause.blockers) - std::ssize(rows) + 1; more > 0)
        rows.push_back({fmt::format("{} more", with_commas(more))});
    return rows.size() > 1 ? text + format_table(rows, "llrrr", "    ") : text;
}

}  // namespace

ReplayResult tell_story(const JobStory& story) {
    std::string text = legible(headline(story)) + '\n';
    if (!story.note.empty()) text += story.note + '\n';
    for (const WaitCause& cause : longest_first(story.causes)) text += cause_paragraph(cause);
    std::vector<TableRow> rows;
    rows.reserve(story.events.size());
    for (const JobStory::Event& event : story.events) {
        rows.push_back({story.origin != Instant() ? format_utc_time(story.origin + Seconds(event.at))
                                                  : fmt::format("{} s", event.at),
                        legible(event.text)});
    }
    if (!rows.empty()) text += '\n' + format_table(rows, "rl");
    return {json_text(story_json(story)), text};
}

}  // namespace gemello
