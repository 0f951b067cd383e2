#include <fmt/core.h>
#include <pwd.h>

#include <algorithm>
#include <ctime>

#include "request/notation.h"
#include "slurm/field_table.h"
#include "slurm/sreport_table.h"
#include "slurm/sreport_usage.h"

namespace gemello {
namespace {

constexpr QueryOption sreport_options[] = {
    {{"all_clusters", 'a', "", "no effect: the twin is one cluster"}},
    {{"federation", 0, "", "no effect: the twin is in no federation"}},
    {{"noheader", 'n', "", "no titles"}},
    {{"parsable", 'p', "", "each field is followed by |"}},
    {{"parsable2", 'P', "", "fields are joined by |"}},
    {{"quiet", 'Q', "", "no effect"}},
    {{"time", 't', "UNIT", "Seconds, Minutes, Hours, Percent, SecPer, MinPer or HourPer"}},
    {{"tres", 'T', "NAMES", "these resources, or ALL, in place of CPUs"}, "SREPORT_TRES"},
    {{"verbose", 'v', "", "no effect"}},
};

constexpr std::string_view sreport_usage =
    "sreport [OPTION...] cluster Utilization|AccountUtilizationByUser|UserUtilizationByAccount [KEY=VALUE...]\n"
    "       sreport [OPTION...] user TopUsage [KEY=VALUE...]";

/// The words after a report's name.
struct ReportTerms {
    ReportTerms(Words words, Instant now);

    [[nodiscard]] bool admits(const std::string& account, const std::string& user) const {
        return (accounts.empty() || lists(accounts, account)) && (users.empty() || lists(users, user));
    }

