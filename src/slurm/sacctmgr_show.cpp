#include <fmt/core.h>

#include <algorithm>

#include "base/units.h"
#include "slurm/sacctmgr_words.h"

namespace gemello {
namespace {

std::string usual_format(const Phrase& phrase, bool with_associations) {
    const std::string coordinators = phrase.says("WithCoordinators") ? ",Coord" : "";
    switch (phrase.subject) {
        case Subject::account:
            return "Account,Descr,Org" +
                   std::string(with_associations
                                   ? ",Cluster,ParentName,User,Share,Priority,GrpJobs,GrpNodes,GrpCPUs,GrpMem,"
                                     "GrpSubmit,GrpWall,GrpCPUMins,MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,"
                                     "MaxCPUMins,QOS,DefaultQOS"
                                   : "") +
                   coordinators;
        case Subject::user:
            return "User,DefaultAccount,Admin" +
                   std::string(with_associations ? ",Cluster,Account,Partition,Share,Priority,MaxJobs,MaxNodes,MaxCPUs,"
                                                   "MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS"
                                                 : "") +
                   coordinators;
        case Subject::association:
            if (phrase.says("WOLimits")) return "Cluster,Account,User,Partition";
            return "Cluster,Account,User,Partition,Share,Priority,GrpJobs,GrpTRES,GrpSubmit,GrpWall,GrpTRESMins,"
                   "MaxJobs,MaxTRES,MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,QOS,DefaultQOS,GrpTRESRunMins";
        case Subject::qos:
            return "Name,Priority,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags%40,UsageThres,UsageFactor,"
                   "GrpTRES,GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpSubmit,GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,"
                   "MaxWall,MaxTRESPU,MaxJobsPU,MaxSubmitPU,MaxTRESPA,MaxJobsPA,MaxSubmitPA,MinTRES";
        case Subject::cluster:
            return "Cluster,ControlHost,ControlPort,RPC,Share,GrpJobs,GrpTRES,GrpSubmit,MaxJobs,MaxTRES,MaxSubmit,"
                   "MaxWall,QOS,DefaultQOS";
        default: return "Type,Name%15,ID";
    }
}

std::string attribute_text(const DirectoryEntry& entry, const Attribute& attribute) {
    const std::string& text = entry.text(attribute.key);
    if (attribute.tres.empty()) return text;
    for (const std::string_view item : split(text, ',')) {
        if (item.substr(0, item.find('=')) != attribute.tres) continue;
        const std::string_view count = item.substr(attribute.tres.size() + 1);
        return std::to_string(parse_memory_mib(count).value_or(0));
    }
    return "";
}

/// A line for each association of each account or user, and one for those that have none.
DirectoryEntries joined_with(const DirectoryEntries& holders, const DirectoryEntries& associations,
                             std::string_view key) {
    std::multimap<std::string_view, const DirectoryEntry*> by_holder;
    for (const DirectoryEntry& association : associations) by_holder.emplace(association.text(key), &association);
    DirectoryEntries lines;
    for (const DirectoryEntry& holder : holders) {
        const auto [first, end] = by_holder.equal_range(holder.text(key));
        if (first == end) lines.push_back(holder);
        for (auto next = first; next != end; ++next)
            lines.emplace_back(holder).insert(next->second->begin(), next->second->end());
    }
    return lines;
}

DirectoryEntry cluster_entry(const AccountDirectory& directory) {
    DirectoryEntry entry = directory.associations().front();
    entry.erase("Account");
    entry.insert({{"ControlHost", "127.0.0.1"},
                  {"ControlPort", "6817"},
                  {"RPC", "9728"},
                  {"NodeCount", std::to_string(scheduled_nodes(directory.machine).size())}});
    return entry;
}

DirectoryEntries tres_entries(const AccountDirectory& directory) {
    DirectoryEntries entries;
    int last_added = 1000;
    for (const std::string& name : directory.tres_names()) {
        const std::size_t slash = name.find('/');
        entries.push_back(
            {{"Type", name.substr(0, slash)},
             {"Name", slash == name.npos ? "" : name.substr(slash + 1)},
             {"ID", name.starts_with("gres/") || name.starts_with("license/") ? std::to_string(++last_added)
                                                                              : std::to_string(entries.size() + 1)}});
    }
    return entries;
}

DirectoryEntries entries_to_show(const Phrase& phrase, const AccountDirectory& directory, bool with_associations) {
    const Subject subject = phrase.subject;
    if (subject == Subject::association) return phrase.associations(directory);
    DirectoryEntries entries = subject == Subject::account   ? directory.accounts()
                               : subject == Subject::user    ? directory.users()
                               : subject == Subject::qos     ? directory.qos()
                               : subject == Subject::cluster ? DirectoryEntries{cluster_entry(directory)}
                                                             : tres_entries(directory);
    std::erase_if(entries,
                  [&](const DirectoryEntry& entry) { return !phrase.selects(entry, subject == Subject::qos); });
    return with_associations ? joined_with(entries, phrase.associations(directory), name_key(subject)) : entries;
}

void show_database_settings(const Status& status) {
    const auto show = [](std::string_view key, std::string_view value) {
        print(fmt::format("{:<22} = {}\n", key, value));
    };
    print(fmt::format("Configuration data as of {}\n", format_local_time(status.time)));
    show("AccountingStorageType", "accounting_storage/slurmdbd");
    show("PrivateData", "none");
    show("SLURM_VERSION", slurm_version);
    show("TrackWCKey", "No");
    print("\nSlurmDBD configuration:\n");
    show("BOOT_TIME", format_local_time(status.started));
    show("MaxQueryTimeRange", "UNLIMITED");
    show("PrivateData", "none");
    for (const char* records : {"Event", "Job", "Resv", "Step", "Suspend", "TXN", "Usage"})
        show(fmt::format("Purge{}After", records), "NONE");
    show("SLURMDBD_VERSION", slurm_version);
    show("TrackWCKey", "No");
}

}  // namespace

int show_accounting(const QueryOptions& options, Subject subject, Words words) {
    Client client = Client::enclosing();
    if (subject == Subject::configuration) {
        show_database_settings(client.ask<Status>(Describe{}));
        return 0;
    }
    const Phrase phrase(subject, words, false);
    const bool has_associations = subject == Subject::account || subject == Subject::user;
    const bool with_associations = has_associations && (options.has("associations") || phrase.says("WithAssoc"));
    if (has_associations && !with_associations && phrase.narrows_associations() &&
        !confirm(options,
                 "You requested options that are only valid when querying with the withassoc option.\n"
                 "Are you sure you want to continue?")) {
        print("Aborted\n");
        return 0;
    }
    const std::string format = phrase.format.empty() ? usual_format(phrase, with_associations) : phrase.format;
    const bool as_tree = subject == Subject::association && phrase.says("Tree");
    std::vector<const Attribute*> fields;
    std::vector<Heading> headings;
    for (const FormatItem& item : format_items(format)) {
        const Attribute* field = fields.emplace_back(find_attribute(item.name));
        if (field == nullptr) throw bare_error(fmt::format("Unknown field '{}'", item.name));
        headings.push_back(item.heading(field->title, as_tree && field->key == "Account" ? -20 : field->width));
    }
    const FieldTable table(options, std::move(headings));
    DirectoryEntries entries = entries_to_show(phrase, AccountDirectory(client), with_associations);
    table.header();
    std::map<std::string, std::size_t> indents;
    for (DirectoryEntry& entry : entries) {
        if (as_tree) indent_under_parent(entry, indents);
        std::vector<std::string> cells;
        cells.reserve(fields.size());
        for (const Attribute* field : fields) cells.push_back(attribute_text(entry, *field));
        table.row(cells);
    }
    return 0;
}

}  // namespace gemello
