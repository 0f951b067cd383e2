#include "slurm/scontrol_change.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "base/text.h"
#include "live/client.h"
#include "live/job_update.h"
#include "request/command_line.h"
#include "slurm/scontrol_jobs.h"

namespace gemello {
namespace {

using Action = ActOnJobs::Action;
using Entity = Administer::Entity;
using Verb = Administer::Verb;

struct JobCommand {
    std::string_view name;
    std::size_t least;
    Action action;
};

constexpr JobCommand job_commands[] = {
    {"hold", 4, Action::hold},       {"holdu", 5, Action::user_hold}, {"uhold", 5, Action::user_hold},
    {"release", 3, Action::release}, {"requeue", 3, Action::requeue}, {"requeuehold", 8, Action::requeue_hold},
    {"resume", 3, Action::resume},   {"suspend", 2, Action::suspend}, {"top", 3, Action::top},
};

int act_on_jobs(Action action, Words words) {
    Client client = Client::enclosing();
    const bool holds = action <= Action::release;
    // A job that requeues itself is sent SIGTERM at once, where Slurm takes long enough for this command to exit.
    const bool requeues = action == Action::requeue || action == Action::requeue_hold;
    if (requeues && std::getenv("SLURM_JOB_ID") != nullptr) std::signal(SIGTERM, SIG_IGN);
    int status = 0;
    for (const std::string& text : words) {
        const KeyValue word(text);
        if (equal_ignoring_case(text, "incomplete") || (word.has_value && word.is("State", 5))) throw unsupported(text);
        const bool by_name = word.has_value && (word.is("JobName", 4) || word.is("Name", 4));
        const JobChoice choice =
            by_name ? JobChoice{.name = word.value} : JobChoice{.ids = word.has_value ? word.value : text};
        const auto failures = serve_jobs(client, choice, [&](std::vector<JobId> jobs) {
            return ActOnJobs{std::move(jobs), action};
        });
        for (const JobFailure& failure : failures) {
            say(failure.line());
            if (holds && !failure.of_tasks) say("slurm_suspend error: " + failure.cause);
            status = 1;
        }
    }
    return status;
}

int notify_job(Words words) {
    if (words.size() < 2) throw bare_error("too few arguments for keyword:notify");
    Client client = Client::enclosing();
    const auto failures = serve_jobs(client, {.ids = words.front()}, [&](std::vector<JobId> jobs) {
        return ActOnJobs{std::move(jobs), Action::notify, join(words.subspan(1), " ")};
    });
    if (!failures.empty()) throw bare_error("job notify failure: " + failures.front().cause);
    return 0;
}

int update_jobs(JobChoice choice, std::vector<std::string> settings) {
    std::erase_if(settings, [&](const std::string& text) {
        const KeyValue word(text);
        if (word.is("UserID", 3)) choice.user = word.value;
        return word.is("UserID", 3);
    });
    if (settings.empty()) throw bare_error("No changes specified");
    JobDraft trial{.now = twin_time(), .time_limit = forever};
    apply_job_settings(settings, trial);
    Client client = Client::enclosing();
    const auto failures = serve_jobs(client, choice, [&](std::vector<JobId> jobs) {
        return UpdateJobs{std::move(jobs), settings};
    });
    for (const JobFailure& failure : failures) say(failure.line());
    return failures.empty() ? 0 : 1;
}

int administer(const Administer& request, const std::string& subject, bool quiet) {
    const bool reservation = request.entity == Entity::reservation;
    if (!reservation && request.verb != Verb::update) throw unsupported("creating or deleting a node or partition");
    const Reply reply = Client::enclosing().call(request);
    if (const auto* refused = std::get_if<Refused>(&reply)) {
        const std::string& cause = refused->message;
        if (refused->by_client) throw bare_error(cause);
        if (request.verb == Verb::create) throw bare_error("Error creating the reservation: " + cause);
        if (request.verb == Verb::remove) throw bare_error(fmt::format("delete_reservation {}: {}", subject, cause));
        if (reservation) say("Error updating the reservation: " + cause);
        if (!quiet) say("slurm_update error: " + cause);
        return 1;
    }
    if (request.verb == Verb::create) print(fmt::format("Reservation created: {}\n", std::get<Done>(reply).name));
    if (request.verb == Verb::update && reservation) print("Reservation updated.\n");
    return 0;
}

/// Takes the word that names the entity out of `words`, and returns its value. Slurm also reads `KEY VALUE`.
std::optional<std::string> take_subject(std::vector<std::string>& words, std::string_view key, std::size_t least) {
    const auto found =
        std::ranges::find_if(words, [&](const std::string& text) { return KeyValue(text).is(key, least); });
    if (found == words.end()) return std::nullopt;
    const KeyValue word(*found);
    const bool apart = !word.has_value && found + 1 != words.end() && !KeyValue(found[1]).has_value;
    std::string value = apart ? found[1] : word.value;
    words.erase(found, found + (apart ? 2 : 1));
    return value;
}

int change_entity(Verb verb, Words given, bool quiet) {
    std::vector<std::string> words(given.begin(), given.end());
    if (verb == Verb::update) {
        if (auto ids = take_subject(words, "JobId", 3)) return update_jobs({.ids = *ids}, words);
        if (auto name = take_subject(words, "JobName", 4)) return update_jobs({.name = *name}, words);
        if (take_subject(words, "StepId", 4)) throw unsupported("updating a step");
    }
    if (auto name = take_subject(words, "ReservationName", 3)) {
        // As in `create reservation ReservationName=x`.
        if (name->empty()) name = take_subject(words, "ReservationName", 3);
        return administer({verb, Entity::reservation, name.value_or(""), words}, given.front(), quiet);
    }
    if (auto name = take_subject(words, "NodeName", 3))
        return administer({verb, Entity::node, *name, words}, "", quiet);
    if (auto name = take_subject(words, "PartitionName", 3))
        return administer({verb, Entity::partition, *name, words}, "", quiet);
    if (verb == Verb::remove) throw bare_error("Invalid deletion entity: " + given.front());
    if (verb == Verb::create) throw SlurmError("Invalid creation entity: " + given.front());
    throw bare_error(
        "No valid entity in update command\nInput line must include \"NodeName\", \"PartitionName\", "
        "\"Reservation\", \"JobId\", or \"SlurmctldDebug\"");
}

}  // namespace

std::optional<int> run_scontrol_change(Words words, bool quiet) {
    const KeyValue command(words.front());
    const Words rest = words.subspan(1);
    const auto need_arguments = [&](const std::string& complaint) {
        if (rest.empty()) throw bare_error("too few arguments for " + complaint);
    };
    for (const JobCommand& known : job_commands) {
        if (!command.is(known.name, known.least)) continue;
        need_arguments("keyword:" + command.key);
        return act_on_jobs(known.action, rest);
    }
    if (command.is("notify", 1)) return notify_job(rest);
    if (command.is("reconfigure", 3)) {
        if (!current_caller().may_administer()) throw bare_error("slurm_reconfigure error: Invalid user id");
        return 0;
    }
    const bool updates = command.is("update", 1);
    if (!updates && !command.is("create", 2) && !command.is("delete", 1)) return std::nullopt;
    need_arguments(command.key + " keyword");
    return change_entity(updates ? Verb::update : command.is("create", 2) ? Verb::create : Verb::remove, rest, quiet);
}

}  // namespace gemello
