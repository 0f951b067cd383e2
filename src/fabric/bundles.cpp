#include "fabric/bundles.h"

#include <absl/container/flat_hash_map.h>

#include <bit>
#include <numeric>

#include "base/scramble.h"

namespace gemello {
namespace {

/// A fabric whose groups still split after so many rounds has too little symmetry to be worth the search.
constexpr int max_rounds = 64;

/// Numbers the keys from 0, as they come.
class KeyNumbers {
public:
    std::int32_t of(std::uint64_t key) { return numbers_.try_emplace(key, count()).first->second; }
    [[nodiscard]] std::int32_t count() const { return static_cast<std::int32_t>(numbers_.size()); }

private:
    struct AlreadyScrambled {
        std::size_t operator()(std::uint64_t key) const { return key; }
    };

    absl::flat_hash_map<std::uint64_t, std::int32_t, AlreadyScrambled> numbers_;
};

std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
    return scramble(scramble(0, a), b);
}

/// Colour refinement: groups split until all members of each have the same links to each other group.
std::vector<Bundles::Group> group_switches(const Network& network, std::span<const Device> guests) {
    const auto leaves = static_cast<Device>(network.machine().fabric.leaves.size());
    std::vector<Bundles::Group> groups(network.switches());
    for (Device at = 0; at < network.switches(); ++at) groups[at] = at < leaves ? at : -2 - network.cell(at);
    for (const Device guest : guests) {
        for (const LinkId link : network.links_from(guest)) groups[network.head(link)] = network.head(link);
    }
    std::int32_t count = 0;
    for (int round = 0; round < max_rounds; ++round) {
        KeyNumbers numbers;
        std::vector<Bundles::Group> finer(groups.size());
        for (Device at = 0; at < network.switches(); ++at) {
            std::uint64_t neighbours = 0;
            for (const LinkId link : network.links_from(at)) {
                if (network.head(link) < network.switches())
                    neighbours += mix(groups[network.head(link)], std::bit_cast<std::uint64_t>(network.gbit_s(link)));
            }
            finer[at] = numbers.of(mix(groups[at], neighbours));
        }
        groups = std::move(finer);
        if (numbers.count() == count) return groups;
        count = numbers.count();
    }
    std::iota(groups.begin(), groups.end(), 0);
    return groups;
}

}  // namespace

Bundles::Bundles(const Network& network, std::span<const Device> guests, bool whole_hosts)
    : group_of_(group_switches(network, guests)), stand_ins_(network.links()), widths_(network.links()) {
    for (const Group group : group_of_) {
        if (group == groups()) members_.push_back(0);
        ++members_[group];
    }
    bundles_.resize(members_.size());
    const auto end_of = [&](Device device) { return device < network.switches() ? group(device) : device; };
    KeyNumbers numbers;
    std::vector<LinkId> firsts;
    for (LinkId link = 0; link < network.links(); ++link) {
        LinkId first = link;
        const bool trunk = network.joins_switches(link);
        const Group from = end_of(network.tail(link));
        const Group to = end_of(network.head(link));
        if (network.works(link) && (trunk || whole_hosts)) {
            const std::int32_t number =
                numbers.of(mix(mix(from, to), std::bit_cast<std::uint64_t>(network.gbit_s(link))));
            if (number == std::ssize(firsts)) firsts.push_back(link);
            first = firsts[number];
            if (first == link && trunk && from != to) bundles_[from].push_back({to, link});
        }
        stand_ins_[link] = first;
        ++widths_[first];
    }
}

}  // namespace gemello
