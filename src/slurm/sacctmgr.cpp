#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "slurm/sacctmgr_words.h"
#include "slurm/typed_line.h"

namespace gemello {
namespace {

constexpr QueryOption sacctmgr_options[] = {
    {{"associations", 's', "", "show accounts and users with their associations"}},
    {{"immediate", 'i', "", "commit changes without asking"}},
    {{"noheader", 'n', "", "no line of titles"}},
    {{"parsable", 'p', "", "each field is followed by |"}},
    {{"parsable2", 'P', "", "fields are joined by |"}},
    {{"quiet", 'Q', "", "no effect"}},
    {{"readonly", 'r', "", "refuse changes"}},
    {{"verbose", 'v', "", "no effect"}},
};

constexpr std::string_view sacctmgr_usage =
    "sacctmgr [OPTION...] show account|association|cluster|configuration|qos|tres|user [KEY=VALUE...] [format=FIELDS]\n"
    "       sacctmgr [OPTION...] add account|qos|user NAMES [KEY=VALUE...]\n"
    "       sacctmgr [OPTION...] modify account|cluster|qos|user [where] [KEY=VALUE...] set KEY=VALUE...\n"
    "       sacctmgr [OPTION...] delete account|qos|user [where] [KEY=VALUE...]";

/// Without a function, it is one that the twin refuses.
struct SacctmgrVerb {
    std::string_view name;
    int (*run)(const QueryOptions&, Subject, Words) = nullptr;
    std::string_view called;
};

constexpr SacctmgrVerb sacctmgr_verbs[] = {
    {"add", add_accounting, "add"},
    {"create", add_accounting, "add"},
    {"delete", delete_accounting, "delete"},
    {"remove", delete_accounting, "delete"},
    {"list", show_accounting, "list"},
    {"show", show_accounting, "list"},
    {"modify", modify_accounting, "modify"},
    {"update", modify_accounting, "modify"},
    {"archive"},
    {"clear"},
    {"dump"},
    {"load"},
    {"reconfigure"},
    {"rollup"},
    {"shutdown"},
};

struct SubjectName {
    std::string_view name;
    std::optional<Subject> subject;
};

constexpr SubjectName subject_names[] = {
    {"accounts", Subject::account},
    {"acct", Subject::account},
    {"associations", Subject::association},
    {"clusters", Subject::cluster},
    {"configuration", Subject::configuration},
    {"qos", Subject::qos},
    {"tres", Subject::tres},
    {"users", Subject::user},
    {"coordinator"},
    {"events"},
    {"federation"},
    {"job"},
    {"problems"},
    {"reservations"},
    {"resource"},
    {"runawayjobs"},
    {"stats"},
    {"transactions"},
    {"txn"},
    {"wckeys"},
};

SlurmError no_subject(std::string_view verb) {
    const std::string_view choices =
        verb == "list" ? "\"Account\", \"Association\", \"Cluster\", \"Configuration\",\n\"Event\", \"Federation\", "
                         "\"Problem\", \"QOS\", \"Resource\", \"Reservation\",\n\"RunAwayJobs\", \"Stats\", "
                         "\"Transaction\", \"TRES\", \"User\", or \"WCKey\""
        : verb == "modify" ? R"("Account", "Cluster", "Job", "QOS", "Resource" or "User")"
                           : R"("Account", "Cluster", "Coordinator", "Federation", "QOS", "Resource", or "User")";
    return bare_error(fmt::format("No valid entity in {} command\nInput line must include {}", verb, choices));
}

int run_sacctmgr_command(const QueryOptions& options, Words words) {
    if (equal_ignoring_case(words[0], "help") || equal_ignoring_case(words[0], "version"))
        return run_sacctmgr(std::array{"--" + to_lower(words[0])});
    const auto* verb = find_abbreviated(sacctmgr_verbs, words[0]);
    if (verb == nullptr) throw bare_error("invalid keyword: " + words[0]);
    if (verb->run == nullptr) throw unsupported(fmt::format("sacctmgr {}", verb->name));
    const auto* named = words.size() > 1 ? find_abbreviated(subject_names, words[1]) : nullptr;
    if (named == nullptr) throw no_subject(verb->called);
    const bool changes = verb->run != show_accounting;
    if (changes && options.has("readonly")) throw bare_error("Can't run this command in readonly mode.");
    const bool changeable = named->subject == Subject::account || named->subject == Subject::qos ||
                            named->subject == Subject::user || named->subject == Subject::cluster;
    if (!named->subject || (changes && !changeable))
        throw unsupported(fmt::format("sacctmgr {} {}", verb->name, named->name));
    return verb->run(options, *named->subject, words.subspan(2));
}

/// Quotes keep blanks in a word. It reads no further than the line, since an answer to a question may follow.
std::optional<std::vector<std::string>> read_sacctmgr_line() {
    print("sacctmgr: ");
    std::fflush(stdout);
    std::vector<std::string> words(1);
    const auto typed = read_typed_line();
    const TypedLine line = typed.value_or(TypedLine());
    for (char quote = 0; const char letter : line.text) {
        if (quote != 0 ? letter == quote : letter == '"' || letter == '\'') {
            quote = quote != 0 ? '\0' : letter;
        } else if (quote == 0 && (letter == ' ' || letter == '\t' || letter == '\r')) {
            words.emplace_back();
        } else {
            words.back() += letter;
        }
    }
    if (isatty(STDIN_FILENO) == 0 || !line.ended) print(line.text + '\n');
    std::erase(words, "");
    return typed ? std::optional(words) : std::nullopt;
}

int converse_about_accounts(const QueryOptions& options) {
    int status = 0;
    while (const auto words = read_sacctmgr_line()) {
        if (words->empty()) continue;
        if (lists(std::array<std::string, 2>{"quit", "exit"}, words->front())) break;
        try {
            status = std::max(status, run_sacctmgr_command(options, *words));
        } catch (const SlurmError& error) {
            const std::string text = error.render("sacctmgr");
            say(std::string_view(text).substr(0, text.size() - 1));
            status = error.status;
        }
    }
    return status;
}

}  // namespace

int run_sacctmgr(Words words) {
    const QueryOptions options(sacctmgr_usage, sacctmgr_options, words);
    if (options.answered_help()) return 0;
    return options.operands.empty() ? converse_about_accounts(options)
                                    : run_sacctmgr_command(options, options.operands);
}

}  // namespace gemello
