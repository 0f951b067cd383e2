#include "base/text.h"
#include "machine/read.h"
#include "site/drafter.h"

namespace gemello {
namespace {

/// Leaves at most one of a limit or default on memory, `PREFIXMemPerNode` before `PREFIXMemPerCPU`.
bool settle_memory(SiteRecord& record, const std::string& prefix) {
    const auto is_set = [&](const char* unit) {
        const SiteSetting* setting = record.find(prefix + unit);
        if (setting != nullptr && !setting->is_unlimited() && setting->number() > 0) return true;
        record.take(prefix + unit);
        return false;
    };
    if (!is_set("MemPerNode")) return is_set("MemPerCPU");
    record.take(prefix + "MemPerCPU");
    return true;
}

/// Gives a partition the cluster's settings that it has none of its own for.
void inherit_defaults(SiteRecord& partition, const SiteRecord& cluster) {
    const bool has_default = settle_memory(partition, "Def");
    const bool has_limit = settle_memory(partition, "Max");
    for (const SiteSetting& setting : cluster.settings) {
        const bool has_own = is_listed(setting.key, "DefMemPerCPU DefMemPerNode") ? has_default
                             : is_listed(setting.key, "MaxMem*")                  ? has_limit
                                                                 : partition.find(setting.key) != nullptr;
        if (!has_own) partition.set(setting);
    }
    if (const auto both = partition.take("Priority")) {
        for (const char* key : {"PriorityJobFactor", "PriorityTier"}) partition.set({key, both->value, both->origin});
    }
}

/// A later line for the same partition changes the first.
void merge_repeated(std::vector<SiteRecord>& partitions, ImportNotes& notes) {
    std::vector<SiteRecord> merged;
    std::map<std::string, std::size_t> places;
    for (SiteRecord& partition : partitions) {
        const auto [place, is_new] = places.try_emplace(partition.head.value, merged.size());
        if (is_new) {
            merged.push_back(std::move(partition));
            continue;
        }
        notes.assume(partition.head.origin,
                     fmt::format("the partition {} is defined again, and both lines count", partition.head.value));
        for (const SiteSetting& setting : partition.settings) merged[place->second].set(setting);
    }
    partitions = std::move(merged);
}

void write_sharing(const SiteSetting& setting, Draft& draft, ImportNotes& notes) {
    const std::string mode = to_upper(setting.value.substr(0, setting.value.find(':')));
    if (mode == "EXCLUSIVE") return draft.flag("exclusive", true);
    if (is_listed(mode, "NO")) return;
    if (!is_listed(mode, "YES FORCE")) throw setting.bad("one of NO, EXCLUSIVE, YES and FORCE");
    const std::string shown = setting.value.size() > mode.size() ? to_upper(setting.value) : mode + ":4";
    // Slurm takes YES for one job at a time as NO.
    if (shown == "YES:1") return;
    draft.from(setting).text("oversubscribe", shown);
    if (shown != "FORCE:1") notes.unmodelled(setting, "no two jobs share a CPU");
}

/// Whether jobs would find it, if they were sent to it for want of a default.
bool is_open_to_all(const SiteRecord& partition) {
    const auto says = [&](std::string_view key, std::string_view values) {
        const SiteSetting* setting = partition.find(key);
        return setting != nullptr && is_listed(setting->value, values);
    };
    const SiteSetting* nodes = partition.find("Nodes");
    return nodes != nullptr && !nodes->value.empty() && !says("Hidden", "yes up true 1") &&
           !says("State", "down drain inactive");
}

}  // namespace

void Drafter::write_partitions(Draft& top, Draft& draft) {
    SiteRecord cluster;
    for (const char* key :
         {"DefMemPerCPU", "DefMemPerNode", "MaxMemPerCPU", "MaxMemPerNode", "DefMemPerGPU", "DefCpuPerGPU"}) {
        if (const auto setting = settings_.take(key)) cluster.set(*setting);
    }
    settle_memory(cluster, "Def");
    settle_memory(cluster, "Max");
    merge_repeated(config_.partitions, notes_);
    std::string named;
    std::string first_open;
    for (SiteRecord& partition : config_.partitions) {
        const std::string& name = partition.head.value;
        partitions_.insert(name);
        if (const auto is_default = partition.take("Default"); is_default && is_default->flag()) named = name;
        if (const auto nodes = partition.find("Nodes");
            nodes != nullptr && nodes_.select(*nodes, !config_.from_scontrol).empty())
            partition.take("Nodes");
        if (first_open.empty() && is_open_to_all(partition)) first_open = name;
        inherit_defaults(partition, cluster);
        if (least_loaded_first_) partition.set({"LLN", "YES"});
        write_partition(partition, draft);
    }
    if (!named.empty()) return top.text("default_partition", named);
    if (first_open.empty()) first_open = config_.partitions.front().head.value;
    top.text("default_partition", first_open);
    top.flag("require_partition", true);
    notes_.assume({}, fmt::format("no partition is the default; a trace's jobs that name none go to {}", first_open));
}

void Drafter::write_partition(SiteRecord& partition, Draft& draft) {
    draft.entry({"partitions", partition.head.value}, partition.head.origin);
    const auto listed = partition.take("Nodes");
    const NodeSet nodes = listed ? nodes_.select(*listed, false) : NodeSet();
    draft.text("nodes", nodes_.names().hostlist(nodes));
    if (const auto state = partition.take("State"); state && !state->says("UP"))
        draft.from(*state).text("state", to_lower(state->value));
    const SiteSetting* limit = partition.find("MaxTime");
    const Seconds max_time = limit != nullptr ? limit->whole_minutes() : forever;
    if (const auto time = partition.take("DefaultTime"); time && !time->says("NONE")) {
        if (time->whole_minutes() > max_time || time->whole_minutes() == Seconds(0)) {
            notes_.assume(time->origin, fmt::format("{} does not suit the MaxTime of {}, which is used instead",
                                                    time->text(), partition.head.value));
        } else {
            draft.from(*time).duration("default_time", time->whole_minutes());
        }
    }
    if (const auto most = partition.take("MaxNodes"); most && !most->is_unlimited())
        draft.from(*most).number("max_nodes", most->number());
    if (const SiteSetting* root = partition.find("RootOnly"); root != nullptr && root->flag())
        notes_.unmodelled(*root, "sinfo shows it, but any user's jobs are taken");
    if (const SiteSetting* cpus = partition.find("MaxCPUsPerNode"); cpus != nullptr && !cpus->is_unlimited())
        notes_.unmodelled(*cpus, "it bounds each job, not all the partition's jobs on a node together");
    write_keys<Partition>(partition_conf_keys, partition, draft);
    if (const auto sharing = partition.take("OverSubscribe")) write_sharing(*sharing, draft, notes_);
    if (const auto written = partition.take("PreemptMode")) {
        const PreemptMode mode = preempt_mode_of(*written).value_or(PreemptMode::off);
        if (mode != preempt_mode_) draft.text("preempt_mode", preempt_mode_names[index(mode)]);
    }
    write_access(partition, draft);
    write_billing(partition, nodes, draft);
    notes_.leave(partition);
}

void Drafter::write_access(SiteRecord& partition, Draft& draft) {
    const auto take_list = [&](std::string_view key) {
        auto setting = partition.take(key);
        return setting && !is_listed(setting->value, "ALL ") ? setting : std::nullopt;
    };
    if (const auto qos = partition.take("QOS")) {
        for (const std::string& name : need_qos(qos->names(), qos->origin)) draft.from(*qos).text("qos", name);
    }
    // An Allow list makes Slurm pass over the Deny list.
    const auto allow_qos = take_list("AllowQos");
    if (const auto deny = take_list("DenyQos"), list = allow_qos ? allow_qos : deny; list)
        draft.from(*list).list(allow_qos ? "allow_qos" : "deny_qos", need_qos(list->names(), list->origin));
    const auto allow_accounts = take_list("AllowAccounts");
    if (const auto deny = take_list("DenyAccounts"), list = allow_accounts ? allow_accounts : deny; list) {
        const std::vector<std::string> names = list->names();
        for (const std::string& name : names) need_account(name, list->origin);
        draft.from(*list).list(allow_accounts ? "allow_accounts" : "deny_accounts", names);
    }
    if (const auto groups = take_list("AllowGroups")) {
        std::vector<std::string> names = groups->list();
        std::erase_if(names, [](const std::string& name) { return !is_valid_name(name); });
        draft.from(*groups).list("allow_groups", names);
        notes_.unmodelled(*groups, "it hides the partition from sinfo, but any user's jobs are taken");
    }
}

void Drafter::write_billing(SiteRecord& partition, const NodeSet& nodes, Draft& draft) {
    SiteRecord weights = partition.take_items("TRESBillingWeights");
    if (weights.settings.empty()) return;
    std::set<std::string> types;
    for (const AlikeNodes& run : nodes_.runs()) {
        if (NodeSet(run.nodes).intersection(nodes).empty()) continue;
        for (const GresItem& item : run.parts.gres) {
            if (item.name == "gpu") types.insert(item.type);
        }
    }
    // A weight for the partition's only type of GPU is one for its GPUs.
    if (const auto typed = types.size() == 1 ? weights.take("GRES/gpu:" + *types.begin()) : std::nullopt) {
        const SiteSetting* plain = weights.find("GRES/gpu");
        weights.set({"GRES/gpu", plain != nullptr ? fmt::format("{}", plain->weight() + typed->weight()) : typed->value,
                     typed->origin});
    }
    std::map<std::string, std::string> by_key;
    std::erase_if(weights.settings, [&](const SiteSetting& each) {
        const auto key = key_of_tres(each.key);
        if (!key || is_listed(*key, "billing licenses.* gpu_types.*")) return false;
        by_key[*key] = each.value;
        return true;
    });
    if (by_key.empty()) by_key["cpus"] = "0";
    for (const auto& [key, weight] : by_key) draft.from(weights.head).text("billing." + key, weight);
    notes_.leave_items(weights);
}

}  // namespace gemello
