#include "fabric/paths.h"

#include <algorithm>
#include <utility>

namespace gemello {
namespace {

/// Past so many entries, of 16 bytes each, the tables are dropped and made again as needed.
constexpr std::size_t max_table_entries = 32 << 20;

}  // namespace

ShortestPaths::ShortestPaths(const Network& network, const Bundles& bundles)
    : network_(network),
      bundles_(bundles),
      cells_(bundles.groups()),
      exits_(network.machine().fabric.cells.size()),
      tables_(bundles.groups() + exits_.size()),
      choices_(network.switches()),
      amounts_(bundles.groups()) {
    for (Device at = 0; at < network.switches(); ++at) cells_[bundles.group(at)] = network.cell(at);
    for (Group group = 0; group < bundles.groups(); ++group) {
        bool is_exit = false;
        for (const Bundles::Bundle& bundle : bundles.from(group)) {
            fastest_gbit_s_ = std::max(fastest_gbit_s_, network.gbit_s(bundle.stand_in));
            is_exit = is_exit || (cells_[bundle.to] != cells_[group] && cells_[bundle.to] >= 0);
        }
        if (is_exit && cells_[group] >= 0) exits_[cells_[group]].push_back(group);
    }
    find_strides();
}

/// A switch's stride is how many choices the levels below it have between them.
void ShortestPaths::find_strides() {
    const auto leaves = static_cast<Device>(network_.machine().fabric.leaves.size());
    strides_.assign(network_.switches(), 1);
    std::vector<Device> above;
    for (Device at = 0; at < network_.switches(); ++at) {
        above.clear();
        for (const LinkId link : network_.links_from(at)) {
            const Device next = network_.head(link);
            if (next >= std::max(leaves, at + 1) && next < network_.switches() &&
                (at < leaves || network_.cell(next) < 0))
                above.push_back(next);
        }
        std::ranges::sort(above);
        const std::int64_t choices = std::unique(above.begin(), above.end()) - above.begin();
        const auto stride = static_cast<std::int32_t>(std::min<std::int64_t>(strides_[at] * choices, 1 << 30));
        for (const Device next : above) strides_[next] = std::max(strides_[next], stride);
    }
}

double ShortestPaths::paths_over(Group from, const Bundles::Bundle& bundle) const {
    return bundles_.width(bundle.stand_in) * network_.gbit_s(bundle.stand_in) /
           (fastest_gbit_s_ * bundles_.members(from));
}

const std::vector<ShortestPaths::Way>& ShortestPaths::toward(std::int32_t goal) {
    std::vector<Way>& ways = tables_[goal];
    if (!ways.empty()) return ways;
    if ((table_entries_ += bundles_.groups()) > max_table_entries) {
        for (std::vector<Way>& table : tables_) table = std::vector<Way>();
        table_entries_ = 0;
    }
    ways.resize(bundles_.groups());
    std::vector<Group> queue = goal < bundles_.groups() ? std::vector{goal} : exits_[goal - bundles_.groups()];
    for (const Group group : queue) ways[group] = {0, 1};
    for (std::size_t next = 0; next < queue.size(); ++next) {
        Way& way = ways[queue[next]];
        for (const Bundles::Bundle& bundle : bundles_.from(queue[next])) {
            Way& neighbour = ways[bundle.to];
            if (neighbour.hops == unreachable) {
                neighbour.hops = way.hops + 1;
                queue.push_back(bundle.to);
            } else if (neighbour.hops == way.hops - 1) {
                way.paths += paths_over(queue[next], bundle) * neighbour.paths;
            }
        }
    }
    return ways;
}

LinkId ShortestPaths::next_link(Device from, Device to, std::int32_t turn) {
    Choices& choices = choices_[from];
    if (choices.to != to) {
        const std::vector<Way>& ways = toward(bundles_.group(to));
        const std::int32_t closer = ways[bundles_.group(from)].hops - 1;
        choices.to = to;
        choices.links.clear();
        choices.firsts.clear();
        for (const LinkId link : network_.links_from(from)) {
            const Device next = network_.head(link);
            if (next < network_.switches() && ways[bundles_.group(next)].hops == closer) choices.links.push_back(link);
        }
        std::ranges::sort(choices.links, {}, [this](LinkId link) { return std::pair(network_.head(link), link); });
        for (std::size_t at = 0; at < choices.links.size(); ++at) {
            if (at == 0 || network_.head(choices.links[at]) != network_.head(choices.links[at - 1]))
                choices.firsts.push_back(at);
        }
        choices.firsts.push_back(choices.links.size());
    }
    const std::size_t digits = turn / strides_[from];
    const std::size_t neighbours = choices.firsts.size() - 1;
    const std::size_t first = choices.firsts[digits % neighbours];
    return choices.links[first + digits / neighbours % (choices.firsts[digits % neighbours + 1] - first)];
}

void ShortestPaths::pour(std::span<const Inflow> inflows, std::int32_t goal, LinkLoads& loads,
                         std::vector<Inflow>& arrivals) {
    const std::vector<Way>& ways = toward(goal);
    std::int32_t furthest = 0;
    const auto add = [&](Group group, double amount) {
        if (amount <= 0) return;
        if (std::ssize(by_hops_) <= ways[group].hops) by_hops_.resize(ways[group].hops + 1);
        if (amounts_[group] == 0) by_hops_[ways[group].hops].push_back(group);
        amounts_[group] += amount;
        furthest = std::max(furthest, ways[group].hops);
    };
    for (const Inflow& inflow : inflows) add(inflow.group, inflow.amount);
    for (std::int32_t hops = furthest; hops >= 0 && !by_hops_.empty(); --hops) {
        for (const Group group : by_hops_[hops]) {
            const double amount = std::exchange(amounts_[group], 0);
            if (hops == 0) arrivals.push_back({group, amount});
            for (const Bundles::Bundle& bundle :
                 hops == 0 ? std::span<const Bundles::Bundle>() : bundles_.from(group)) {
                if (ways[bundle.to].hops != hops - 1) continue;
                const double part = amount * paths_over(group, bundle) * ways[bundle.to].paths / ways[group].paths;
                loads.add(bundle.stand_in, part / bundles_.width(bundle.stand_in));
                add(bundle.to, part);
            }
        }
        by_hops_[hops].clear();
    }
}

void ShortestPaths::spread(std::span<const Inflow> inflows, Device to, LinkLoads& loads) {
    arrivals_.clear();
    pour(inflows, bundles_.group(to), loads, arrivals_);
}

void ShortestPaths::spread_round(std::span<const Inflow> inflows, Device to, LinkLoads& loads) {
    const Group last = bundles_.group(to);
    std::vector<std::int32_t> others;
    for (std::int32_t cell = 0; cell < std::ssize(exits_); ++cell) {
        const auto is_reached = [&](Group group) { return toward(last)[group].hops != unreachable; };
        if (cell != cells_[last] && std::ranges::any_of(exits_[cell], is_reached)) others.push_back(cell);
    }
    std::vector<Inflow> direct;
    std::vector<Inflow> far;
    for (Inflow inflow : inflows) {
        if (std::ranges::binary_search(others, cells_[inflow.group])) {
            inflow.amount /= static_cast<double>(others.size());
            far.push_back(inflow);
        }
        direct.push_back(inflow);
    }
    std::vector<Inflow> round;
    for (const std::int32_t cell : others) {
        round = far;
        std::erase_if(round, [&](const Inflow& inflow) { return cells_[inflow.group] == cell; });
        if (!round.empty()) pour(round, bundles_.groups() + cell, loads, direct);
    }
    spread(direct, to, loads);
}

}  // namespace gemello
