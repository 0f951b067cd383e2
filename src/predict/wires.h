#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "fabric/patterns.h"
#include "fabric/traffic.h"
#include "predict/team.h"

namespace gemello {

/// The time of an exchange among ranks, by where it goes.
struct Transfer {
    std::string_view method;
    double latency_s = 0;
    double node_s = 0;  ///< On NVLink, PCIe or in shared memory.
    double fabric_s = 0;
    bool overlaps = false;  ///< Those two go on at once.

    [[nodiscard]] double seconds() const {
        return latency_s + (overlaps ? std::max(node_s, fabric_s) : node_s + fabric_s);
    }
};

/// A machine's fabric, laid when it is first asked for.
class Networks {
public:
    explicit Networks(const Machine& machine) : machine_(machine) {}

    [[nodiscard]] const Network& own();
    /// In a dragonfly, adaptive routing also goes round through other cells when that is quicker. Null elsewhere.
    [[nodiscard]] const Network* roundabout();

private:
    const Machine& machine_;
    std::optional<Machine> rerouted_;
    std::optional<Network> own_;
    std::optional<Network> roundabout_;
};

/// Times a team's exchanges. What crosses the fabric is solved as flows, once for each pattern. A machine without a
/// fabric is taken for one switch.
class Wires {
public:
    /// Both must outlive it.
    Wires(const Team& team, Networks& networks) : team_(team), networks_(networks) {}

    /// Each rank swaps a face with its neighbours on a grid that is as near a cube as can be, and has edges.
    [[nodiscard]] Transfer halo(double face_bytes);
    /// Within the nodes, and then among them by the quickest of three algorithms.
    [[nodiscard]] Transfer allreduce(double bytes);
    [[nodiscard]] Transfer all_to_all(double bytes_per_pair);
    /// Each node sends to the next in its row and in its column of a square.
    [[nodiscard]] double along_rows_and_columns(double row_bytes, double column_bytes);
    /// Each node sends to the next.
    [[nodiscard]] double to_next_node(double bytes);

    /// What a rank can send to so many others of its node at once.
    [[nodiscard]] double rate_in_node(std::int32_t peers) const;
    /// Of a message between the team's farthest ranks.
    [[nodiscard]] double latency();

private:
    using Sends = std::function<void(const ExchangeVisitor&)>;

    /// The seconds for each byte of the pattern's size. Without `sends` it is an all-to-all.
    [[nodiscard]] double pace(const std::string& name, const Sends& sends);
    [[nodiscard]] double pace_on(const Network& network, const Sends& sends) const;

    const Team& team_;
    Networks& networks_;
    std::map<std::string, double> paces_;
    std::optional<double> latency_;
};

}  // namespace gemello
