#include "fabric/router.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"

namespace gemello {

Endpoint endpoint_named(const Network& network, std::string_view text) {
    const std::size_t colon = text.find(':');
    const std::string_view name = trim(text.substr(0, colon));
    const auto node = network.machine().nodes.find(to_lower(name));
    const Device host = node && !network.machine().nodes.find(name) ? network.node(*node) : network.named(name);
    if (host < network.switches()) throw Error(fmt::format("{} is a switch, not a node", network.name(host)));
    if (colon == std::string_view::npos) return {host};
    const std::string_view port = trim(text.substr(colon + 1));
    for (const LinkId link : network.links_from(host)) {
        if (parse_number(port) == network.port(link)) return {host, network.port(link)};
    }
    throw Error(fmt::format("{} has no working port \"{:.100}\"", network.name(host), legible(port)));
}

std::string endpoint_name(const Network& network, Endpoint endpoint) {
    const std::string& host = network.name(endpoint.host);
    return endpoint.port == 0 ? host : fmt::format("{}:{}", host, endpoint.port);
}

Router::Router(const Network& network, std::span<const Device> guests, bool by_port)
    : network_(network),
      routing_(network.machine().fabric.routing),
      bundles_(network, guests, !by_port),
      paths_(network, bundles_) {}

std::int32_t Router::width(LinkId link) const {
    return routing_ == Routing::fixed && network_.joins_switches(link) ? 1 : bundles_.width(link);
}

std::vector<double> Router::on_every_link(std::span<const double> loads) const {
    std::vector<double> all(network_.links());
    for (LinkId link = 0; link < network_.links(); ++link) {
        const bool stands_alone = routing_ == Routing::fixed && network_.joins_switches(link);
        if (network_.works(link)) all[link] = loads[stands_alone ? link : bundles_.stand_in(link)];
    }
    return all;
}

std::span<const LinkId> Router::ports(Endpoint endpoint) const {
    const std::span<const LinkId> all = network_.links_from(endpoint.host);
    if (endpoint.port == 0) return all;
    return {std::ranges::find(all, endpoint.port, [this](LinkId link) { return network_.port(link); }), 1};
}

double Router::affinity(std::span<const LinkId> from, std::size_t a, std::span<const LinkId> to, std::size_t b) {
    const bool rails = from.size() == to.size();
    if (rails && a != b) return 0;
    if (paths_.hops(network_.head(from[a]), network_.head(to[b])) == ShortestPaths::unreachable) return 0;
    const double sent = network_.gbit_s(from[a]);
    const double taken = network_.gbit_s(to[b]);
    return rails ? std::min(sent, taken) : sent * taken;
}

Error Router::no_route(Endpoint from, Endpoint to) const {
    std::string cause = "failed parts, or the lack of cables, keep them apart";
    for (const Endpoint& end : {to, from}) {
        if (ports(end).empty()) cause = fmt::format("{} has no working cable", network_.name(end.host));
    }
    return Error(
        fmt::format("no route from {} to {}: {}", endpoint_name(network_, from), endpoint_name(network_, to), cause));
}

void Router::load_host_link(LinkId link, double amount, LinkLoads& loads) const {
    const LinkId stand_in = bundles_.stand_in(link);
    loads.add(stand_in, amount / bundles_.width(stand_in));
}

/// Visits the links between the switches that two hosts' links go to.
template <class Visit>
void Router::walk(LinkId first, LinkId last, Visit visit) {
    for (Device at = network_.head(first); at != network_.head(last);) {
        const LinkId link = paths_.next_link(at, network_.head(last), last / 2);
        visit(link);
        at = network_.head(link);
    }
}

void Router::send(std::span<const Sender> senders, Endpoint to, LinkLoads& loads, bool host_links) {
    const std::span<const LinkId> exits = ports(to);
    affinities_.clear();
    for (const Sender& sender : senders) {
        const std::span<const LinkId> entries = ports(sender.from);
        double& sum = affinities_.emplace_back();
        for (std::size_t b = 0; b < exits.size(); ++b) {
            for (std::size_t a = 0; a < entries.size(); ++a) sum += affinity(entries, a, exits, b);
        }
        if (sum == 0) throw no_route(sender.from, to);
    }
    inflows_.clear();
    for (std::size_t b = 0; b < exits.size(); ++b) {
        for (std::size_t at = 0; at < senders.size(); ++at) {
            const std::span<const LinkId> entries = ports(senders[at].from);
            for (std::size_t a = 0; a < entries.size(); ++a) {
                const double amount = senders[at].amount * affinity(entries, a, exits, b) / affinities_[at];
                if (amount == 0) continue;
                if (host_links) load_host_link(entries[a], amount, loads);
                if (host_links) load_host_link(exits[b] ^ 1, amount, loads);
                if (routing_ == Routing::fixed) {
                    walk(entries[a], exits[b], [&](LinkId link) { loads.add(link, amount); });
                } else {
                    inflows_.push_back({bundles_.group(network_.head(entries[a])), amount});
                }
            }
        }
        const Device last = network_.head(exits[b]);
        if (inflows_.empty() || (b + 1 < exits.size() && network_.head(exits[b + 1]) == last)) continue;
        routing_ == Routing::valiant ? paths_.spread_round(inflows_, last, loads)
                                     : paths_.spread(inflows_, last, loads);
        inflows_.clear();
    }
}

/// Hosts that are cabled alike send as one. What they send each other stays on their own switches.
void Router::send_all_to_all(std::span<const Device> hosts, LinkLoads& loads) {
    std::map<std::vector<std::pair<Device, double>>, std::vector<Device>> alike;
    for (const Device host : hosts) {
        std::vector<std::pair<Device, double>> cabling;
        double gbit_s = 0;
        for (const LinkId link : network_.links_from(host)) {
            cabling.emplace_back(network_.head(link), network_.gbit_s(link));
            gbit_s += network_.gbit_s(link);
        }
        for (const LinkId link : network_.links_from(host)) {
            const double amount = static_cast<double>(hosts.size() - 1) * network_.gbit_s(link) / gbit_s;
            load_host_link(link, amount, loads);
            load_host_link(link ^ 1, amount, loads);
        }
        alike[std::move(cabling)].push_back(host);
    }
    std::vector<Sender> senders;
    for (const auto& entry : alike) {
        const std::vector<Device>& receivers = entry.second;
        const bool each = routing_ == Routing::fixed;
        senders.clear();
        for (const auto& other : alike) {
            const std::size_t pairs = other.second.size() * (each ? 1 : receivers.size());
            senders.push_back({{other.second.back()}, static_cast<double>(pairs)});
        }
        for (std::size_t at = 0; at < (each ? receivers.size() : 1); ++at) send(senders, {receivers[at]}, loads, false);
    }
}

std::vector<LinkId> Router::path(Endpoint from, Endpoint to) {
    const std::span<const LinkId> entries = ports(from);
    const std::span<const LinkId> exits = ports(to);
    for (std::size_t a = 0; a < entries.size(); ++a) {
        for (std::size_t b = 0; b < exits.size(); ++b) {
            if (affinity(entries, a, exits, b) == 0) continue;
            std::vector<LinkId> links{entries[a]};
            walk(entries[a], exits[b], [&](LinkId link) { links.push_back(link); });
            links.push_back(exits[b] ^ 1);
            return links;
        }
    }
    throw no_route(from, to);
}

}  // namespace gemello
