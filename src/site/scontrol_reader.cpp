#include "site/scontrol_reader.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/replace.h"
#include "base/text.h"

namespace gemello {
namespace {

constexpr std::string_view record_heads = "NodeName PartitionName SwitchName ReservationName LicenseName";
constexpr std::string_view no_values = "(null) N/A ";

/// The rest of what scontrol shows of a node is its state at the moment.
constexpr std::string_view configured_node_keys =
    "CPUs Sockets CoresPerSocket ThreadsPerCore RealMemory TmpDisk Weight Features Gres CoreSpecCount CPUSpecList "
    "MemSpecLimit State Reason Partitions";

/// A word without `=`, and any word of free text, belongs to the value before it.
void add_shown_words(std::string_view text, const Origin& origin, std::vector<SiteSetting>& settings) {
    bool free_text = false;
    bool first = true;
    for (const std::string_view word : split(text, ' ')) {
        const std::size_t equals = word.find('=');
        const std::string_view key = word.substr(0, equals);
        if (equals != std::string_view::npos && is_plain_name(key) && (!free_text || is_listed(key, "Comment Extra"))) {
            settings.push_back({std::string(key), std::string(word.substr(equals + 1)), origin});
            free_text = is_listed(key, "Reason Comment Extra");
            first = false;
        } else if (!word.empty() && !first) {
            (settings.back().value += ' ') += word;
        }
    }
}

void rename_key(SiteRecord& record, std::string_view from, std::string_view to) {
    if (auto setting = record.take(from)) record.set({std::string(to), setting->value, setting->origin});
}

/// `JobDefaults=DefCpuPerGPU=2,DefMemPerGPU=700` is two settings of slurm.conf.
void spread_job_defaults(SiteRecord& record) {
    for (const SiteSetting& item : record.take_items("JobDefaults").settings) record.set(item);
}

SiteRecord configured_node(SiteRecord node) {
    rename_key(node, "CPUTot", "CPUs");
    rename_key(node, "AvailableFeatures", "Features");
    if (node.find("Sockets") == nullptr && node.find("RealMemory") == nullptr)
        throw node.head.origin.error("this node's record is cut short: it has no RealMemory");
    std::erase_if(node.settings, [](const SiteSetting& each) { return !is_listed(each.key, configured_node_keys); });
    if (auto reason = node.take("Reason")) {
        // It ends in who gave it and when, as `[root@2025-03-01T08:00:00]`.
        const std::size_t stamp = reason->value.rfind(" [", reason->value.rfind('@'));
        if (reason->value.find('@') != std::string::npos) reason->value = reason->value.substr(0, stamp);
        node.set(*reason);
    }
    return node;
}

}  // namespace

bool ScontrolReader::recognises(std::string_view line) {
    const auto has = [line](std::string_view part) { return line.find(part) != std::string_view::npos; };
    return is_listed(trim(line), "BOOT_TIME* HASH_VAL* SLURM_VERSION* LicenseName=*") ||
           has("Configuration data as of") || has("CPUTot=") || has("TotalCPUs=") || has("ReservationName=") ||
           (has("SwitchName=") && has(" Level="));
}

bool ScontrolReader::read_configuration(const SiteLine& line) {
    const std::string_view text = trim(line.text);
    if (text.starts_with("Configuration data as of") || text.ends_with("Configuration:")) {
        in_appendix_ = text.ends_with(':');
        return true;
    }
    const std::size_t equals = text.find(" =");
    const std::string_view key = trim(text.substr(0, equals));
    if (equals == std::string_view::npos || key.find_first_of(" =") != std::string_view::npos) return false;
    std::string_view value = trim(text.substr(equals + 2));
    // A number is followed by its unit.
    if (const std::string_view first = value.substr(0, value.find(' ')); parse_number(first)) value = first;
    if (is_listed(value, no_values) || value == "(null type)") return true;
    const SiteSetting setting{std::string(key), std::string(value), line.origin};
    if (in_appendix_) {
        config_.notes.harmless(setting);
    } else {
        config_.settings.set(setting);
        spread_job_defaults(config_.settings);
    }
    return true;
}

bool ScontrolReader::read(const SiteLine& line) {
    std::string_view text = trim(line.text);
    // As `export slurm` writes reservations.
    std::string unquoted;
    if (text.starts_with("scontrol create ")) text = unquoted = replaced(text, {{"scontrol create ", ""}, {"'", ""}});
    const std::string_view key = text.substr(0, text.find('='));
    const bool starts_with_setting = key.size() < text.size() && is_plain_name(key);
    // A reservation of cores has a line for each node.
    const bool is_head =
        starts_with_setting && is_listed(key, record_heads) && text.find(" CoreIDs=") == std::string_view::npos;
    if (is_head || !starts_with_setting) end_record();
    if (!starts_with_setting) return read_configuration(line);
    if (is_head) record_.emplace();
    if (record_) add_shown_words(text, line.origin, record_->settings);
    return record_.has_value();
}

void ScontrolReader::end_record() {
    if (!record_) return;
    SiteRecord record = *std::exchange(record_, std::nullopt);
    record.head = record.settings.front();
    record.settings.erase(record.settings.begin());
    std::erase_if(record.settings, [](const SiteSetting& each) { return is_listed(each.value, no_values); });
    if (record.head.is("NodeName")) {
        config_.nodes.push_back(configured_node(std::move(record)));
    } else if (record.head.is("PartitionName")) {
        for (const char* key : {"TotalCPUs", "TotalNodes", "TRES", "NodeIndices", "NodeSets"}) record.take(key);
        rename_key(record, "Shared", "OverSubscribe");
        spread_job_defaults(record);
        config_.partitions.push_back(std::move(record));
    } else if (record.head.is("SwitchName")) {
        record.take("Level");
        if (record.find("Switches") != nullptr) record.take("Nodes");
        config_.switches.push_back(std::move(record));
    } else {
        (record.head.is("LicenseName") ? config_.licenses : config_.reservations).push_back(std::move(record));
    }
}

void infer_partitions(SiteConfig& config) {
    std::map<std::string, SiteSetting> members;
    for (SiteRecord& node : config.nodes) {
        for (const std::string& name : node.take("Partitions").value_or(SiteSetting()).list())
            (members.try_emplace(name, SiteSetting{"Nodes", "", node.head.origin}).first->second.value +=
             node.head.value) += ',';
    }
    if (!config.partitions.empty() || members.empty()) return;
    for (const auto& [name, nodes] : members)
        config.partitions.push_back({{"PartitionName", name, nodes.origin}, {nodes}});
    config.notes.assume({},
                        "the partitions are those that the nodes name, and have no limits; add the output of "
                        "`scontrol -a show partition`");
}

}  // namespace gemello
