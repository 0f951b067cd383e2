#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "machine/read.h"

namespace gemello {
namespace {

constexpr std::int64_t max_servers = 10'000;
constexpr std::int64_t max_server_parts = 256;

StorageServers read_servers(Section& section) {
    StorageServers servers{.name = section.name()};
    section.text("model", servers.model);
    section.integer("count", servers.count, 1, max_servers);
    section.integer("targets", servers.targets, 1, max_server_parts);
    section.integer("drives", servers.drives, 1, max_setting);
    section.real("drive_tb", servers.drive_tb);
    section.integer("ports", servers.ports, 1, max_server_parts);
    section.real("port_gbit_s", servers.port_gbit_s);
    section.flag("metadata", servers.metadata);
    section.real("read_gb_s", servers.read_gb_s);
    section.real("write_gb_s", servers.write_gb_s);
    section.real("target_gb_s", servers.target_gb_s);
    section.real("request_us", servers.request_us);
    section.finish({"count"});
    return servers;
}

FileSystem read_file_system(Section& section) {
    FileSystem file_system{.name = section.name()};
    section.text("kind", file_system.kind);
    section.real("capacity_tb", file_system.capacity_tb);
    section.real("bandwidth_gb_s", file_system.bandwidth_gb_s);
    section.real("metadata_ops_s", file_system.metadata_ops_s);
    section.real("client_gb_s", file_system.client_gb_s);
    section.real("task_gb_s", file_system.task_gb_s);
    section.integer("stripe_count", file_system.stripe_count, -1, max_stripe_count);
    if (file_system.stripe_count == 0) throw section.error("stripe_count", "must be -1 for all targets, or at least 1");
    section.count("stripe_bytes", file_system.stripe_bytes);
    if (!is_stripe_size(file_system.stripe_bytes))
        throw section.error("stripe_bytes", "must be a multiple of 64K, and less than 4G");
    for (Section& servers : section.table("servers").entries("kind of server")) {
        file_system.servers.push_back(read_servers(servers));
    }
    section.finish();
    return file_system;
}

Area read_area(Section& section, std::span<const FileSystem> file_systems) {
    Area area{.variable = section.name()};
    read_folder(section, "path", area.path, {"{user}", "{account}"});
    section.name("file_system", area.file_system);
    section.name("pool", area.pool);
    section.real("quota_gb", area.quota_gb);
    section.duration("purge_after", area.purge_after, Seconds(1));
    section.finish({"path"});
    check_variable_name(section, "", area.variable);
    const auto home = std::ranges::find(file_systems, area.file_system, &FileSystem::name);
    if (section.has("file_system") && home == file_systems.end())
        throw section.error("file_system", unknown("file system", area.file_system, names_of(file_systems)));
    if (!section.has("pool")) return area;
    if (home == file_systems.end()) throw section.error("pool", "needs a file_system");
    std::vector<std::string> pools;
    for (const StorageServers& kind : home->servers) {
        if (!kind.metadata) pools.push_back(kind.name);
    }
    if (std::ranges::count(pools, area.pool) == 0) throw section.error("pool", unknown("pool", area.pool, pools));
    return area;
}

}  // namespace

void read_folder(Section& section, std::string_view key, std::string& path,
                 std::initializer_list<std::string_view> placeholders) {
    section.text(key, path);
    if (!section.has(key)) return;
    if (!path.starts_with('/')) throw section.error(key, "must start with /");
    while (path.ends_with('/')) path.pop_back();
    const auto parts = split(path, '/');
    const auto is_odd = [](std::string_view part) { return part.empty() || part == "." || part == ".."; };
    if (parts.empty() || std::any_of(parts.begin() + 1, parts.end(), is_odd))
        throw section.error(key, "must be a folder below /, without . or .. or //");
    if (parts[1].find('{') != std::string_view::npos) throw section.error(key, "must start with a fixed folder");
    for (std::size_t open = path.find('{'); open != std::string::npos; open = path.find('{', open + 1)) {
        const std::string placeholder = path.substr(open, path.find('}', open) + 1 - open);
        const std::vector<std::string> known(placeholders.begin(), placeholders.end());
        if (std::ranges::count(known, placeholder) == 0)
            throw section.error(key, unknown("placeholder", placeholder, known));
    }
}

void check_variable_name(const Section& section, std::string_view key, std::string_view name) {
    section.check_name(key, name);
    if (name.find_first_of("-.") != std::string_view::npos || name.front() <= '9')
        throw section.error(key, "must be named as a shell variable is, such as WORK");
}

void read_storage(const Section& file_systems, const Section& areas, Machine& machine) {
    for (Section& section : file_systems.entries("file system")) {
        machine.file_systems.push_back(read_file_system(section));
    }
    for (Section& section : areas.entries("area")) machine.areas.push_back(read_area(section, machine.file_systems));
}

}  // namespace gemello
