#include "live/health.h"

#include <fmt/core.h>

#include <map>

#include "base/hostlist.h"
#include "base/json.h"
#include "base/text.h"
#include "live/environment.h"
#include "live/node_probes.h"

namespace gemello {
namespace {

/// It tells the nodes that a health check drained from all others.
constexpr std::string_view health_mark = "health check: ";
constexpr int interrupted_status = 130;

Seconds health_duration(std::string_view option, const std::string& text) {
    const auto time = parse_duration(text);
    if (!time || *time < Seconds(1) || *time > std::chrono::days(365))
        throw Error(fmt::format("{} {:.60} is not a time from 1s to 365d, such as 5m", option, legible(text)));
    return *time;
}

std::vector<std::string> nodes_to_check(const Status& status, const std::string& hostlist) {
    const Machine machine = machine_of(status.settings, status.operations);
    const NodeSet known = known_nodes(machine);
    const NodeSet nodes = hostlist.empty() ? known : machine.nodes.parse(hostlist);
    std::vector<std::string> names;
    for (const NodeRange range : nodes.ranges()) {
        for (NodeIndex node = range.first; node < range.end; ++node) {
            if (!known.contains(node)) throw Error(fmt::format("{} is not one of Slurm's nodes", machine.nodes[node]));
            const auto note = status.operations.nodes.find(machine.nodes[node]);
            if (note == status.operations.nodes.end() || !note->second.down) names.push_back(machine.nodes[node]);
        }
    }
    return names;
}

/// What one round has found, and so what is to be done.
struct HealthRound {
    HealthRound(std::span<const std::string> nodes, std::span<const std::string> faults, const Operations& operations)
        : checked(std::ssize(nodes)) {
        for (std::size_t at = 0; at < nodes.size(); ++at) {
            const auto note = operations.nodes.find(nodes[at]);
            const bool closed = note != operations.nodes.end();
            const bool ours = closed && !note->second.down && note->second.reason.starts_with(health_mark);
            if (faults[at].empty()) {
                if (ours) resumed.push_back(nodes[at]);
                continue;
            }
            const std::string reason = fmt::format("{}{:.200}", health_mark, legible(faults[at]));
            failed[reason].push_back(nodes[at]);
            ++failures;
            if (!closed || (ours && note->second.reason != reason)) drained[reason].push_back(nodes[at]);
        }
    }

    void carry_out(Client& client) const {
        const auto update = [&](std::span<const std::string> nodes, std::vector<std::string> settings) {
            const Reply reply =
                client.call(Administer{.name = compress_hostlist(nodes), .settings = std::move(settings)});
            if (const auto* refused = std::get_if<Refused>(&reply))
                throw Error(fmt::format("cannot update {:.200}: {}", compress_hostlist(nodes), refused->message));
        };
        for (const auto& [reason, nodes] : drained) update(nodes, {"State=DRAIN", "Reason=" + reason});
        if (!resumed.empty()) update(resumed, {"State=UNDRAIN"});
    }

    void print(bool json) const {
        nlohmann::ordered_json result{
            {"checked", checked}, {"failed", nlohmann::ordered_json::array()}, {"resumed", compress_hostlist(resumed)}};
        std::string text = fmt::format("Checked {}: {} failed.\n", counted(checked, "node"), with_commas(failures));
        for (const auto& [reason, nodes] : failed) {
            result["failed"].push_back({{"nodes", compress_hostlist(nodes)}, {"reason", reason}});
            text +=
                fmt::format("  {} out of service: {}\n", compress_hostlist(nodes), reason.substr(health_mark.size()));
        }
        if (!resumed.empty()) text += fmt::format("  {} back in service\n", compress_hostlist(resumed));
        fmt::print("{}", json ? json_text(result) : text);
        std::fflush(stdout);
    }

    std::int64_t checked;
    std::int64_t failures = 0;
    std::map<std::string, std::vector<std::string>> failed;  ///< These two are by reason.
    std::map<std::string, std::vector<std::string>> drained;
    std::vector<std::string> resumed;
};

}  // namespace

int check_health(const TwinChoice& twin, const HealthOptions& options) {
    if (options.command.empty()) throw Error("name the check after --, as in: gemello health -- ./check-node.sh");
    const Seconds pause = options.every.empty() ? Seconds(0) : health_duration("--every", options.every);
    NodeProbes probes(options.command, health_duration("--timeout", options.timeout));
    Environment environment = Environment::current();
    enter_twin(environment, locate_twin(twin));
    environment.install();
    const auto connect = [&] {
        Client client = running_twin(twin);
        client.start_no_daemon();
        return client;
    };
    for (;;) {
        const std::vector<std::string> nodes = nodes_to_check(connect().ask<Status>(Describe{}), options.nodes);
        const auto faults = probes.run(nodes);
        if (!faults) return interrupted_status;
        // A check may itself have drained its node, as NHC does.
        Client client = connect();
        const HealthRound round(nodes, *faults, client.ask<Status>(Describe{}).operations);
        round.carry_out(client);
        round.print(options.json);
        if (pause == Seconds(0)) return round.failures > 0 ? 1 : 0;
        if (!probes.rest(pause)) return 0;
    }
}

}  // namespace gemello
