#include "study/story.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/table.h"
#include "base/text.h"
#include "replay/skip_reasons.h"
#include "study/wait_reasons.h"

namespace gemello {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t blockers_in_text = 5;
constexpr std::size_t blockers_in_json = 100;

std::string cause_text(const WaitCause& cause) {
    const std::string text(wait_reason(cause.reason).past);
    return cause.detail.empty() ? text : text + ' ' + cause.detail;
}

std::string skip_text(const JobStory& story) {
    const std::string text(skip_meaning(story.skipped));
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
