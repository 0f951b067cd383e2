#include "live/administration.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/hostlist.h"
#include "base/text.h"
#include "live/job_update.h"
#include "request/command_line.h"

namespace gemello {
namespace {

SlurmError unknown_parameter(const std::string& word) {
    return bare_error(fmt::format("Update of this parameter is not supported: {}\nRequest aborted", word));
}

enum class NodeOrder : std::uint8_t { none, down, drain, undrain, resume, idle };

NodeOrder node_order(const std::string& word) {
    const KeyValue state(KeyValue(word).value);
    if (state.is("DOWN", 4)) return NodeOrder::down;
    if (state.is("DRAIN", 3) || state.is("FAIL", 3)) return NodeOrder::drain;
    if (state.is("UNDRAIN", 3)) return NodeOrder::undrain;
    if (state.is("RESUME", 3)) return NodeOrder::resume;
    if (state.is("IDLE", 4)) return NodeOrder::idle;
    for (const char* other : {"FUTURE", "NORESP", "POWER_DOWN", "POWER_UP"}) {
        if (state.is(other, 3)) throw bare_error(unsupported(word).what());
    }
    throw bare_error(
        fmt::format("Invalid input: {}\nRequest aborted\nValid states are: NoResp DRAIN FAIL FUTURE RESUME "
                    "POWER_DOWN POWER_UP UNDRAIN\nNot all states are valid given a node's prior state",
                    word));
}

/// The key of the machine file that a setting of a partition changes, and its value there.
std::string partition_override(const std::string& text) {
    const KeyValue word(text);
    const bool unset = equal_ignoring_case(word.value, "UNLIMITED") || equal_ignoring_case(word.value, "INFINITE") ||
                       equal_ignoring_case(word.value, "ALL") || equal_ignoring_case(word.value, "NONE");
    const auto entry = [&](std::string_view key, const std::string& value) {
        return fmt::format("{}={}", key, unset ? "" : value);
    };
    const auto duration = [&] {
        const auto time = parse_slurm_duration(word.value);
        if (!time && !unset) throw bare_error("scontrol: error: Invalid input " + text);
        return fmt::format("{}m", std::chrono::ceil<std::chrono::minutes>(time.value_or(forever)).count());
    };
    if (word.sign != 0) throw unknown_parameter(text);
    if (word.is("MaxTime", 4)) return entry("max_time", duration());
    if (word.is("DefaultTime", 8)) return entry("default_time", duration());
    if (word.is("MaxNodes", 4)) return entry("max_nodes", word.value);
    if (word.is("MinNodes", 2)) return entry("min_nodes", word.value);
    if (word.is("DefMemPerCPU", 10)) return entry("default_memory_per_cpu", word.value + "M");
    if (word.is("MaxMemPerCPU", 10)) return entry("max_memory_per_cpu", word.value + "M");
    if (word.is("PriorityJobFactor", 9)) return entry("priority_factor", word.value);
    if (word.is("PriorityTier", 9)) return entry("priority_tier", word.value);
    if (word.is("PreemptMode", 3)) return entry("preempt_mode", to_lower(word.value));
    if (word.is("GraceTime", 5)) return entry("grace_time", word.value + "s");
    if (word.is("DenyAccounts", 5)) return entry("deny_accounts", word.value);
    if (word.is("DenyQos", 5)) return entry("deny_qos", word.value);
    if (word.is("AllowAccounts", 6)) return entry("allow_accounts", word.value);
    if (word.is("AllowQos", 6)) return entry("allow_qos", word.value);
    if (word.is("QoS", 3)) return entry("qos", word.value);
    throw unknown_parameter(text);
}

NodeSet nodes_still_there(const Machine& machine, const std::vector<std::string>& names) {
    NodeSet nodes;
    for (const std::string& name : names) {
        if (const auto node = machine.nodes.find(name)) nodes.add({*node, *node + 1});
    }
    return nodes;
}

std::vector<std::string> list_items(std::string_view list) {
    const auto items = split(list, ',');
    return {items.begin(), items.end()};
}

}  // namespace

void administer_nodes(const Administer& request, const AdminContext& context, Operations& operations) {
    NodeOrder order = NodeOrder::none;
    std::optional<std::string> reason;
    for (const std::string& text : request.settings) {
        const KeyValue word(text);
        if (!word.is("State", 1) && !word.is("Reason", 1)) throw unknown_parameter(text);
        word.is("State", 1) ? void(order = node_order(text)) : void(reason = word.value);
    }
    if (request.settings.empty()) throw bare_error("No changes specified");
    if ((order == NodeOrder::down || order == NodeOrder::drain) && reason.value_or("").empty())
        throw bare_error("You must specify a reason when DOWNING or DRAINING a node. Request denied");
    const NodeSet known = known_nodes(context.machine);
    const bool all = equal_ignoring_case(request.name, "ALL");
    for (const std::string& name : expand_hostlist(all ? context.machine.nodes.hostlist(known) : request.name)) {
        const auto node = context.machine.nodes.find(name);
        if (!node || !known.contains(*node)) throw SlurmError("Invalid node name specified");
        NodeNote& note = operations.nodes[name];
        if (order == NodeOrder::resume && !note.down && !note.drain && !all)
            throw SlurmError("Invalid node state specified");
        if (order >= NodeOrder::resume) note = {};
        if (order == NodeOrder::down) note.down = true;
        if (order == NodeOrder::drain || order == NodeOrder::undrain) note.drain = order == NodeOrder::drain;
        if (reason) note = {note.down, note.drain, *reason, context.user, context.now};
        if (!note.down && !note.drain) operations.nodes.erase(name);
    }
}

void administer_partition(const Administer& request, const AdminContext& context, Operations& operations) {
    if (request.settings.empty()) throw bare_error("scontrol: error: No changes specified");
    const auto partition = context.machine.partitions.find(request.name);
    if (!partition) throw SlurmError("Invalid partition name specified");
    for (const std::string& text : request.settings) {
        if (const KeyValue word(text); word.is("State", 2)) {
            const KeyValue given(word.value);
            const auto& states = partition_state_words;
            const auto* state = std::ranges::find_if(states, [&](std::string_view name) { return given.is(name, 2); });
            if (state == states.end()) {
                throw bare_error(
                    fmt::format("scontrol: error: Invalid input: {}\nscontrol: error: Acceptable State values "
                                "are UP, DOWN, DRAIN and INACTIVE\nslurm_update error: No error",
                                text));
            }
            operations.partition_states[request.name] = *state;
            if (*state == states[index(context.machine.partitions[*partition].state)])
                operations.partition_states.erase(request.name);
            continue;
        }
        const std::string setting = fmt::format("partitions.{}.{}", request.name, partition_override(text));
        const std::string key = setting.substr(0, setting.find('=') + 1);
        std::erase_if(operations.overrides, [&](const std::string& earlier) { return earlier.starts_with(key); });
        // A key is set before it is removed, for the file may lack it.
        if (setting == key) operations.overrides.push_back(key + '1');
        operations.overrides.push_back(setting);
    }
}

void adopt_lasting_outages(const Machine& machine, Instant now, Operations& operations) {
    for (const Outage& outage : machine.failures.outages) {
        if (outage.start.from(now) > now || outage.duration < forever) continue;
        for (const std::string& node : expand_hostlist(machine.nodes.hostlist(outage.nodes))) {
            operations.nodes[node] = {!outage.drain, outage.drain, outage.reason, "root", now};
        }
    }
}

Availability availability_of(const Machine& machine, const Operations& operations) {
    std::vector<std::string> out_of_service;
    out_of_service.reserve(operations.nodes.size());
    for (const auto& [name, note] : operations.nodes) out_of_service.push_back(name);
    Availability availability{.unavailable = nodes_still_there(machine, out_of_service)};
    for (const Reservation& reserved : operations.reservations) {
        availability.reservations.push_back({reserved.name, nodes_still_there(machine, expand_hostlist(reserved.nodes)),
                                             reserved.start, reserved.end, reserved.flags.starts_with("MAINT"),
                                             list_items(reserved.users), list_items(reserved.accounts),
                                             reserved.every});
    }
    for (const Partition& partition : machine.partitions) {
        const std::string state = partition_state(partition, operations);
        if (state == "DOWN" || state == "INACTIVE") availability.stopped.push_back(machine.partitions.id_of(partition));
        if (state == "DRAIN" || state == "INACTIVE") availability.closed.push_back(machine.partitions.id_of(partition));
    }
    return availability;
}

}  // namespace gemello
