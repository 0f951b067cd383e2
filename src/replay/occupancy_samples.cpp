#include "replay/occupancy_samples.h"

#include <fmt/format.h>

#include <algorithm>

namespace gemello {
namespace {

constexpr NodeCount most_bands = 384;
/// A sample is a letter from `a` to `z`.
constexpr std::int64_t sample_levels = 25;

}  // namespace

OccupancySamples::OccupancySamples(const Machine& machine, NodeIndex end, std::int64_t start_s,
                                   std::int64_t most_instants)
    : start_s_(start_s),
      most_instants_(most_instants),
      band_((end + most_bands - 1) / most_bands),
      capacities_((end + band_ - 1) / band_),
      stride_(capacities_.size() + 2),
      steps_(stride_ * (most_instants + 1)) {
    for (const NodeType& type : machine.node_types) {
        for (NodeIndex node = type.nodes.first; node < std::min(type.nodes.end, end); ++node)
            capacities_[node / band_] += type.slurm.tres[Tres::cpu];
    }
}

void OccupancySamples::add(Stay stay, NodeRange nodes, std::int32_t cpus) {
    instants_ = std::max(instants_, stay.end);
    const auto add_from = [&](NodeIndex node, std::uint32_t each) {
        const auto before = static_cast<std::uint32_t>(node % band_);
        for (const auto& [instant, amount] : {std::pair(stay.first, each), std::pair(stay.end, -each)}) {
            std::uint32_t* step = &steps_[instant * stride_ + node / band_];
            step[0] += amount * (band_ - before);
            step[1] += amount * before;
        }
    };
    add_from(nodes.first, cpus);
    add_from(nodes.end, -cpus);
}

void OccupancySamples::halve() {
    for (std::int64_t instant = 2; instant <= instants_; ++instant) {
        std::uint32_t* from = &steps_[instant * stride_];
        std::uint32_t* to = &steps_[(instant + 1) / 2 * stride_];
        for (std::size_t band = 0; band < stride_; ++band) to[band] += std::exchange(from[band], 0);
    }
    instants_ = (instants_ + 1) / 2;
    ++doublings_;
}

std::string OccupancySamples::json() const {
    std::vector<std::string> rows(capacities_.size(), std::string(std::max<std::int64_t>(instants_, 1), 'a'));
    std::vector<std::uint32_t> over_time(capacities_.size());
    for (std::int64_t instant = 0; instant < instants_; ++instant) {
        std::uint32_t held = 0;
        for (std::size_t band = 0; band < rows.size(); ++band) {
            held += over_time[band] += steps_[instant * stride_ + band];
            if (held == 0) continue;
            // A suspended job and the one that displaced it both count.
            const std::int64_t all = std::max<std::int64_t>(capacities_[band], held);
            rows[band][instant] = static_cast<char>('a' + (sample_levels * held + all / 2) / all);
        }
    }
    return fmt::format(R"({{"start_s":{},"step_s":{},"band":{},"levels":{},"rows":["{}"]}})", start_s_,
                       std::int64_t{1} << doublings_, band_, sample_levels, fmt::join(rows, "\",\""));
}

}  // namespace gemello
