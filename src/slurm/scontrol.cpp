#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>

#include "base/ids.h"
#include "base/text.h"
#include "live/complaints.h"
#include "slurm/scontrol_change.h"
#include "slurm/scontrol_records.h"
#include "slurm/scontrol_show.h"
#include "slurm/typed_line.h"

namespace gemello {
namespace {

constexpr std::string_view scontrol_usage = R"(scontrol [OPTION...] [COMMAND]

Without a command, it reads commands from standard input.

  show job | step | node | partition | reservation | topology [NAME]
  show config | licenses | hostnames [HOSTLIST] | hostlist NAMES | hostlistsorted NAMES
  hold | uhold | release | requeue | requeuehold | suspend | resume | top JOBS
  update | create | delete KEY=VALUE...
  notify JOB MESSAGE | wait_job JOB | write batch_script JOB [FILE]
  listpids [JOB[.STEP]] [NODE] | pidinfo PID | completing | ping | version)";

constexpr QueryOption scontrol_options[] = {
    {{"all", 'a', "", "no effect: hidden partitions are always listed"}},
    {{"details", 'd', "", "more of each job or node"}},
    {{"federation", 0, "", "no effect: the twin is in no federation"}},
    {{"future", 'F', "", "no effect: no node is in the state FUTURE"}},
    {{"hide", 0, "", "no effect: hidden partitions are always listed"}},
    {{"oneliner", 'o', "", "a line for each record"}},
    {{"quiet", 'Q', "", "say nothing of what is not found"}},
    {{"sibling", 0, "", "no effect: the twin is in no federation"}},
    {{"verbose", 'v', "", "no effect"}},
    {{"json"}},
    {{"uid", 'u', "X"}},
    {{"yaml"}},
};

int list_completing() {
    const auto listing = Client::enclosing().ask<Listing>(ListJobs{.only_running = true});
    for (const JobView& view : select_jobs(listing, {})) {
        if (!view.job->completing) continue;
        const Instant end = view.end().value_or(view.now);
        print(fmt::format("JobId={} EndTime={} CompletingTime={} Nodes(COMPLETING)={} \n", view.raw_id(),
                          format_time(end, ""), format_duration(view.now - end), view.nodelist()));
    }
    return 0;
}

/// Nodes never boot, so a running job's are ready.
int wait_for_nodes(const std::string& word) {
    const auto name = JobName::parse(word);
    if (!name) throw bare_error("Invalid job_id " + word);
    const auto listing = Client::enclosing().ask<Listing>(ListJobs{{name->id}});
    const auto views = select_jobs(listing, {&*name, 1});
    const bool ready = !views.empty() && views.front().job->is_active();
    say(ready           ? "scontrol: Nodes are ready for job " + word
        : views.empty() ? "scontrol: Problem running job " + word
                        : fmt::format("scontrol: Job {} no longer running", word));
    return ready ? 0 : 1;
}

/// As in Slurm, a script that cannot be had does not change the exit status.
int write_script(Words words) {
    if (abbreviates(words[0], "config", 1)) throw unsupported("write config");
    if (!abbreviates(words[0], "batch_script", 5)) throw bare_error("invalid write argument:" + words[0]);
    if (words.size() < 2) return 0;
    const auto name = JobName::parse(words[1]);
    Client client = Client::enclosing();
    const Reply reply = name ? client.call(GetScript{name->id}) : Refused{std::string(complaint::no_such_job)};
    if (const auto* refusal = std::get_if<Refused>(&reply)) {
        say("job script retrieval failed: " + refusal->message);
        return 0;
    }
    const std::string& text = std::get<Script>(reply).text;
    const std::size_t id = index(name.value_or(JobName()).id);
    const std::string path = words.size() > 2 ? words[2] : fmt::format("slurm-{}.sh", id);
    if (path == "-") {
        print(text);
        return 0;
    }
    std::ofstream file(path, std::ios::binary);
    if (!(file << text).flush()) throw system_error("failed to write " + path);
    print(fmt::format("batch script for job {} written to {}\n", id, path));
    return 0;
}

/// Splits at blanks outside quotes, which stay in the words.
std::vector<std::string> typed_words(const std::string& line) {
    std::vector<std::string> words(1);
    char quote = 0;
    for (const char letter : line) {
        if (quote == 0 && (letter == ' ' || letter == '\t')) {
            words.emplace_back();
            continue;
        }
        if (letter == '"' || letter == '\'') quote = quote == 0 ? letter : quote == letter ? '\0' : quote;
        words.back() += letter;
    }
    std::erase(words, "");
    return words;
}

/// `scontrol`, from one command to the next.
struct ControlSession {
    ShowStyle style;
    bool finished = false;

