#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <numbers>

#include "slurm/account_directory.h"
#include "slurm/field_table.h"

namespace gemello {
namespace {

constexpr QueryOption sshare_options[] = {
    {{"accounts", 'A', "NAMES", "only these accounts"}},
    {{"all", 'a', "", "all users, and not only you"}},
    {{"format", 'o', "FIELDS", "fields by name, such as Account,User%20"}},
    {{"helpformat", 'e', "", "list the fields"}},
    {{"long", 'l', "", "more fields"}},
    {{"noheader", 'n', "", "no line of titles"}},
    {{"parsable", 'p', "", "each field is followed by |"}},
    {{"parsable2", 'P', "", "fields are joined by |"}},
    {{"partition", 'm', "", "a column for the partition of an association that is for one alone"}},
    {{"users", 'u', "NAMES", "only these users"}},
    {{"Users", 'U', "", "users without their accounts"}},
    {{"verbose", 'v', "", "no effect"}},
};

struct ShareField {
    std::string_view name;
    int width = 10;
};

constexpr ShareField share_fields[] = {
    {"Account", -20},   {"Cluster"},   {"EffectvUsage", 13}, {"FairShare"},       {"GrpTRESMins", 30},
    {"GrpTRESRaw", 30}, {"ID", 6},     {"LevelFS"},          {"NormShares", 11},  {"NormUsage", 11},
    {"Partition", 12},  {"RawShares"}, {"RawUsage", 11},     {"TRESRunMins", 30}, {"User"},
};

using MinutesByTres = std::map<std::string, double>;

std::string six_places(double number) {
    return fmt::format("{:.6f}", number);
}

double part_of(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

/// The user `root` holds one share of the root account, and has used nothing unless the scheduler has met it.
ShareRow idle_root(const std::vector<ShareRow>& rows) {
    ShareRow root{.factor = 1, .norm_shares = 1, .level = std::numeric_limits<double>::infinity()};
    for (const ShareRow& row : std::span(rows).subspan(1)) {
        if (row.parent == 0 && row.shares > 0) root.norm_shares = row.norm_shares / static_cast<double>(row.shares);
    }
    return root;
}

/// Adds the fields that come from shares and usage.
void add_standings(DirectoryEntries& entries, const std::vector<ShareRow>& rows, bool fair_tree) {
    std::map<AssociationKey, ShareRow> known;
    for (const ShareRow& row : rows) known[{row.account, row.user, row.partition}] = row;
    known.try_emplace({"root", "root", ""}, idle_root(rows));
    // Those that the scheduler has not met take no share yet.
    std::erase_if(entries, [&](const DirectoryEntry& entry) { return !known.contains(key_of_association(entry)); });
    for (DirectoryEntry& entry : entries) {
        const ShareRow& row = known[key_of_association(entry)];
        entry["RawUsage"] = fmt::format("{:.0f}", std::floor(row.usage + 1e-6));
        if (entry.text("ParentID") == "0") {
            entry.insert({{"NormShares", six_places(fair_tree ? 0 : 1)},
                          {"EffectvUsage", six_places(1)},
                          {"FairShare", fair_tree ? "" : six_places(row.factor)}});
            continue;
        }
        entry.insert({{"RawShares", entry.text("Fairshare")},
                      {"NormShares", six_places(row.norm_shares)},
                      {"NormUsage", six_places(part_of(row.usage, rows.front().usage))},
                      {"EffectvUsage", six_places(row.effective_usage)},
                      {"FairShare", fair_tree && entry.text("User").empty() ? "" : six_places(row.factor)},
                      {"LevelFS", !fair_tree || row.shares == parents_shares ? "" : six_places(row.level)}});
    }
}

/// Adds a field that sums, up the tree, each job's resources times its `minutes`.
template <class Minutes>
void add_tres_minutes(DirectoryEntries& entries, const std::string& field, const AccountDirectory& directory,
                      const Listing& listing, Minutes minutes) {
    std::map<AssociationKey, MinutesByTres> sums;
    for (const DirectoryEntry& entry : entries) sums.try_emplace(key_of_association(entry));
    for (const JobRecord& job : listing.jobs) {
        if (!job.start) continue;
        MinutesByTres& own = sums[key_of_job(listing.submission_of(job), sums)];
        for (const auto& [name, count] : job.tres) own[name] += static_cast<double>(count) * minutes(job);
    }
    const auto names = directory.tres_names();
    for (std::size_t left = entries.size(); left > 0; --left) {
        DirectoryEntry& entry = entries[left - 1];
        MinutesByTres& own = sums[key_of_association(entry)];
        MinutesByTres& above = sums[key_of_parent(entry)];
        std::vector<std::string> items;
        for (const std::string& name : names) {
            above[name] += own[name];
            items.push_back(fmt::format("{}={:.0f}", name, std::floor(own[name])));
        }
        entry[field] = join(items, ",");
    }
}

/// The minutes of a run, each halved for every half-life since.
double decayed_minutes(const JobRecord& job, Instant now, Seconds half_life) {
    const auto minutes = [](Seconds time) { return static_cast<double>(time.count()) / 60; };
    if (half_life == Seconds(0)) return minutes(job.time_run(now));
    const auto weight = [&](Instant time) { return std::exp2(minutes(time - now) / minutes(half_life)); };
    return (weight(job.end.value_or(now)) - weight(job.start.value_or(now))) * minutes(half_life) / std::numbers::ln2;
}

std::string sshare_format(const QueryOptions& options, bool fair_tree) {
    if (options.has("format")) return options.joined("format");
    return fmt::format("Account,User,{}RawShares,NormShares,RawUsage,{}", options.has("partition") ? "Partition," : "",
                       !options.has("long") ? "EffectvUsage,FairShare"
                       : fair_tree          ? "NormUsage,EffectvUsage,FairShare,LevelFS,GrpTRESMins,TRESRunMins"
                                            : "NormUsage,EffectvUsage,FairShare,GrpTRESMins,TRESRunMins");
}

/// An imported machine has an account without shares for the users that it does not know. The site has no such account.
bool is_stand_in(const DirectoryEntry& account, const Accounting& accounting) {
    const std::string& name = accounting.default_account;
    return account.text("Account") == name && account.text("Fairshare") == "0" &&
           std::ranges::count(accounting.memberships, name, &Membership::account) == 0;
}

bool is_asked_of_sshare(const DirectoryEntry& entry, const QueryOptions& options, const AccountDirectory& directory) {
    if (!options.admits("accounts", entry.text("Account"))) return false;
    const std::string& user = entry.text("User");
    if (user.empty()) return !options.has("Users") && !is_stand_in(entry, directory.machine.accounting);
    if (options.has("all") || options.value("users") == "-1") return true;
    if (directory.is_spare(entry)) return false;
    return options.has("users") ? options.admits("users", fmt::format("{},{}", user, ids_of(user).uid))
                                : user == user_name();
}

}  // namespace

int run_sshare(Words words) {
    const QueryOptions options("sshare [OPTION...]", sshare_options, words);
    if (options.answered_help()) return 0;
    if (options.has("helpformat")) {
        print_field_names(field_names_of(share_fields), 17);
        return 0;
    }
    Client client = Client::enclosing();
    const AccountDirectory directory(client);
    const bool fair_tree = directory.machine.priority.fair_share == ShareAlgorithm::fair_tree;
    const std::string format = sshare_format(options, fair_tree);
    std::vector<std::string> fields;
    std::vector<Heading> headings;
    for (const FormatItem& item : format_items(format)) {
        const ShareField* field = find_abbreviated(share_fields, item.name);
        if (field == nullptr) throw invalid_field(item.name);
        fields.emplace_back(field->name);
        headings.push_back(item.heading(field->name, field->width));
    }
    const Instant now = directory.status.time;
    DirectoryEntries entries = directory.associations();
    add_standings(entries, directory.shares, fair_tree);
    if (lists(fields, "TRESRunMins")) {
        add_tres_minutes(
            entries, "TRESRunMins", directory, client.ask<Listing>(ListJobs{.only_running = true}),
            [&](const JobRecord& job) {
                return static_cast<double>(std::max(job.time_limit - job.time_run(now), Seconds(0)).count()) / 60;
            });
    }
    if (lists(fields, "GrpTRESRaw")) {
        add_tres_minutes(entries, "GrpTRESRaw", directory, client.ask<Listing>(ListJobs{.history = true}),
                         [&](const JobRecord& job) {
                             return decayed_minutes(job, now, directory.machine.priority.decay_half_life);
                         });
    }
    const FieldTable table(options, std::move(headings));
    table.header();
    std::map<std::string, std::size_t> indents;
    for (DirectoryEntry& entry : entries) {
        if (!is_asked_of_sshare(entry, options, directory)) continue;
        indent_under_parent(entry, indents);
        table.row(entry.texts(fields));
    }
    return 0;
}

}  // namespace gemello
