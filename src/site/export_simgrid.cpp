#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "base/text.h"
#include "fabric/latency.h"
#include "fabric/router.h"
#include "site/fabric_export.h"

namespace gemello {
namespace {

/// Past so many zones, SimGrid's table of all routes costs more than a search for each.
constexpr Bundles::Group max_tabled_zones = 1000;
constexpr double usual_core_flops = 1e9;

/// Each group of switches is a zone with a router. Names of nodes and switches have no character that XML minds.
class PlatformWriter {
public:
    explicit PlatformWriter(const Machine& machine)
        : machine_(machine),
          network_(machine),
          router_(network_, {}, false),
          bundles_(router_.bundles()),
          firsts_(bundles_.groups()) {
        for (Device at = network_.switches(); at-- > 0;) firsts_[bundles_.group(at)] = at;
        for (Device leaf = 0; leaf < std::ssize(machine.fabric.leaves); ++leaf) {
            for (const NodeRange range : machine.fabric.switch_at(leaf).nodes.ranges()) {
                for (NodeIndex node = range.first; node < range.end; ++node) {
                    if (gbit_s_between(network_.node(node), leaf) > 0) hosts_.emplace_back(node, leaf);
                }
            }
        }
        if (hosts_.empty()) throw Error("no node has a working cable");
    }

    FabricFile write() && {
        const double latency_s = survey();
        add("<?xml version=\"1.0\"?>\n<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
            "<platform version=\"4.1\">\n<config>\n  <prop id=\"network/model\" value=\"CM02\"/>\n"
            "  <prop id=\"network/crosstraffic\" value=\"0\"/>\n  <prop id=\"network/TCP-gamma\" value=\"0\"/>\n");
        // SimGrid 3.32's lazy update misses some links of flows whose latency ends at the same time.
        add("  <prop id=\"network/optim\" value=\"Full\"/>\n  <prop id=\"network/maxmin-selective-update\" "
            "value=\"no\"/>\n</config>\n");
        add("<zone id=\"machine:{}\" routing=\"{}\">\n", machine_.name,
            bundles_.groups() <= max_tabled_zones ? "Floyd" : "DijkstraCache");
        auto host = hosts_.begin();
        for (Bundles::Group group = 0; group < bundles_.groups(); ++group) {
            const auto end =
                std::find_if(host, hosts_.end(), [&](const Hung& next) { return next.second != firsts_[group]; });
            write_zone(group, {host, end}, latency_s / 2);
            host = end;
        }
        const std::int64_t trunks = write_trunks();
        add("</zone>\n</platform>\n");
        file_.summary = fmt::format("the fabric of {}, as {} and {}", machine_.name,
                                    counted(std::ssize(hosts_), "host"), counted(std::ssize(hosts_) + trunks, "link"));
        return std::move(file_);
    }

private:
    using Hung = std::pair<NodeIndex, Device>;

    template <class... Values>
    void add(fmt::format_string<Values...> form, Values&&... values) {
        fmt::format_to(std::back_inserter(file_.text), form, std::forward<Values>(values)...);
    }

    [[nodiscard]] double gbit_s_between(Device host, Device leaf) const {
        double sum = 0;
        for (const LinkId link : network_.links_from(host))
            sum += network_.head(link) == leaf ? network_.gbit_s(link) : 0;
        return sum;
    }

    /// Sends from the first host to each leaf. Returns the longest latency, and notes if a flow takes several bundles.
    double survey() {
        const Endpoint first{network_.node(hosts_.front().first)};
        ShortestPaths paths(network_, bundles_);
        LinkLoads loads(network_.links());
        double longest_s = 0;
        bool exact = machine_.fabric.routing == Routing::adaptive;
        for (std::size_t at = 1; at < hosts_.size(); ++at) {
            if (at > 1 && hosts_[at].second == hosts_[at - 1].second) continue;
            if (paths.hops(hosts_[at].second, hosts_.front().second) == ShortestPaths::unreachable) continue;
            const Endpoint other{network_.node(hosts_[at].first)};
            longest_s = std::max(longest_s, latency_of(network_, router_.path(other, first)).seconds());
            router_.send(std::array{Router::Sender{other}}, first, loads);
            for (const Demand& demand : loads.take())
                exact = exact && demand.weight * router_.width(demand.resource) > 1 - 1e-9;
        }
        if (!exact || !machine_.fabric.failed.empty())
            file_.notes.emplace_back(
                "SimGrid sends each flow down one chain of these links, which this fabric's routing does not. So its "
                "times can differ.");
        return longest_s;
    }

    void write_link(const std::string& name, double gbit_s, double latency_s) {
        const double rate = gbit_s * 1e9 / 8 * machine_.fabric.encoding * machine_.fabric.efficiency;
        add("  <link id=\"{}\" bandwidth=\"{}Bps\" latency=\"{}s\" sharing_policy=\"SPLITDUPLEX\"/>\n", name, rate,
            latency_s);
    }

    /// SimGrid shares a link by the inverse of each flow's latency. With all of that on the hosts' links, shares are
    /// equal.
    void write_zone(Bundles::Group group, std::span<const Hung> hosts, double latency_s) {
        const std::string& name = network_.name(firsts_[group]);
        add("<zone id=\"zone:{}\" routing=\"Floyd\">\n", name);
        for (const auto& [node, leaf] : hosts) {
            const Hardware& hardware = machine_.type_of(node).hardware;
            const double flops = hardware.cpu.clock_ghz * 1e9 * hardware.cpu.flops_per_cycle;
            add("  <host id=\"{}\" speed=\"{}f\" core=\"{}\"/>\n", machine_.nodes[node],
                flops > 0 ? flops : usual_core_flops, hardware.cores);
            write_link("link:" + machine_.nodes[node], gbit_s_between(network_.node(node), leaf), latency_s);
        }
        add("  <router id=\"switch:{}\"/>\n", name);
        for (const Hung& host : hosts) {
            add("  <route src=\"{0}\" dst=\"switch:{1}\"><link_ctn id=\"link:{0}\" direction=\"UP\"/></route>\n",
                machine_.nodes[host.first], name);
        }
        add("</zone>\n");
    }

    std::int64_t write_trunks() {
        std::map<std::pair<Device, Device>, double> trunks;
        for (Bundles::Group group = 0; group < bundles_.groups(); ++group) {
            for (const Bundles::Bundle& bundle : bundles_.from(group)) {
                if (bundle.to > group)
                    trunks[{firsts_[group], firsts_[bundle.to]}] +=
                        bundles_.width(bundle.stand_in) * network_.gbit_s(bundle.stand_in);
            }
        }
        for (const auto& [ends, gbit_s] : trunks)
            write_link(fmt::format("link:{}:{}", network_.name(ends.first), network_.name(ends.second)), gbit_s, 0);
        for (const auto& trunk : trunks) {
            add("  <zoneRoute src=\"zone:{0}\" dst=\"zone:{1}\" gw_src=\"switch:{0}\" gw_dst=\"switch:{1}\">"
                "<link_ctn id=\"link:{0}:{1}\" direction=\"UP\"/></zoneRoute>\n",
                network_.name(trunk.first.first), network_.name(trunk.first.second));
        }
        return std::ssize(trunks);
    }

    const Machine& machine_;
    Network network_;
    Router router_;
    const Bundles& bundles_;
    std::vector<Device> firsts_;  ///< Of each group, which has its name.
    std::vector<Hung> hosts_;     ///< In the order of their leaves.
    FabricFile file_;
};

}  // namespace

FabricFile simgrid_file(const Machine& machine) {
    return PlatformWriter(machine).write();
}

}  // namespace gemello