    Instant from;
    Instant to;
    std::vector<std::string> accounts;
    std::vector<std::string> users;
    std::string format;
    std::size_t top_count = 10;
    bool tree = false;
    bool grouped = false;
};

Instant nearest_hour(const std::string& text, Instant now) {
    const auto time = parse_time_point(text, now, Leaning::today);
    if (!time) throw bare_error("Invalid time specification (pos=0): " + text);
    const std::time_t seconds = time->time_since_epoch().count();
    const Seconds zone(std::localtime(&seconds)->tm_gmtoff);
    return std::chrono::floor<std::chrono::hours>(*time + zone + std::chrono::minutes(30) + Seconds(30)) - zone;
}

ReportTerms::ReportTerms(Words words, Instant now)
    : from(nearest_hour("today", now - std::chrono::days(1))), to(nearest_hour("today", now)) {
    for (const std::string& word : words) {
        const std::string key = word.substr(0, word.find('='));
        const std::string value = word.substr(std::min(key.size() + 1, word.size()));
        if (abbreviates(key, "Start")) {
            from = nearest_hour(value, now);
        } else if (abbreviates(key, "End")) {
            to = nearest_hour(value, now);
        } else if (abbreviates(key, "Accounts")) {
            accounts = list_items(value);
        } else if (abbreviates(key, "Users")) {
            users = list_items(value);
        } else if (abbreviates(key, "Format")) {
            format += value + ',';
        } else if (abbreviates(key, "Tree")) {
            tree = true;
        } else if (abbreviates(key, "Group")) {
            grouped = true;
        } else if (abbreviates(key, "TopCount") && parse_number<std::size_t>(value)) {
            top_count = parse_number<std::size_t>(value).value_or(0);
        } else if (abbreviates(key, "Clusters")) {
            check_cluster(list_items(value));
        } else if (!abbreviates(key, "all_clusters") && !equal_ignoring_case(key, "where")) {
            throw bare_error(fmt::format(" Unknown condition: {}\nUse keyword set to modify value", word));
        }
    }
    to = std::max(to, from + std::chrono::hours(1));
}

/// What a report is made from.
struct ReportSource {
    const ReportTerms& terms;
    const AccountDirectory& directory;
    const PeriodUsage& usage;
    const std::vector<std::string>& tres;
};

std::vector<ReportLine> utilization_lines(const ReportSource& source) {
    const PeriodUsage& usage = source.usage;
    const auto seconds = static_cast<double>((source.terms.to - source.terms.from).count());
    std::vector<ReportLine> lines;
    for (const std::string& name : source.tres) {
        const auto whole = static_cast<double>(amount(usage.reported, name));
        if (whole == 0 || name == "node") continue;
        const std::int64_t size = amount(usage.size, name);
        lines.push_back({{{"TresName", name}, {"TresCount", std::to_string(size)}},
                         {{"Allocated", {amount(usage.allocated, name), whole}},
                          {"Down", {amount(usage.down, name), whole}},
                          {"PlannedDown", {0, whole}},
                          {"Idle", {amount(usage.idle, name), whole}},
                          {"Planned", {amount(usage.planned, name), whole}},
                          {"Overcommitted", {0, whole}},
                          {"Reported", {amount(usage.reported, name), static_cast<double>(size) * seconds}}}});
    }
    return lines;
}

bool is_unused(const TresSeconds& used, const ReportSource& source) {
    return std::ranges::all_of(source.tres, [&](const std::string& name) { return amount(used, name) == 0; });
}

void add_usage_lines(std::vector<ReportLine>& lines, const ReportSource& source, const std::string& account,
                     const std::string& user, const TresSeconds& used) {
    const passwd* entry = user.empty() ? nullptr : getpwnam(user.c_str());
    const std::string_view details = entry != nullptr ? entry->pw_gecos : "";
    for (const std::string& name : source.tres) {
        lines.push_back({{{"Accounts", account},
                          {"Login", user},
                          {"Proper", std::string(details.substr(0, details.find(',')))},
                          {"TresName", name}},
                         {{"Used", {amount(used, name), static_cast<double>(amount(source.usage.reported, name))}},
                          {"Energy", {amount(used, "energy")}}}});
    }
}

std::vector<ReportLine> account_lines(const ReportSource& source) {
    const ReportTerms& terms = source.terms;
    std::vector<std::string> accounts = terms.accounts;
    std::map<std::string, std::size_t> indents;
    std::vector<ReportLine> lines;
    for (DirectoryEntry& entry : source.directory.associations()) {
        if (lists(accounts, entry.text("Parent"))) accounts.push_back(entry.text("Account"));
        const std::string& user = entry.text("User");
        const TresSeconds& used = source.usage.by_association.at(key_of_association(entry));
        if (is_unused(used, source) || (!accounts.empty() && !lists(accounts, entry.text("Account"))) ||
            (!terms.users.empty() && !lists(terms.users, user))) {
            continue;
        }
        if (terms.tree) indent_under_parent(entry, indents);
        add_usage_lines(lines, source, entry.text("Account"), user, used);
    }
    return lines;
}

/// The heaviest first.
std::vector<ReportLine> user_lines(const ReportSource& source, std::size_t most) {
    struct Use {
        std::vector<std::string> accounts;
        std::string user;
        TresSeconds used;
    };
    std::map<std::pair<std::string, std::string>, Use> merged;
    for (const auto& [holder, used] : source.usage.by_association) {
        const auto& [account, user, partition] = holder;
        if (user.empty() || is_unused(used, source) || !source.terms.admits(account, user)) continue;
        Use& use = merged[{user, source.terms.grouped ? "" : account}];
        use.user = user;
        if (!lists(use.accounts, account)) use.accounts.push_back(account);
        for (const auto& [name, seconds] : used) use.used[name] += seconds;
    }
    std::vector<Use> uses;
    uses.reserve(merged.size());
    for (auto& [holder, use] : merged) uses.push_back(std::move(use));
    std::ranges::stable_sort(uses, std::greater(),
                             [&](const Use& use) { return amount(use.used, source.tres.front()); });
    uses.resize(std::min(most, uses.size()));
    std::vector<ReportLine> lines;
    for (const Use& use : uses) add_usage_lines(lines, source, join(use.accounts, ", "), use.user, use.used);
    return lines;
}

/// Without a function, it is one that the twin refuses.
struct ReportKind {
    std::string_view name;
    std::vector<ReportLine> (*lines)(const ReportSource&) = nullptr;
    std::string_view title;
    std::string_view holders;  ///< Its fields before those of usage.
};

constexpr ReportKind cluster_reports[] = {
    {"AccountUtilizationByUser", account_lines, "Cluster/Account/User Utilization", "Cluster,Account,Login,Proper"},
    {"Utilization", utilization_lines, "Cluster Utilization", "Cluster"},
    {"UserUtilizationByAccount", [](const ReportSource& source) { return user_lines(source, SIZE_MAX); },
     "Cluster/User/Account Utilization", "Cluster,Login,Proper,Account"},
    {"UserUtilizationByWckey"},
    {"WCKeyUtilizationByUser"},
};

constexpr ReportKind top_report{"TopUsage",
                                [](const ReportSource& source) { return user_lines(source, source.terms.top_count); },
                                "Top {} Users", "Cluster,Login,Proper,Account"};

const ReportKind& report_named(Words words) {
    if (words.empty()) throw unsupported("sreport without a command");
    const bool of_cluster = abbreviates(words[0], "cluster");
    if (abbreviates(words[0], "job") || abbreviates(words[0], "reservation")) throw unsupported("sreport " + words[0]);
    if (!of_cluster && !abbreviates(words[0], "user")) throw bare_error("invalid keyword: " + words[0]);
    if (words.size() < 2) throw bare_error("too few arguments for keyword:" + words[0]);
    if (!of_cluster && abbreviates(words[1], top_report.name)) return top_report;
    const ReportKind* kind = of_cluster ? find_abbreviated(cluster_reports, words[1]) : nullptr;
    if (kind == nullptr) {
        throw bare_error(fmt::format(
            "Not valid report {}\n{}", words[1],
            of_cluster ? "Valid cluster reports are, \"AccountUtilizationByUser\", \"UserUtilizationByAccount\", "
                         "\"UserUtilizationByWckey\", \"Utilization\", and \"WCKeyUtilizationByUser\""
                       : "Valid user reports are, \"Top\""));
    }
    if (kind->lines == nullptr) throw unsupported(fmt::format("the report {}", kind->name));
    return *kind;
}

std::vector<std::string> tres_to_report(const QueryOptions& options, const AccountDirectory& directory) {
    if (!options.has("tres")) return {"cpu"};
    auto names = directory.tres_names();
    std::erase_if(names, [&](const std::string& name) { return !options.admits("tres", name + ",all"); });
    if (names.empty()) throw fatal_error("No valid TRES given");
    return names;
}

}  // namespace

int run_sreport(Words words) {
    const QueryOptions options(sreport_usage, sreport_options, words);
    if (options.answered_help()) return 0;
    const ReportKind& kind = report_named(options.operands);
    const ReportTerms terms(std::span(options.operands).subspan(2), twin_time());
    Client client = Client::enclosing();
    const AccountDirectory directory(client);
    const auto tres = tres_to_report(options, directory);
    const PeriodUsage usage(directory, client.ask<Listing>(ListJobs{.history = true}), terms.from, terms.to);
    auto lines = kind.lines({terms, directory, usage, tres});
    for (ReportLine& line : lines) line.texts["Cluster"] = directory.machine.name;

    const bool whole_cluster = kind.lines == utilization_lines;
    const bool by_tres = options.has("tres");
    const std::string title =
        fmt::format("{} {} - {}{}", fmt::format(fmt::runtime(kind.title), terms.top_count),
                    format_local_time(terms.from), format_local_time(terms.to - Seconds(1)),
                    whole_cluster ? "" : fmt::format(" ({} secs)", (terms.to - terms.from).count()));
    const std::string usual = fmt::format("{},{},{}", kind.holders, by_tres ? "TresName" : "",
                                          whole_cluster ? "Allocated,Down,PlannedDown,Idle,Planned,Reported"
                                          : by_tres     ? "Used"
                                                        : "Used,Energy");
    print_report(options, title, terms.format.empty() ? usual : terms.format, lines, terms.tree);
    return 0;
}

}  // namespace gemello
