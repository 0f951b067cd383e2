#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "machine/moment.h"
#include "machine/read.h"

namespace gemello {
namespace {

NodeSet read_node_list(Section& section, const std::vector<std::string>& words, const Machine& machine) {
    return select_nodes(section, "nodes", join(words, ","), machine);
}

}  // namespace

Moment read_moment(Section& section, std::string_view key) {
    std::string written(trim(section.scalar(key).value_or("0")));
    std::ranges::replace(written, ' ', 'T');
    if (const auto date = parse_date(written)) return {.date = date};
    const auto after = parse_duration(to_lower(std::string_view(written).substr(written.starts_with('+') ? 1 : 0)));
    if (after && *after < forever) return {.after = *after};
    throw section.error(key, fmt::format(R"("{:.80}" is neither a date such as "2025-03-01T08:00" nor a time after )"
                                         R"(the start such as "10d")",
                                         written));
}

void read_reservations(const Section& reservations, Machine& machine) {
    for (Section& section : reservations.entries("reservation")) {
        PlannedReservation reservation{.name = section.name(), .start = read_moment(section, "start")};
        const auto nodes = section.words("nodes");
        section.duration("duration", reservation.duration, Seconds(1));
        section.duration("every", reservation.every, std::chrono::hours(1), longest_setting);
        section.flag("maintenance", reservation.maintenance);
        reservation.users = section.words("users");
        reservation.accounts = section.words("accounts");
        section.finish({"nodes", "duration"});
        if (section.has("every") && reservation.duration >= reservation.every)
            throw section.conflict("duration", "every", "it must end before it comes again");
        reservation.nodes = read_node_list(section, nodes, machine);
        machine.reservations.push_back(std::move(reservation));
    }
}

void read_failures(Section section, Machine& machine) {
    Failures& failures = machine.failures;
    section.duration("node_mtbf", failures.node_mtbf, std::chrono::minutes(1));
    section.duration("repair_time", failures.repair_time, Seconds(1), longest_setting);
    section.integer("seed", failures.seed, 0, max_amount);
    const Section outages = section.table("outages");
    section.finish();
    for (Section& each : outages.entries("outage")) {
        Outage outage{.name = each.name(), .start = read_moment(each, "start")};
        const auto nodes = each.words("nodes");
        each.duration("duration", outage.duration, Seconds(1));
        each.flag("drain", outage.drain);
        each.text("reason", outage.reason);
        each.finish({"nodes", "start"});
        outage.nodes = read_node_list(each, nodes, machine);
        failures.outages.push_back(std::move(outage));
    }
}

}  // namespace gemello
