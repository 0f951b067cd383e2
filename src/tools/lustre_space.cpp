#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/text.h"
#include "live/environment.h"
#include "live/process.h"
#include "tools/area_files.h"
#include "tools/lustre.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

constexpr std::array<OptionSyntax, 4> df_options{{
    {"human-readable", 'h', "", "sizes with a unit"},
    {"inodes", 'i', "", "files, not space"},
    {"pool", 'p', "NAME", "only the targets of this pool"},
    {"lazy", 'l', "", "changes nothing"},
}};

constexpr std::array<OptionSyntax, 5> quota_options{{
    {"human-readable", 'h', "", "sizes with a unit"},
    {"quiet", 'q', "", "no headings"},
    {"user", 'u', "NAME", "a user's folders; by default yours"},
    {"group", 'g', "NAME", "an account's folders"},
    {"projid", 'p', "NAME", "likewise"},
}};

/// What Lustre gives an inode by default: of a metadata target, and of a large object target.
constexpr double metadata_inode_bytes = 2560;
constexpr double object_inode_bytes = 1 << 20;

/// In KiB, or as `1.5T`.
std::string lustre_size(double bytes, bool human) {
    double size = std::ceil(bytes / 1024);
    if (!human) return fmt::format("{:.0f}", size);
    std::size_t unit = 0;
    for (; size >= 1024 && unit < 5; ++unit) size /= 1024;
    return fmt::format("{:.1f}{}", size, "KMGTPE"[unit]);
}

struct Filling {
    double bytes = 0;
    double files = 0;
};

/// What the twin's areas hold on each target of a file system, and last on all.
std::vector<Filling> fillings(const ToolCall& call, const LustreLayouts& layouts, std::span<const StoragePool> pools) {
    std::vector<Filling> targets(pools.back().first_target + pools.back().targets() + 1);
    for (LustrePlace place : layouts.areas()) {
        if (place.pool.file_system != pools.front().file_system || !is_counted(*place.area)) continue;
        const auto add = [&](const fs::path& file, std::uintmax_t size) {
            place.path = file;
            const StripeLayout layout = layouts.layout_of(place);
            const std::vector<std::int32_t> own = LustreLayouts::targets_of(file, layout);
            const std::uintmax_t round = layout.bytes * own.size();
            for (std::size_t at = 0; at < own.size(); ++at) {
                const std::uintmax_t rest = size % round - std::min<std::uintmax_t>(size % round, at * layout.bytes);
                const std::uintmax_t part = size / round * layout.bytes + std::min<std::uintmax_t>(rest, layout.bytes);
                targets[own[at]].bytes += static_cast<double>(part);
                ++targets[own[at]].files;
            }
            ++targets.back().files;
        };
        for (const std::string& folder : folders_of(call.client.folder(), *place.area))
            for_each_file(call.client.folder(), folder, add);
    }
    return targets;
}

void print_space(const ToolCall& call, const LustreLayouts& layouts, const LfsWords& words, const LustrePlace& place) {
    const FileSystem& file_system = *place.pool.file_system;
    std::vector<StoragePool> pools = pools_of(call.machine);
    std::erase_if(pools, [&](const StoragePool& pool) { return pool.file_system != &file_system; });
    const std::vector<Filling> used = fillings(call, layouts, pools);
    const auto only = words.value("pool");
    std::erase_if(pools,
                  [&](const StoragePool& pool) { return only && only != pool.name() && only != pool.servers->name; });
    if (pools.empty()) return;
    const bool inodes = words.has("inodes");
    const bool human = words.has("human-readable");
    const auto row = [&](const std::string& name, double all, double taken, const std::string& suffix) {
        const auto text = [&](double amount) {
            return inodes ? fmt::format("{:.0f}", amount) : lustre_size(amount, human);
        };
        fmt::print("{:<20} {:>11} {:>11} {:>11} {:>3.0f}% {}{}\n", name, text(all), text(taken),
                   text(std::max(0.0, all - taken)), all > 0 ? std::ceil(100 * taken / all) : 0, place.mount, suffix);
    };
    fmt::print("{:<20} {:>11} {:>11} {:>11} {:>4} Mounted on\n", "UUID",
               inodes  ? "Inodes"
               : human ? "bytes"
                       : "1K-blocks",
               inodes ? "IUsed" : "Used", inodes ? "IFree" : "Available", inodes ? "IUse%" : "Use%");
    const auto keepers = std::ranges::find(file_system.servers, true, &StorageServers::metadata);
    const bool known = keepers != file_system.servers.end();
    const std::int32_t keeper_count = known ? keepers->count : 1;
    // Without a size, the metadata has room for a file of each object.
    const double keeper_bytes =
        known && keepers->drives * keepers->drive_tb > 0
            ? keepers->drives * keepers->drive_tb * 1e12
            : file_system.capacity_tb * 1e12 / object_inode_bytes * metadata_inode_bytes / keeper_count;
    const double per_file = inodes ? 1 : metadata_inode_bytes;
    for (std::int32_t at = 0; at < keeper_count; ++at) {
        row(fmt::format("{}-MDT{:04x}_UUID", file_system.name, at), keeper_bytes / metadata_inode_bytes * per_file,
            at == 0 ? used.back().files * per_file : 0, fmt::format("[MDT:{}]", at));
    }
    double all = 0;
    double taken = 0;
    for (const StoragePool& pool : pools) {
        for (std::int32_t at = pool.first_target; at < pool.first_target + pool.targets(); ++at) {
            row(fmt::format("{}-OST{:04x}_UUID", file_system.name, at),
                pool.target_bytes() / (inodes ? object_inode_bytes : 1), inodes ? used[at].files : used[at].bytes,
                fmt::format("[OST:{}]", at));
            all += pool.target_bytes();
            taken += used[at].bytes;
        }
    }
    fmt::print("\n");
    row("filesystem_summary:", inodes ? keeper_count * keeper_bytes / metadata_inode_bytes : all,
        inodes ? used.back().files : taken, "");
    fmt::print("\n");
}

