#pragma once

#include <span>
#include <string>
#include <vector>

#include "fabric/paths.h"

namespace gemello {

/// A host with all its ports, or with one.
struct Endpoint {
    Device host = 0;
    std::int32_t port = 0;

    bool operator==(const Endpoint&) const = default;
};

/// What a host sends to itself uses no link, unless it goes from one named port to another.
[[nodiscard]] inline bool stays_in_host(Endpoint from, Endpoint to) {
    return from.host == to.host && (from.port == to.port || from.port == 0 || to.port == 0);
}

/// `NAME` or `NAME:PORT`. Throws `Error` unless it is a host's, or one of its working ports.
[[nodiscard]] Endpoint endpoint_named(const Network& network, std::string_view text);
[[nodiscard]] std::string endpoint_name(const Network& network, Endpoint endpoint);

/// Says which links carry what hosts send, by the machine's routing. Between hosts with as many ports, each port talks
/// to its like; else each to each. All throw `Error` if there is no route.
class Router {
public:
    struct Sender {
        Endpoint from;
        double amount = 1;
    };

    /// Only hosts on leaves and `guests` can take part, and single ports only `by_port`.
    Router(const Network& network, std::span<const Device> guests, bool by_port);
    Router(const Router&) = delete;
    Router& operator=(const Router&) = delete;

    [[nodiscard]] const Network& network() const { return network_; }
    [[nodiscard]] const Bundles& bundles() const { return bundles_; }
    /// How many links bear each load that is put on this one.
    [[nodiscard]] std::int32_t width(LinkId link) const;

    /// The load of every link, from those that were put on the links that stand in for them.
    [[nodiscard]] std::vector<double> on_every_link(std::span<const double> loads) const;

    void send(std::span<const Sender> senders, Endpoint to, LinkLoads& loads) { send(senders, to, loads, true); }
    /// 1 from each of the hosts to each other.
    void send_all_to_all(std::span<const Device> hosts, LinkLoads& loads);

    /// One shortest path: that of static routing, between the first ports that have one.
    [[nodiscard]] std::vector<LinkId> path(Endpoint from, Endpoint to);

private:
    [[nodiscard]] std::span<const LinkId> ports(Endpoint endpoint) const;
    /// How much goes from one port to another, in no unit.
    [[nodiscard]] double affinity(std::span<const LinkId> from, std::size_t a, std::span<const LinkId> to,
                                  std::size_t b);
    [[nodiscard]] Error no_route(Endpoint from, Endpoint to) const;
    void send(std::span<const Sender> senders, Endpoint to, LinkLoads& loads, bool host_links);
    void load_host_link(LinkId link, double amount, LinkLoads& loads) const;
    template <class Visit>
    void walk(LinkId first, LinkId last, Visit visit);

    const Network& network_;
    Routing routing_;
    Bundles bundles_;
    ShortestPaths paths_;
    std::vector<double> affinities_;  ///< Each sender's sum.
    std::vector<ShortestPaths::Inflow> inflows_;
};

}  // namespace gemello
