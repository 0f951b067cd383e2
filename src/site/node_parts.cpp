#include <fmt/core.h>

#include <algorithm>

#include "base/hostlist.h"
#include "base/text.h"
#include "base/units.h"
#include "machine/section.h"
#include "site/site_nodes.h"

namespace gemello {
namespace {

constexpr std::int64_t most_node_cpus = 65'533;

/// Slurm takes a count of 0 for 1.
std::optional<std::int64_t> take_count(SiteRecord& node, std::string_view key) {
    const auto setting = node.take(key);
    if (!setting) return std::nullopt;
    if (setting->number() > most_node_cpus) throw setting->bad(fmt::format("at most {}", with_commas(most_node_cpus)));
    return std::max<std::int64_t>(setting->number(), 1);
}

void take_processors(SiteRecord& node, NodeParts& parts, ImportNotes& notes) {
    const SiteSetting written = node.find("CPUs") != nullptr ? *node.find("CPUs") : SiteSetting();
    const auto cpus = take_count(node, "CPUs");
    const auto sockets = take_count(node, "Sockets");
    const auto per_board = take_count(node, "SocketsPerBoard");
    const std::int64_t boards = take_count(node, "Boards").value_or(1);
    parts.cores_per_socket = take_count(node, "CoresPerSocket").value_or(1);
    parts.threads_per_core = take_count(node, "ThreadsPerCore").value_or(1);
    const std::int64_t per_socket = parts.cores_per_socket * parts.threads_per_core;
    const std::int64_t implied = cpus && *cpus % per_socket == 0 ? *cpus / per_socket : boards;
    parts.sockets = per_board ? boards * *per_board : sockets.value_or(implied);
    if (!cpus || *cpus == parts.sockets * per_socket) return;
    if (*cpus == parts.sockets * parts.cores_per_socket) {
        parts.cpus_are_cores = true;
    } else if (*cpus == parts.sockets) {
        notes.unmodelled(written, "a CPU that is a whole socket is taken for a socket of one core");
        parts.cores_per_socket = parts.threads_per_core = 1;
    } else {
        notes.assume(written.origin,
                     fmt::format("{} counts neither sockets, cores nor threads; as in Slurm, it becomes {}",
                                 written.text(), parts.sockets * per_socket));
    }
}

void take_system_parts(SiteRecord& node, NodeParts& parts) {
    const auto listed = node.take("CpuSpecList");
    if (const auto count = node.take("CoreSpecCount")) parts.system_cores = count->number();
    if (listed && parts.system_cores == 0) {
        const std::int64_t cpus =
            std::ssize(SiteSetting{listed->key, '[' + listed->value + ']', listed->origin}.hosts());
        parts.system_cores = divide_rounding_up(cpus, parts.cpus_are_cores ? 1 : parts.threads_per_core);
    }
    const std::int64_t cores = parts.sockets * parts.cores_per_socket;
    if (parts.system_cores >= cores) parts.system_cores = std::min<std::int64_t>(cores - 1, 1);
    if (const auto limit = node.take("MemSpecLimit"); limit && limit->number() < parts.memory_mib)
        parts.system_memory_mib = limit->number();
}

std::vector<GresItem> read_node_gres(const SiteSetting& setting, const std::vector<std::string>& types,
                                     ImportNotes& notes) {
    std::vector<GresItem> items;
    try {
        items = parse_gres_items(setting.value);
    } catch (const Error& error) {
        throw setting.origin.error(fmt::format("Gres: {}", error.what()));
    }
    std::ranges::stable_sort(items, {},
                             [&](const GresItem& item) { return std::ranges::find(types, item.name) - types.begin(); });
    for (const GresItem& item : items) {
        const SiteSetting one{setting.key, item.text(), setting.origin};
        if (!item.consumed) notes.unmodelled(one, "jobs use it up like any other gres");
        if (is_listed(item.name, "shard mps"))
            notes.unmodelled(one, "it is counted apart from the GPUs that it shares");
        if (item.name != "gpu" && !item.type.empty()) notes.unmodelled(one, "only GPUs have types");
    }
    const auto gpu = std::ranges::find(items, "gpu", &GresItem::name);
    if (std::ranges::any_of(items, [&](const GresItem& item) { return item.name == "gpu" && item.type != gpu->type; }))
        notes.unmodelled(setting, "a node's GPUs of several types are handed out from their sum");
    return items;
}

}  // namespace

NodeParts take_node_parts(SiteRecord& node, const std::vector<std::string>& gres_types, ImportNotes& notes) {
    NodeParts parts;
    take_processors(node, parts, notes);
    if (const auto memory = node.take("RealMemory")) parts.memory_mib = memory->number();
    if (const auto disk = node.take("TmpDisk")) parts.tmp_disk_mib = disk->number();
    if (const auto weight = node.take("Weight")) parts.weight = weight->is_unlimited() ? 0xffff'fffe : weight->number();
    take_system_parts(node, parts);
    if (const auto features = node.take("Features")) {
        for (const std::string& feature : features->list()) {
            if (is_valid_feature(feature)) {
                parts.features.push_back(feature);
            } else {
                notes.unmodelled({features->key, feature, features->origin}, "--constraint could not name it");
            }
        }
    }
    if (const auto gres = node.take("Gres")) parts.gres = read_node_gres(*gres, gres_types, notes);
    return parts;
}

void check_gres_conf(SiteConfig& config, const SiteNodes& nodes) {
    for (SiteRecord& line : config.gres) {
        const auto named = line.take("NodeName");
        const NodeSet among = named ? nodes.select(*named, false) : NodeSet();
        const auto name = line.take("Name");
        const auto type = line.take("Type");
        line.take("Count");
        if (const auto flags = line.take("Flags")) config.notes.harmless(*flags);
        config.notes.leave(line);
        if (!name) continue;
        const auto is_this = [&](const GresItem& item) {
            return name->says(item.name) && (!type || type->says(item.type));
        };
        NodeSet lacking;
        for (const AlikeNodes& run : nodes.runs()) {
            if (std::ranges::none_of(run.parts.gres, is_this)) lacking.add(run.nodes);
        }
        if (named) lacking = lacking.intersection(among);
        if (lacking.empty() || (!named && lacking.size() < nodes.names().size())) continue;
        config.notes.assume(name->origin,
                            fmt::format("slurm.conf gives {:.80} no {}{}, and Slurm goes by that",
                                        nodes.names().hostlist(lacking), name->value, type ? ':' + type->value : ""));
    }
}

}  // namespace gemello
