#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/time.h"

// A figure of 0 in these types is one that the machine file does not give.

namespace gemello {

/// Storage servers that are all alike. To Lustre's users, those that hold data are a pool.
struct StorageServers {
    std::string name;
    std::string model;
    std::int32_t count = 0;
    bool metadata = false;     ///< They hold no data.
    std::int32_t targets = 0;  ///< Of each server, like the figures below.
    std::int32_t drives = 0;
    double drive_tb = 0;
    std::int32_t ports = 0;
    double port_gbit_s = 0;
    double read_gb_s = 0;
    double write_gb_s = 0;
    double target_gb_s = 0;  ///< Of one target while the server's others rest.
    double request_us = 0;   ///< What a target spends on a request beside moving its bytes.
};

/// A file system that all nodes share.
struct FileSystem {
    std::string name;
    std::string kind;
    double capacity_tb = 0;
    double bandwidth_gb_s = 0;
    double metadata_ops_s = 0;
    double client_gb_s = 0;  ///< The most that one node moves.
    double task_gb_s = 0;    ///< The most that one process moves.
    std::int32_t stripe_count = 1;
    std::int64_t stripe_bytes = 1 << 20;
    std::vector<StorageServers> servers;
};

/// A folder that users know by a variable, such as `$WORK`.
struct Area {
    std::string variable;
    std::string path;  ///< May have `{user}` and `{account}`.
    std::string file_system;
    std::string pool;  ///< The kind of servers that its files go to.
    double quota_gb = 0;
    Seconds purge_after = forever;
};

/// Lustre's own bounds on a layout.
inline constexpr std::int64_t stripe_unit_bytes = 64 << 10;
inline constexpr std::int64_t max_stripe_bytes = (std::int64_t{4} << 30) - stripe_unit_bytes;
inline constexpr std::int32_t max_stripe_count = 2000;

[[nodiscard]] constexpr bool is_stripe_size(std::int64_t bytes) {
    return bytes > 0 && bytes <= max_stripe_bytes && bytes % stripe_unit_bytes == 0;
}

}  // namespace gemello
