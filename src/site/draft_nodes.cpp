#include "base/hostlist.h"
#include "base/text.h"
#include "base/units.h"
#include "machine/document.h"
#include "machine/moment.h"
#include "machine/read.h"
#include "site/drafter.h"

namespace gemello {
namespace {

/// `stem`, or `stem_2` and so on for later ones.
std::string numbered_name(const std::string& stem, std::map<std::string, int>& counts) {
    const int count = ++counts[stem];
    return count == 1 ? stem : fmt::format("{}_{}", stem, count);
}

/// The letters that a node's name starts with.
std::string stem_of(std::string_view node) {
    std::string_view stem = node.substr(0, node.find_first_of("0123456789"));
    stem = stem.substr(0, std::min<std::size_t>(stem.find_last_not_of("-_.") + 1, 64));
    return stem.empty() ? "node" : std::string(stem);
}

/// The GPUs added up by type, or the other items by name, in the order in which each first comes.
std::vector<std::pair<std::string, std::int64_t>> gres_sums(const std::vector<GresItem>& items, bool of_gpus) {
    std::vector<std::pair<std::string, std::int64_t>> sums;
    for (const GresItem& item : items) {
        if ((item.name == "gpu") != of_gpus) continue;
        const std::string& key = of_gpus ? item.type : item.name;
        auto sum = std::ranges::find(sums, key, [](const auto& each) { return each.first; });
        if (sum == sums.end()) sum = sums.insert(sum, {key, 0});
        sum->second = std::min(sum->second + item.count, unlimited / 4);
    }
    return sums;
}

/// A date, or `now` with a time after it.
Moment reservation_time(const SiteSetting& setting) {
    if (const auto date = parse_date(setting.value)) return {.date = date};
    if (setting.says("now")) return {};
    const std::string after = to_lower(setting.value).starts_with("now+") ? to_lower(setting.value.substr(4)) : "";
    const std::size_t unit = after.find_first_not_of("0123456789");
    const auto length = parse_duration(unit == std::string::npos ? after + 's' : after.substr(0, unit + 1));
    if (!length) throw setting.bad("a date such as 2025-03-01T08:00:00; unset SLURM_TIME_FORMAT when you save it");
    return {std::nullopt, *length};
}

Seconds reservation_length(SiteRecord& record, const SiteSetting& start) {
    const auto end = record.take("EndTime");
    if (const auto length = record.take("Duration")) return length->duration();
    if (!end) throw record.head.origin.error("a reservation needs a Duration or an EndTime");
    const auto from = reservation_time(start);
    const auto to = reservation_time(*end);
    if (from.date.has_value() != to.date.has_value()) throw end->bad("of the same form as the StartTime");
    return from.date ? *to.date - *from.date : to.after - from.after;
}

}  // namespace

void Drafter::write_gres(const AlikeNodes& run, Draft& draft) {
    const SiteSetting whole{"Gres", gres_items_text(run.parts.gres), run.origin};
    std::vector<GresItem> modelled;
    auto gpus = gres_sums(run.parts.gres, true);
    std::int64_t count = 0;
    for (auto& [type, each] : gpus) {
        if (count + each > max_gpus) notes_.unmodelled(whole, fmt::format("a node has at most {} GPUs", max_gpus));
        each = std::min(each, max_gpus - count);
        count += each;
        if (each > 0) modelled.push_back({"gpu", type, each});
    }
    if (count > 0) draft.number("gpus", count);
    for (const GresItem& item : modelled) {
        if (item.type.empty()) continue;
        if (std::ranges::count(gpu_types_, item.type) == 0) gpu_types_.push_back(item.type);
        if (modelled.size() == 1) draft.text("gpu.type", item.type);
        if (modelled.size() > 1) draft.number("slurm.gpu_types." + toml_key(item.type), item.count);
    }
    std::stable_partition(modelled.begin(), modelled.end(), [](const GresItem& item) { return !item.type.empty(); });
    const auto others = gres_sums(run.parts.gres, false);
    for (const auto& each : others) {
        const std::string& name = each.first;
        if (std::ranges::count(gres_, name) > 0) continue;
        const bool is_taken =
            is_listed(name, "cpu cpus mem memory node nodes gpu gpus billing licenses source assumed");
        if (!is_taken && gres_.size() < Tres::count - Tres::first_gres) {
            gres_.push_back(name);
        } else {
            notes_.unmodelled({"Gres", name, run.origin}, is_taken
                                                              ? "a machine file keeps this name for itself"
                                                              : "a machine has at most four kinds of gres beside GPUs");
        }
    }
    for (const std::string& name : gres_) {
        const auto own = std::ranges::find(others, name, [](const auto& each) { return each.first; });
        if (own == others.end()) continue;
        draft.text("gres." + toml_key(name), format_count(own->second));
        modelled.push_back({name, "", own->second});
    }
    if (modelled != run.parts.gres) draft.text("slurm.shown_gres", whole.value);
}

void Drafter::write_node_types(Draft& draft) {
    std::map<std::string, int> stems;
    for (const AlikeNodes& run : nodes_.runs()) {
        const NodeParts& parts = run.parts;
        draft.entry({"node_types", numbered_name(stem_of(nodes_.names()[run.nodes.first]), stems)}, run.origin);
        draft.text("nodes", nodes_.names().hostlist(NodeSet(run.nodes)));
        draft.number("sockets", parts.sockets);
        draft.number("cores", parts.sockets * parts.cores_per_socket);
        if (parts.threads_per_core > 1) draft.number("threads_per_core", parts.threads_per_core);
        write_value("memory", ConfForm::memory, parts.memory_mib, draft);
        draft.list("features", parts.features);
        if (parts.weight != 1) draft.number("weight", parts.weight);
        write_gres(run, draft);
        if (parts.cpus_are_cores) draft.flag("slurm.cpus_are_cores", true);
        if (parts.system_cores > 0) draft.number("slurm.system_cores", parts.system_cores);
        if (parts.system_memory_mib > 0) draft.memory("slurm.system_memory", parts.system_memory_mib);
        if (parts.tmp_disk_mib > 0) write_value("slurm.tmp_disk", ConfForm::memory, parts.tmp_disk_mib, draft);
    }
}

void Drafter::write_outages(Draft& draft) const {
    std::map<std::string, int> stems;
    NodeCount count = 0;
    for (const ClosedNodes& closed : nodes_.closed()) {
        draft.entry({"failures", "outages", numbered_name(closed.drain ? "drained" : "down", stems)}, {});
        draft.text("nodes", nodes_.names().hostlist(closed.nodes));
        draft.number("start", 0);
        if (closed.drain) draft.flag("drain", true);
        if (!closed.reason.empty()) draft.text("reason", closed.reason);
        count += closed.nodes.size();
    }
    if (count == 0) return;
    notes_.assume({}, fmt::format("what is down or drained ({}) stays so; --set failures.outages= brings it back",
                                  counted(count, "node")));
}

/// Leaves first and in the file's order, which decides between equals. A switch with no known node is left out.
void Drafter::write_switches(Draft& draft) {
    std::map<std::string, bool> has_nodes;
    std::vector<std::pair<const SiteRecord*, SiteSetting>> upper;
    std::set<std::string> defined;
    NodeSet connected;
    for (SiteRecord& each : config_.switches) {
        const std::string& name = each.head.value;
        if (!defined.insert(name).second)
            throw each.head.origin.error(fmt::format("the switch {} is defined twice", name));
        const auto nodes = each.take("Nodes");
        const auto children = each.take("Switches");
        notes_.leave(each);
        if (nodes && children) throw each.head.origin.error("a switch has either Nodes or Switches");
        if (children) {
            upper.emplace_back(&each, *children);
            continue;
        }
        const NodeSet own = nodes ? nodes_.select(*nodes, false) : NodeSet();
        has_nodes[name] = !own.empty();
        if (own.empty()) continue;
        draft.entry({"switches", name}, each.head.origin);
        draft.text("nodes", nodes_.names().hostlist(own));
        connected.add_all(own);
    }
    for (std::size_t level = 1; !upper.empty(); ++level) {
        std::map<std::string, bool> of_level;
        std::erase_if(upper, [&](const auto& each) {
            std::vector<std::string> children = each.second.hosts();
            for (const std::string& child : children) {
                if (!defined.contains(child))
                    throw each.second.origin.error(fmt::format("no switch is named {}", child));
                if (!has_nodes.contains(child)) return false;
            }
            std::erase_if(children, [&](const std::string& child) { return !has_nodes[child]; });
            of_level[each.first->head.value] = !children.empty();
            if (children.empty()) return true;
            draft.entry({"switches", each.first->head.value}, each.first->head.origin);
            draft.text("switches", compress_hostlist(children));
            return true;
        });
        if (of_level.empty() || level == max_nesting)
            throw config_.switches.front().head.origin.error(
                fmt::format("a switch is below itself, or more than {} levels down", max_nesting));
        has_nodes.merge(of_level);
    }
    has_switches_ = !connected.empty();
    NodeSet apart({0, nodes_.names().size()});
    apart.remove_all(connected);
    if (has_switches_ && !apart.empty())
        notes_.assume({config_.switches.front().head.origin.file},
                      fmt::format("no switch has {:.200}", nodes_.names().hostlist(apart)));
}

void Drafter::write_reservations(Draft& draft) {
    std::set<std::string> names;
    for (SiteRecord& record : config_.reservations) {
        const auto start = record.take("StartTime");
        const auto listed = record.take("Nodes");
        const NodeSet nodes = listed ? nodes_.select(*listed, false) : NodeSet();
        if (!start || nodes.empty() || record.find("CoreIDs") != nullptr) {
            notes_.unmodelled(record.head, "only reservations of whole, named nodes are modelled");
            continue;
        }
        if (!names.insert(record.head.value).second) continue;
        draft.entry({"reservations", record.head.value}, record.head.origin);
        draft.text("nodes", nodes_.names().hostlist(nodes));
        const auto when = reservation_time(*start);
        if (when.date) draft.text("start", moment_text(when));
        if (!when.date) draft.duration("start", when.after);
        const Seconds length = reservation_length(record, *start);
        draft.duration("duration", length);
        SiteRecord flags = record.take_items("Flags");
        for (const auto& [flag, every] : reservation_periods) {
            if (length >= every || !flags.take(flag)) continue;
            draft.duration("every", every);
            break;
        }
        if (flags.take("MAINT")) draft.flag("maintenance", true);
        for (const char* flag : {"SPEC_NODES", "ALL_NODES", "PART_NODES", "IGNORE_JOBS", "OVERLAP", "STATIC"})
            flags.take(flag);
        if (const auto users = record.take("Users")) draft.list("users", users->list());
        if (const auto accounts = record.take("Accounts")) draft.list("accounts", accounts->names());
        for (const char* key : {"NodeCnt", "CoreCnt", "TRES", "State", "PartitionName", "Features"}) record.take(key);
        notes_.leave_items(flags);
        notes_.leave(record);
    }
}

}  // namespace gemello
