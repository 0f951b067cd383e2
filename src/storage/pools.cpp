#include "storage/pools.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "machine/document.h"

namespace gemello {
namespace {

template <class Measure>
double sum_of_data_servers(const FileSystem& file_system, Measure measure) {
    double sum = 0;
    for (const StorageServers& kind : file_system.servers) sum += kind.metadata ? 0 : kind.count * measure(kind);
    return sum;
}

}  // namespace

double bytes_per_second(double gb_s) {
    return gb_s > 0 ? gb_s * 1e9 : std::numeric_limits<double>::infinity();
}

double StoragePool::server_rate(bool read) const {
    const double own = read ? servers->read_gb_s : servers->write_gb_s;
    if (own > 0) return bytes_per_second(own);
    return bytes_per_second(file_system->bandwidth_gb_s /
                            sum_of_data_servers(*file_system, [](const StorageServers&) { return 1.0; }));
}

double StoragePool::target_rate() const {
    return bytes_per_second(servers->target_gb_s);
}

double StoragePool::rate(bool read) const {
    const double ports = bytes_per_second(std::max(1, servers->ports) * servers->port_gbit_s / 8);
    return std::min(servers->count * std::min(server_rate(read), ports), targets() * target_rate());
}

double StoragePool::target_bytes() const {
    const auto raw = [](const StorageServers& kind) { return kind.drives * kind.drive_tb; };
    const auto slots = [](const StorageServers& kind) { return std::max(1.0, 1.0 * kind.targets); };
    const bool sized = std::ranges::all_of(file_system->servers,
                                           [&](const StorageServers& kind) { return kind.metadata || raw(kind) > 0; });
    const double share = sized ? raw(*servers) / slots(*servers) / sum_of_data_servers(*file_system, raw)
                               : 1 / sum_of_data_servers(*file_system, slots);
    return share * file_system->capacity_tb * 1e12;
}

std::int32_t StoragePool::stripes(std::int32_t stripe_count) const {
    return std::min(stripe_count < 0 ? max_stripe_count : stripe_count, targets());
}

bool is_lustre(const FileSystem& file_system) {
    return equal_ignoring_case(file_system.kind, "Lustre");
}

std::vector<StoragePool> pools_of(const Machine& machine) {
    std::vector<StoragePool> pools;
    std::int32_t server = 0;
    for (const FileSystem& file_system : machine.file_systems) {
        std::int32_t target = 0;
        for (const StorageServers& kind : file_system.servers) {
            if (!kind.metadata) {
                pools.push_back({&file_system, &kind, server, target});
                target += pools.back().targets();
            }
            server += kind.count;
        }
    }
    return pools;
}

std::optional<StoragePool> pool_of(const Machine& machine, const Area& area) {
    for (const StoragePool& pool : pools_of(machine)) {
        if (pool.file_system->name == area.file_system && (area.pool.empty() || area.pool == pool.servers->name))
            return pool;
    }
    return std::nullopt;
}

std::optional<StoragePool> fastest_pool(const Machine& machine) {
    std::optional<StoragePool> fastest;
    for (const StoragePool& pool : pools_of(machine)) {
        if (std::isfinite(pool.rate(false)) && (!fastest || pool.rate(false) > fastest->rate(false))) fastest = pool;
    }
    return fastest;
}

StoragePool pool_named(const Machine& machine, std::string_view name) {
    if (name.empty()) {
        if (const auto pool = fastest_pool(machine)) return *pool;
        throw Error(fmt::format("{} has no file system whose servers and their rates are known", machine.name));
    }
    std::vector<std::string> names;
    for (const Area& area : machine.areas) {
        const auto pool = pool_of(machine, area);
        if (pool && name.substr(name.starts_with('$') ? 1 : 0) == area.variable) return *pool;
        if (pool) names.push_back(area.variable);
    }
    for (const StoragePool& pool : pools_of(machine)) {
        if (name == pool.name() || name == pool.file_system->name) return pool;
        names.push_back(pool.name());
    }
    throw Error(unknown("area or pool with servers", name, names));
}

}  // namespace gemello
