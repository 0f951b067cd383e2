#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/ids.h"

// A figure of 0 in these types is one that the machine file does not give.

namespace gemello {

inline constexpr double max_part_watts = 1e5;

/// From `tf32` on, and for `fp64_tensor`, the rates are those of the tensor cores.
enum class Precision : std::uint8_t { fp64, fp64_tensor, fp32, tf32, fp16, int8, int4 };
inline constexpr std::array<std::string_view, 7> precision_names{"fp64", "fp64_tensor", "fp32", "tf32",
                                                                 "fp16", "int8",        "int4"};

/// The share of a peak rate that a kind of code gets.
struct Efficiencies {
    double hpl = 0;  ///< These two are of the arithmetic.
    double training = 0;
    double stream = 0;  ///< These three are of the memory's bandwidth.
    double hpcg = 0;
    double lbm = 0;
    double halo = 0;  ///< Of the links, for faces that must be packed.
};
inline constexpr std::array<std::pair<std::string_view, double Efficiencies::*>, 6> efficiency_keys{{
    {"hpl", &Efficiencies::hpl},
    {"training", &Efficiencies::training},
    {"stream", &Efficiencies::stream},
    {"hpcg", &Efficiencies::hpcg},
    {"lbm", &Efficiencies::lbm},
    {"halo", &Efficiencies::halo},
}};

/// The processor in one socket.
struct Cpu {
    std::string model;
    double clock_ghz = 0;
    std::int32_t flops_per_cycle = 0;  ///< Of one core, in double precision.
    std::int32_t l1_kib = 0;           ///< The data cache of one core.
    std::int32_t l2_kib = 0;
    std::int32_t cores_per_l2 = 1;
    double l3_mib = 0;  ///< Of the whole socket.
    std::int32_t cores_per_l3 = 0;
    std::string memory_kind;
    double memory_gb_s = 0;
    double tdp_w = 0;
    double tdp_clock_ghz = 0;  ///< The clock at which it draws that, if `clock_ghz` is another.
    double min_clock_ghz = 0;
    std::optional<double> idle_w;
    Efficiencies efficiency;
};

/// One accelerator.
struct Gpu {
    std::string type;  ///< As in `--gres=gpu:TYPE:N`.
    std::string model;
    std::int64_t memory_mib = 0;
    double memory_gb_s = 0;
    double clock_ghz = 0;
    std::int32_t multiprocessors = 0;
    double l2_mib = 0;
    double fp64_tflops = 0;
    double fp64_tensor_tflops = 0;
    double host_link_gb_s = 0;
    double peer_link_gb_s = 0;  ///< Between two GPUs of a node, both directions together.
    double tdp_w = 0;
    double tdp_clock_ghz = 0;  ///< The clock at which it draws that, if `clock_ghz` is another.
    double min_clock_ghz = 0;
    std::optional<double> idle_w;
    Efficiencies efficiency;
    std::array<std::int32_t, precision_names.size()> flops_per_cycle{};  ///< Of one multiprocessor.

    /// From its parts, unless the rate is stated.
    [[nodiscard]] double peak_tflops(Precision precision) const {
        const double stated = precision == Precision::fp64          ? fp64_tflops
                              : precision == Precision::fp64_tensor ? fp64_tensor_tflops
                                                                    : 0;
        return stated > 0 ? stated : clock_ghz * multiprocessors * flops_per_cycle[index(precision)] / 1000;
    }
};

/// What a node draws beside its processors.
struct BoardPower {
    std::optional<double> base_w;
    std::optional<double> memory_w;
    std::optional<double> memory_idle_w;
    std::optional<double> suspended_w;  ///< Of the whole node.
};

/// All the local storage of a node.
struct Disk {
    std::string kind;
    double size_tb = 0;
};

/// A node's adapters on the fabric.
struct Nic {
    std::string model;
    std::int32_t count = 0;
    std::int32_t ports = 1;  ///< Of each adapter.
    double port_gbit_s = 0;
    double latency_ns = 0;
};

/// A node as it is built.
struct Hardware {
    std::string model;
    std::int32_t sockets = 1;
    std::int32_t cores = 1;  ///< Of all its sockets.
    std::int32_t threads_per_core = 1;
    std::int32_t numa_domains = 0;
    std::int64_t memory_mib = 0;
    std::int32_t gpus = 0;
    Cpu cpu;
    Gpu gpu;
    Disk disk;
    Nic nic;
    std::vector<std::int32_t> gpu_domains;  ///< The NUMA domain that each GPU hangs on, as is the next for adapters.
    std::vector<std::int32_t> nic_domains;
    BoardPower power;

    /// Without a figure, each socket is one.
    [[nodiscard]] std::int32_t domains() const { return numa_domains > 0 ? numa_domains : sockets; }
};

}  // namespace gemello