    int run(Words words);
    int converse();
};

struct ControlCommand {
    std::string_view name;
    std::size_t least;  ///< Letters of its name.
    std::size_t min_words;
    std::size_t max_words;
    int (*run)(ControlSession&, Words);  ///< Null for what the twin refuses.
};

template <bool ShowStyle::*Flag, bool Value>
int set_style(ControlSession& session, Words /*words*/) {
    session.style.*Flag = Value;
    return 0;
}

int end_session(ControlSession& session, Words /*words*/) {
    session.finished = true;
    return 0;
}

int change_nothing(ControlSession& /*session*/, Words /*words*/) {
    return 0;
}

// clang-format off
constexpr ControlCommand control_commands[] = {
    {"abort", 5, 0, 0, nullptr},
    {"all", 2, 0, 0, change_nothing},
    {"cancel_reboot", 3, 0, 0, nullptr},
    {"cluster", 2, 0, 1, [](ControlSession&, Words words) { check_cluster({words.begin(), words.end()}); return 0; }},
    {"completing", 2, 0, 0, [](ControlSession&, Words) { return list_completing(); }},
    {"details", 3, 0, 0, set_style<&ShowStyle::details, true>},
    {"errnumstr", 2, 0, 0, nullptr},
    {"exit", 2, 0, 0, end_session},
    {"fsdampeningfactor", 3, 0, 0, nullptr},
    {"help", 2, 0, 0, [](ControlSession&, Words) { return run_scontrol(std::vector<std::string>{"--help"}); }},
    {"hide", 2, 0, 0, change_nothing},
    {"listpids", 1, 0, 2, [](ControlSession&, Words words) { return run_scontrol_listpids(words); }},
    {"oneliner", 1, 0, 0, set_style<&ShowStyle::one_line, true>},
    {"pidinfo", 3, 1, 1, [](ControlSession&, Words words) { return run_scontrol_pidinfo(words); }},
    {"ping", 3, 0, 0, [](ControlSession&, Words) {
         Client::enclosing().ask<Status>(Describe{});
         print(fmt::format("Slurmctld(primary) at {} is UP\n", controller_host));
         return 0;
     }},
    {"quiet", 4, 0, 0, set_style<&ShowStyle::quiet, true>},
    {"quit", 1, 0, 0, end_session},
    {"reboot_nodes", 3, 0, 0, nullptr},
    {"schedloglevel", 3, 0, 0, nullptr},
    {"setdebugflags", 2, 0, 0, nullptr},
    {"show", 3, 0, SIZE_MAX, [](ControlSession& session, Words words) { return run_scontrol_show(words, session.style); }},
    {"shutdown", 8, 0, 0, nullptr},
    {"takeover", 8, 0, 0, nullptr},
    {"token", 3, 0, 0, nullptr},
    {"verbose", 4, 0, 0, set_style<&ShowStyle::quiet, false>},
    {"version", 4, 0, 0, [](ControlSession&, Words) { return run_scontrol(std::vector<std::string>{"--version"}); }},
    {"wait_job", 2, 1, 1, [](ControlSession&, Words words) { return wait_for_nodes(words[0]); }},
    {"write", 5, 1, 3, [](ControlSession&, Words words) { return write_script(words); }},
};
// clang-format on

int ControlSession::run(Words words) {
    const std::string& word = words.front();
    const Words rest = words.subspan(1);
    for (const ControlCommand& command : control_commands) {
        if (!abbreviates(word, command.name, command.least)) continue;
        if (command.run == nullptr) throw unsupported(word);
        if (rest.size() >= command.min_words && rest.size() <= command.max_words) return command.run(*this, rest);
        say(fmt::format("too {} arguments for keyword:{}", rest.size() < command.min_words ? "few" : "many", word));
        return 1;
    }
    if (const auto status = run_scontrol_change(words, style.quiet)) return *status;
    say("invalid keyword: " + word);
    return 1;
}

int ControlSession::converse() {
    int status = 0;
    while (!finished) {
        print("scontrol: ");
        std::fflush(stdout);
        const auto typed = read_typed_line();
        if (!typed) break;
        const std::string& line = typed->text;
        // Slurm's line editor echoes what a terminal would have shown.
        if (isatty(STDIN_FILENO) == 0) print(line + '\n');
        try {
            if (const auto words = typed_words(line); !words.empty()) status = std::max(status, run(words));
        } catch (const SlurmError& error) {
            say(trim(error.render("scontrol")));
            status = std::max(status, error.status);
        }
    }
    return status;
}

}  // namespace

int run_scontrol(Words words) {
    std::vector<std::string> spelled(words.begin(), words.end());
    std::ranges::replace(spelled, "-h", "--help");
    const QueryOptions options(scontrol_usage, scontrol_options, spelled);
    if (options.answered_help()) return 0;
    ControlSession session{{options.has("oneliner"), options.has("details"), options.has("quiet")}};
    return options.operands.empty() ? session.converse() : session.run(options.operands);
}

}  // namespace gemello
