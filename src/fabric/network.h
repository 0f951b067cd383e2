#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "machine/machine.h"

namespace gemello {

/// Switches come first, as in `Fabric::switch_at`; then nodes, storage servers and gateways, which are the hosts.
using Device = std::int32_t;
/// One direction of a cable: twice the cable's number, and 1 more on the way back.
using LinkId = std::int32_t;

/// A machine's fabric, port by port. A switch with a split port counts in half ports, as InfiniBand's tools do.
class Network {
public:
    /// It keeps a reference to the machine. `failed` adds to the machine's own list. Throws `Error` if the machine has
    /// no fabric, or a name is unknown.
    explicit Network(const Machine& machine, std::span<const std::string> failed = {});

    [[nodiscard]] const Machine& machine() const { return machine_; }
    [[nodiscard]] Device switches() const { return switches_; }
    [[nodiscard]] Device devices() const { return static_cast<Device>(first_links_.size()) - 1; }
    [[nodiscard]] Device node(NodeIndex node) const { return switches_ + node; }
    /// Servers count through all file systems, in the file's order.
    [[nodiscard]] Device server(std::int32_t number) const { return node(machine_.nodes.size()) + number; }
    [[nodiscard]] Cable::Source kind(Device device) const;
    [[nodiscard]] const std::string& name(Device device) const;
    /// Throws `Error` if there is none.
    [[nodiscard]] Device named(std::string_view name) const;
    /// From 0, and -1 for a core.
    [[nodiscard]] std::int32_t cell(Device of_switch) const;
    [[nodiscard]] std::int32_t ports(Device of_switch) const { return ports_[of_switch]; }

    /// With those that have failed.
    [[nodiscard]] LinkId links() const { return static_cast<LinkId>(ends_.size()); }
    /// Those that work, by port.
    [[nodiscard]] std::span<const LinkId> links_from(Device device) const {
        return std::span(links_).subspan(first_links_[device], first_links_[device + 1] - first_links_[device]);
    }
    [[nodiscard]] Device tail(LinkId link) const { return ends_[link].device; }
    [[nodiscard]] Device head(LinkId link) const { return tail(link ^ 1); }
    /// At its tail, from 1.
    [[nodiscard]] std::int32_t port(LinkId link) const { return ends_[link].port; }
    [[nodiscard]] bool works(LinkId link) const { return !failed_[link / 2]; }
    [[nodiscard]] bool joins_switches(LinkId link) const { return tail(link) < switches_ && head(link) < switches_; }
    [[nodiscard]] bool leaves_cell(LinkId link) const {
        return joins_switches(link) && cell(tail(link)) != cell(head(link));
    }
    [[nodiscard]] double gbit_s(LinkId link) const { return gbit_s_[link / 2]; }
    /// The bytes a second that large messages get.
    [[nodiscard]] double rate(LinkId link) const { return gbit_s(link) * bytes_per_gbit_; }
    /// The rate of each link.
    [[nodiscard]] std::vector<double> rates() const;

private:
    struct End {
        Device device = 0;
        std::int32_t port = 0;
    };

    void name_hosts();
    void lay();
    void fail(const std::string& part);
    void list_links();

    const Machine& machine_;
    Device switches_;
    double bytes_per_gbit_;
    Device first_gateway_ = 0;
    std::vector<std::string> other_names_;  ///< Of servers and gateways.
    std::vector<std::int32_t> ports_;
    std::vector<End> ends_;
    std::vector<double> gbit_s_;
    std::vector<bool> failed_;
    std::vector<LinkId> links_;
    std::vector<std::int32_t> first_links_;
};

/// As Leonardo's guide counts: 0 for one node, 1 on one leaf, 2 in one cell, else 3. A machine with no fabric goes by
/// the levels of its switch tree. Throws `Error` if a node hangs on no switch.
[[nodiscard]] int distance(const Machine& machine, NodeIndex a, NodeIndex b);

/// In any letter case. Throws `Error` if there is none.
[[nodiscard]] NodeIndex node_named(const Machine& machine, std::string_view name);

}  // namespace gemello
