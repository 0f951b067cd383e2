#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/ids.h"
#include "base/time.h"
#include "machine/node_set.h"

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

enum class CellId : std::uint32_t {};
enum class LeafId : std::uint32_t {};
enum class Topology : std::uint8_t { fat_tree, dragonfly_plus };

/// A switch. Racks count from 1 in each cell.
struct Switch {
    std::string name;
    CellId cell{};
    std::int32_t rack = 0;
};

/// A switch that nodes hang on, each with all its ports.
struct Leaf : Switch {
    NodeSet nodes;
};

/// A two-level fat tree of leaves and spines.
struct Cell {
    std::string kind;  ///< Its table in the machine file.
    std::int32_t racks = 0;
    std::int32_t leaves = 0;
    std::int32_t spines = 0;
    std::int32_t leaf_uplinks = 0;   ///< From each leaf to the cell's spines.
    std::int32_t spine_uplinks = 0;  ///< From each spine to other cells.
};

/// The interconnect. If it has cells, every compute node hangs on one leaf.
struct Fabric {
    Topology topology = Topology::fat_tree;
    std::string technology;
    std::string leaf_model;
    std::string spine_model;
    std::int32_t leaf_ports = 0;
    std::int32_t spine_ports = 0;
    double link_gbit_s = 0;
    double switch_latency_ns = 0;
    std::int32_t gateways = 0;
    IdVector<CellId, Cell> cells;
    IdVector<LeafId, Leaf> leaves;
    std::vector<Switch> spines;

    [[nodiscard]] std::int64_t switches() const { return std::ssize(leaves) + std::ssize(spines) + gateways; }
    /// By linear search.
    [[nodiscard]] std::optional<LeafId> leaf_of(NodeIndex node) const;
};

/// Storage servers that are all alike.
struct StorageServers {
    std::string name;
    std::string model;
    std::int32_t count = 0;
    std::int32_t targets = 0;  ///< Of each server, like the figures below.
    std::int32_t drives = 0;
    double drive_tb = 0;
    std::int32_t ports = 0;
    double port_gbit_s = 0;
};

/// A file system that all nodes share.
struct FileSystem {
    std::string name;
    std::string kind;
    double capacity_tb = 0;
    double bandwidth_gb_s = 0;
    std::vector<StorageServers> servers;
};

/// A folder that users know by a variable, such as `$WORK`.
struct Area {
    std::string variable;
    std::string path;  ///< May have `{user}` and `{account}`.
    std::string file_system;
    double quota_gb = 0;
    Seconds purge_after = forever;
};

}  // namespace gemello
