#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "fabric/traffic.h"

namespace gemello {

inline constexpr std::size_t max_flows = 1'000'000;

/// A table with the columns `source`, `destination`, `bytes` and, if it likes, `start_s`. Throws `Error`.
[[nodiscard]] std::vector<Flow> read_flows(const Network& network, const std::filesystem::path& path);

/// The same table, with `finish_s`.
void write_flows(const Network& network, std::span<const Flow> flows, std::span<const double> finishes_s,
                 const std::filesystem::path& path);

}  // namespace gemello
