#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "machine/machine.h"

namespace gemello {

/// The data servers of one kind in a file system. Its targets go round them: the second is on the second server.
/// Rates are in bytes a second, and infinite if the machine file has no figure.
struct StoragePool {
    const FileSystem* file_system = nullptr;
    const StorageServers* servers = nullptr;
    std::int32_t first_server = 0;  ///< Among all those of the machine.
    std::int32_t first_target = 0;  ///< Among those of the file system.

    /// As Lustre writes it: `scratch.flash`.
    [[nodiscard]] std::string name() const { return file_system->name + '.' + servers->name; }
    [[nodiscard]] std::int32_t targets() const { return servers->count * std::max(1, servers->targets); }
    /// Without a figure of its own, a server has an equal part of the file system's bandwidth.
    [[nodiscard]] double server_rate(bool read) const;
    [[nodiscard]] double target_rate() const;
    /// Of all its servers, as their targets and their ports allow.
    [[nodiscard]] double rate(bool read) const;
    /// The file system's capacity is shared by the size of the drives or, if that is not known, equally.
    [[nodiscard]] double target_bytes() const;
    /// Over how many targets a file goes that asks for `stripe_count`, where -1 is all.
    [[nodiscard]] std::int32_t stripes(std::int32_t stripe_count) const;
};

/// Infinite for a figure of 0.
[[nodiscard]] double bytes_per_second(double gb_s);

[[nodiscard]] bool is_lustre(const FileSystem& file_system);
[[nodiscard]] std::vector<StoragePool> pools_of(const Machine& machine);

/// The pool that an area names, or else the first of its file system.
[[nodiscard]] std::optional<StoragePool> pool_of(const Machine& machine, const Area& area);
/// Of those whose rate is known.
[[nodiscard]] std::optional<StoragePool> fastest_pool(const Machine& machine);
/// An area's variable, a file system, or `FILE_SYSTEM.POOL`; nothing is the fastest. Throws `Error`.
[[nodiscard]] StoragePool pool_named(const Machine& machine, std::string_view name);

}  // namespace gemello