/// Those that are named, or else one for each file system.
std::vector<LustrePlace> places_asked(const LustreLayouts& layouts, const LfsWords& words) {
    std::vector<LustrePlace> places;
    for (const std::string& path : words.operands()) places.push_back(place_on_lustre(layouts, path));
    std::set<const FileSystem*> seen;
    for (const LustrePlace& place : layouts.areas()) {
        if (words.operands().empty() && seen.insert(place.pool.file_system).second) places.push_back(place);
    }
    return places;
}

int show_space(const ToolCall& call, const LustreLayouts& layouts, const LfsWords& words) {
    for (const LustrePlace& place : places_asked(layouts, words)) print_space(call, layouts, words, place);
    return 0;
}

/// The area whose quota binds an account, or a user, at a place: its own, or else one on the same file system.
const Area* binding_area(const LustreLayouts& layouts, const LustrePlace& place, bool of_account) {
    if (is_of_accounts(*place.area) == of_account) return place.area;
    for (const LustrePlace& other : layouts.areas()) {
        if (other.pool.file_system == place.pool.file_system && is_of_accounts(*other.area) == of_account)
            return other.area;
    }
    return nullptr;
}

int show_quota(const ToolCall& call, const LustreLayouts& layouts, const LfsWords& words) {
    const auto account = words.has("group") ? words.value("group") : words.value("projid");
    const std::string name = account.value_or(words.value("user").value_or(user_name()));
    if (!is_plain_name(name)) throw Error(fmt::format("invalid id '{}'", legible(name)));
    const bool own = account || name == user_name() || name == std::to_string(getuid());
    const bool human = words.has("human-readable");
    const std::vector<LustrePlace> places = places_asked(layouts, words);
    for (std::size_t at = 0; at < places.size(); ++at) {
        const Area* binding = binding_area(layouts, places[at], account.has_value());
        const Area& area = binding != nullptr ? *binding : *places[at].area;
        std::vector<std::string> folders;
        if (own && is_counted(area) && (binding != nullptr || !account))
            folders = folders_of(call.client.folder(), area, account.value_or("*"));
        Filling held;
        for (const std::string& folder : folders) {
            for_each_file(call.client.folder(), folder, [&](const fs::path&, std::uintmax_t size) {
                held = {held.bytes + static_cast<double>(size), held.files + 1};
            });
        }
        if (!words.has("quiet")) {
            const char* kind = words.has("group") ? "grp" : account ? "prj" : "usr";
            fmt::print("Disk quotas for {} {} ({}id {}):\n", kind, name, kind[0], account ? getgid() : getuid());
            fmt::print("{:>15}{:>8} {:>7}{:>8}{:>8}{:>8} {:>7}{:>8}{:>8}\n", "Filesystem", human ? "used" : "kbytes",
                       "quota", "limit", "grace", "files", "quota", "limit", "grace");
        }
        const std::string shown = words.operands().empty() ? places[at].mount : words.operands()[at];
        const double limit = binding != nullptr ? area.quota_gb * 1e9 : 0;
        fmt::print("{:>15}{} {:>7}{} {:>6} {:>7} {:>7} {:>7.0f}  {:>6} {:>7} {:>7}\n", shown,
                   shown.size() > 15 ? '\n' + std::string(15, ' ') : "", lustre_size(held.bytes, human),
                   limit > 0 && held.bytes > limit ? '*' : ' ', lustre_size(limit, human), lustre_size(limit, human),
                   '-', held.files, 0, 0, '-');
    }
    return 0;
}

}  // namespace

LfsCommand lfs_df() {
    return {"df", "[PATH...]", df_options, show_space};
}

LfsCommand lfs_quota() {
    return {"quota", "[PATH...]", quota_options, show_quota};
}

}  // namespace gemello
