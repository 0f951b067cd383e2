#include "replay/wait_table.h"

#include <fmt/core.h>

#include <bit>

namespace gemello {
namespace {

constexpr int group_wait_bits = 6;
constexpr std::size_t most_name_bytes = 100;

/// The least power of 4 that is no smaller.
std::size_t size_level(std::int64_t nodes) {
    return (std::bit_width(static_cast<std::uint64_t>(std::max<std::int64_t>(nodes, 1) - 1)) + 1) / 2;
}

WaitGroup empty_group(std::string name) {
    return {std::move(name), WaitHistogram(group_wait_bits)};
}

}  // namespace

std::string size_class(std::int64_t nodes) {
    const std::int64_t most = std::int64_t{1} << 2 * size_level(nodes);
    return most == 1 ? "1 node" : fmt::format("{}-{} nodes", most / 4 + 1, most);
}

WaitTable::WaitTable(const Machine& machine)
    : machine_(machine),
      size_count_(size_level(machine.nodes.size()) + 1),
      cells_(machine.qos.size() * size_count_, empty_group("")) {}

void WaitTable::add(QosId qos, std::int64_t nodes, std::string_view account, Seconds wait) {
    cells_[index(qos) * size_count_ + size_level(nodes)].add(wait);
    account = account.substr(0, most_name_bytes);
    if (accounts_.empty() || accounts_[last_account_].name != account) last_account_ = place_of(account);
    accounts_[last_account_].add(wait);
}

std::size_t WaitTable::place_of(std::string_view account) {
    const auto found = account_places_.find(absl::string_view(account.data(), account.size()));
    if (found != account_places_.end()) return found->second;
    if (accounts_.size() < most_accounts) {
        account_places_.emplace(account, accounts_.size());
        accounts_.push_back(empty_group(std::string(account)));
    } else if (accounts_.size() == most_accounts) {
        accounts_.push_back(empty_group("(all other accounts)"));
    }
    return accounts_.size() - 1;
}

std::vector<WaitGroup> WaitTable::by_qos() const {
    std::vector<WaitGroup> groups;
    for (const Qos& qos : machine_.qos) groups.push_back(empty_group(qos.name));
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) groups[cell / size_count_].add_all(cells_[cell]);
    return groups;
}

std::vector<WaitGroup> WaitTable::by_size() const {
    std::vector<WaitGroup> groups;
    while (groups.size() < size_count_) groups.push_back(empty_group(size_class(std::int64_t{1} << 2 * groups.size())));
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) groups[cell % size_count_].add_all(cells_[cell]);
    return groups;
}

}  // namespace gemello
