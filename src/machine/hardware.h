#pragma once

#include <cstdint>
#include <string>
#include <vector>

// A figure of 0 in these types is one that the machine file does not give.

namespace gemello {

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

    /// Without a figure, each socket is one.
    [[nodiscard]] std::int32_t domains() const { return numa_domains > 0 ? numa_domains : sockets; }
};

}  // namespace gemello
