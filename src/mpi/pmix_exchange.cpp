#include "mpi/pmix_exchange.h"

#include <algorithm>
#include <set>

#include "mpi/world.h"

namespace gemello {

PmixExchange::PmixExchange(const MpiWorld& world) : nodes_(nodes_of_ranks(world)) {}

std::vector<PmixExchange::Delivery> PmixExchange::receive(PmixMessage message) {
    if (message.kind == PmixMessage::Kind::fence) return join_fence(std::move(message));
    const std::int32_t node = message.kind == PmixMessage::Kind::fetch ? nodes_.at(message.ranks.at(0)) : message.asker;
    return {{node, std::move(message)}};
}

std::vector<PmixExchange::Delivery> PmixExchange::join_fence(PmixMessage message) {
    std::vector<std::int32_t> ranks = std::move(message.ranks);
    std::ranges::sort(ranks);
    std::set<std::int32_t> nodes;
    if (ranks.empty()) nodes.insert(nodes_.begin(), nodes_.end());
    for (const std::int32_t rank : ranks) nodes.insert(nodes_.at(rank));
    auto& arrivals = fences_[ranks];
    arrivals[message.asker].push_back(std::move(message));
    if (arrivals.size() < nodes.size()) return {};

    std::string data;
    for (const auto& [node, queue] : arrivals) data += queue.front().data;
    std::vector<Delivery> deliveries;
    for (auto& [node, queue] : arrivals) {
        deliveries.push_back({node, {.asker = node, .ticket = queue.front().ticket, .data = data}});
        queue.pop_front();
    }
    std::erase_if(arrivals, [](const auto& of_node) { return of_node.second.empty(); });
    if (arrivals.empty()) fences_.erase(ranks);
    return deliveries;
}

}  // namespace gemello
