#pragma once

#include <span>
#include <string>
#include <string_view>

#include "placement/node_topology.h"

namespace gemello {

/// The CPUs of `0-3,8`. As in records, no text stands for the first `count`.
[[nodiscard]] CpuList read_cpu_ids(std::string_view ids, std::int32_t count);
/// The reverse.
[[nodiscard]] std::string cpu_ids_of(const CpuList& cpus);

/// The bits that are set in a hexadecimal number.
[[nodiscard]] CpuList read_mask(std::string_view digits);
/// The reverse, in lower case, and with zeros in front up to a width of `bits`.
[[nodiscard]] std::string mask_of(const CpuList& cpus, std::int32_t bits = 1);

/// The GPUs of a set whose bit N is GPU N.
[[nodiscard]] std::vector<std::int32_t> device_numbers_of(std::uint64_t devices);

[[nodiscard]] CpuList cpus_without(const CpuList& all, const CpuList& left_out);

/// What `place_of` gives for the CPUs, such as their sockets: ascending, and each once.
[[nodiscard]] std::vector<std::int32_t> places_of(const NodeTopology& node, const CpuList& cpus,
                                                  std::int32_t (NodeTopology::*place_of)(std::int32_t) const);

}  // namespace gemello
