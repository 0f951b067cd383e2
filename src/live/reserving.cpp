#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/hostlist.h"
#include "base/text.h"
#include "live/administration.h"
#include "live/job_update.h"
#include "request/command_line.h"
#include "request/notation.h"

namespace gemello {
namespace {

/// The flags that the twin honours, in the order in which Slurm prints them.
constexpr auto reservation_flags =
    std::to_array<std::string_view>({"MAINT", "OVERLAP", "IGNORE_JOBS", "DAILY", "WEEKLY", "SPEC_NODES", "ALL_NODES"});

constexpr std::array<std::pair<const char*, Seconds>, 2> recurrences{
    {{"DAILY", std::chrono::days(1)}, {"WEEKLY", std::chrono::weeks(1)}}};

std::string flag_list(const std::set<std::string>& flags) {
    std::vector<std::string> ordered;
    for (const std::string_view flag : reservation_flags) {
        if (flags.contains(std::string(flag))) ordered.emplace_back(flag);
    }
    return join(ordered, ",");
}

/// What the words of `scontrol` ask of a reservation.
struct ReservationOrder {
    Reservation reservation;
    std::set<std::string> flags;
    std::optional<Instant> start;
    std::optional<Instant> end;
    std::optional<Seconds> duration;
    std::optional<std::string> nodes;
    NodeCount node_count = 0;
};

SlurmError bad_reservation(const std::string& cause) {
    return bare_error("scontrol: error: " + cause);
}

/// `+=` adds to a list, and `-=` takes from it.
std::string edited_list(const std::string& list, const KeyValue& word) {
    if (word.sign == 0) return word.value;
    const auto given = split(word.value, ',');
    std::vector<std::string> items;
    for (const std::string_view item : split(list, ',')) {
        if (std::ranges::count(given, item) == 0) items.emplace_back(item);
    }
    if (word.sign == '+') items.insert(items.end(), given.begin(), given.end());
    return join(items, ",");
}

void read_flags(const KeyValue& word, std::set<std::string>& flags) {
    for (const std::string_view item : split(word.value, ',')) {
        const KeyValue given{std::string(item)};
        const auto* flag = std::ranges::find_if(reservation_flags, [&](std::string_view name) {
            return given.is(name == "MAINT" ? "MAINTENANCE" : name, 1);
        });
        if (flag == reservation_flags.end())
            throw bad_reservation(unsupported("the reservation flag " + given.key).what());
        word.sign == '-' ? void(flags.erase(std::string(*flag))) : void(flags.emplace(*flag));
    }
}

void read_reservation_word(const std::string& text, Instant now, ReservationOrder& order) {
    const KeyValue word(text);
    const auto valid = [&](const auto& parsed, std::string_view what) {
        if (!parsed) throw bad_reservation(fmt::format("Invalid {} {}.  No reservation update.", what, text));
        return *parsed;
    };
    if (word.is("Accounts", 1)) {
        order.reservation.accounts = edited_list(order.reservation.accounts, word);
    } else if (word.is("Users", 1)) {
        order.reservation.users = edited_list(order.reservation.users, word);
    } else if (word.is("StartTime", 1)) {
        order.start = valid(parse_time_point(word.value, now, Leaning::future), "start time");
    } else if (word.is("EndTime", 1)) {
        order.end = valid(parse_time_point(word.value, now, Leaning::future), "end time");
    } else if (word.is("Duration", 1)) {
        const Seconds length = valid(parse_slurm_duration(word.value), "duration");
        const Seconds before = word.sign != 0 ? order.reservation.end - order.reservation.start : Seconds(0);
        const Seconds change =
            length >= forever ? Seconds(std::chrono::days(365)) : std::chrono::ceil<std::chrono::minutes>(length);
        order.duration = word.sign == '-' ? before - change : before + change;
    } else if (word.is("NodeCnt", 5) || word.is("NodeCount", 5)) {
        order.node_count = valid(parse_number<NodeCount>(word.value), "node count");
    } else if (word.is("Nodes", 1) && word.sign == 0) {
        order.nodes = word.value;
    } else if (word.is("PartitionName", 1)) {
        order.reservation.partition = word.value;
    } else if (word.is("Flags", 2)) {
        read_flags(word, order.flags);
    } else {
        throw bad_reservation(unsupported("a reservation with " + text).what());
    }
}

void check_complete(const ReservationOrder& order) {
    const auto need = [](bool given, const char* what) {
        if (!given) throw bad_reservation(fmt::format("{}.  No reservation created.", what));
    };
    need(order.start.has_value(), "A start time must be given");
    need(order.end || order.duration, "An end time or duration must be given");
    need(order.nodes || order.node_count > 0 || !order.reservation.partition.empty(),
         "CoreCnt, Nodes, NodeCnt, BurstBuffer, Licenses or Watts must be specified");
    need(!order.reservation.users.empty() || !order.reservation.accounts.empty(),
         "Either Users/Groups and/or Accounts must be specified");
}

NodeSet parse_reserved_nodes(const Machine& machine, const std::string& hostlist) {
    try {
        if (count_hostlist(hostlist) <= max_hostlist_names) return machine.nodes.parse(hostlist);
    } catch (const Error&) {
        throw SlurmError("Invalid node name specified");
    }
    throw SlurmError("Nodes names more than 1,000,000 nodes");
}

/// The nodes that it names, or as many of its partition's as it asks for.
NodeSet choose_reserved_nodes(ReservationOrder& order, const AdminContext& context, const Operations& others) {
    const Machine& machine = context.machine;
    Reservation& wanted = order.reservation;
    const auto partition =
        wanted.partition.empty() ? machine.default_partition : machine.partitions.find(wanted.partition);
    if (!partition) throw SlurmError("Invalid partition name specified");
    const bool all = order.nodes ? equal_ignoring_case(*order.nodes, "ALL") : order.node_count == 0;
    const bool named = order.nodes && !all;
    NodeSet nodes = named                             ? parse_reserved_nodes(machine, *order.nodes)
                    : all && wanted.partition.empty() ? scheduled_nodes(machine)
                                                      : machine.partitions[*partition].nodes;
    if (named || all) order.flags.emplace("SPEC_NODES");
    if (all && wanted.partition.empty()) order.flags.emplace("ALL_NODES");
    if (!named && !all) wanted.partition = machine.partitions[*partition].name;

    const auto avoid = [&](const NodeSet& taken, const char* cause) {
        if (order.node_count == 0 && !nodes.intersection(taken).empty()) throw SlurmError(cause);
        nodes.remove_all(taken);
    };
    const Availability availability = availability_of(machine, others);
    const bool overlaps = order.flags.contains("MAINT") || order.flags.contains("OVERLAP");
    for (const ReservedNodes& other : availability.reservations) {
        if (!overlaps && !other.maintenance && other.start < wanted.end && wanted.start < other.end)
            avoid(other.nodes, "Requested reservation overlaps with another reservation");
    }
    for (const JobRecord* job : context.active_jobs) {
        const bool ignored =
            order.flags.contains("IGNORE_JOBS") || (order.flags.contains("MAINT") && order.node_count == 0);
        if (!ignored && job->start.value_or(context.now) + job->time_limit > wanted.start)
            avoid(machine.nodes.parse(job->nodelist), "Requested nodes are busy");
    }
    if (order.node_count == 0) return nodes;
    avoid(availability.unavailable, "");
    if (nodes.size() < order.node_count) throw SlurmError("Requested nodes are busy");
    return nodes.lowest(order.node_count);
}

}  // namespace

void adopt_planned_reservations(const Machine& machine, Instant now, Operations& operations) {
    for (const ReservedNodes& planned : planned_availability(machine, now).reservations) {
        std::set<std::string> flags{"SPEC_NODES"};
        if (planned.maintenance) flags.emplace("MAINT");
        for (const auto& [flag, period] : recurrences) {
            if (planned.every == period) flags.emplace(flag);
        }
        operations.reservations.push_back({planned.name, machine.nodes.hostlist(planned.nodes), planned.start,
                                           planned.end, join(planned.users, ","), join(planned.accounts, ","), "",
                                           flag_list(flags), planned.every});
    }
}

std::string administer_reservation(const Administer& request, const AdminContext& context, Operations& operations) {
    std::vector<Reservation>& all = operations.reservations;
    const bool creates = request.verb == Administer::Verb::create;
    const auto known = std::ranges::find(all, request.name, &Reservation::name);
    ReservationOrder order{known != all.end() && !creates ? *known : Reservation{request.name}};
    Reservation& wanted = order.reservation;
    for (const std::string_view flag : split(wanted.flags, ',')) order.flags.emplace(flag);
    for (const std::string& word : request.settings) read_reservation_word(word, context.now, order);
    if (creates) check_complete(order);
    if (creates != (known == all.end()))
        throw SlurmError(creates ? "Duplicate reservation name" : "Requested reservation is invalid");
    const auto place = (creates ? all.end() : all.erase(known)) - all.begin();
    if (request.verb == Administer::Verb::remove) return request.name;

    const Seconds length = order.duration.value_or(wanted.end - wanted.start);
    wanted.start = order.start.value_or(wanted.start);
    wanted.end = order.end.value_or(wanted.start + length);
    // Slurm lets a start lie ten minutes back.
    if (wanted.end <= wanted.start || (order.start && wanted.start + std::chrono::minutes(10) < context.now))
        throw SlurmError("Invalid time specified");
    if (creates || order.nodes || order.node_count > 0)
        wanted.nodes = context.machine.nodes.hostlist(choose_reserved_nodes(order, context, operations));
    for (const auto& [flag, period] : recurrences) {
        if (order.flags.contains(flag) || wanted.every == period)
            wanted.every = order.flags.contains(flag) ? period : Seconds(0);
    }
    wanted.flags = flag_list(order.flags);
    if (creates) ++operations.reservations_made;
    if (wanted.name.empty()) {
        const std::string& holders = wanted.accounts.empty() ? wanted.users : wanted.accounts;
        wanted.name = fmt::format("{}_{}", holders.substr(0, holders.find(',')), operations.reservations_made);
    }
    return all.insert(all.begin() + place, std::move(wanted))->name;
}

}  // namespace gemello
