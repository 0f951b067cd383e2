#include "tools/lustre_layouts.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>

#include "base/error.h"
#include "base/output_file.h"
#include "base/scramble.h"
#include "live/environment.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

bool is_within(const fs::path& path, const fs::path& folder) {
    const fs::path inner = path.lexically_relative(folder);
    return !inner.empty() && *inner.begin() != "..";
}

}  // namespace

std::uint64_t file_number(const fs::path& path) {
    struct statx found {};
    if (statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_INO | STATX_BTIME, &found) != 0) return 0;
    return scramble(scramble(scramble(0, found.stx_ino), found.stx_btime.tv_sec), found.stx_btime.tv_nsec);
}

std::vector<LustrePlace> LustreLayouts::areas() const {
    std::vector<LustrePlace> places;
    for (const Area& area : machine_.areas) {
        const auto pool = pool_of(machine_, area);
        if (!pool || !is_lustre(*pool->file_system)) continue;
        const std::string fixed = area.path.substr(0, area.path.rfind('/', area.path.find('{')));
        places.push_back({area.path.find('{') == std::string::npos ? area.path : fixed, &area, *pool,
                          area.path.substr(0, area.path.find('/', 1))});
    }
    return places;
}

std::optional<LustrePlace> LustreLayouts::place_of(const fs::path& path) const {
    std::error_code ignored;
    const fs::path real = fs::weakly_canonical(fs::absolute(path), ignored);
    const fs::path root = fs::weakly_canonical(folder_.site_root(), ignored);
    const fs::path on_site = is_within(real, root) ? "/" / real.lexically_relative(root) : real;
    const std::vector<LustrePlace> places = areas();
    auto found = std::ranges::find_if(places, [&](const LustrePlace& place) { return is_within(on_site, place.path); });
    if (found == places.end())
        found = std::ranges::find_if(places, [&](const LustrePlace& place) { return is_within(on_site, place.mount); });
    if (found == places.end() && (is_within(real, fs::current_path(ignored)) || is_within(real, variable("HOME"))))
        found = places.begin();
    if (found == places.end()) return std::nullopt;
    return LustrePlace{real, found->area, found->pool, found->mount};
}

fs::path LustreLayouts::record_of(const fs::path& path) const {
    return folder_.path() / "stripes" / fmt::format("{:016x}", file_number(path));
}

StripeLayout LustreLayouts::layout_of(const LustrePlace& place) const {
    const FileSystem& file_system = *place.pool.file_system;
    for (fs::path path = place.path; path.has_relative_path(); path = path.parent_path()) {
        StripeLayout layout{place.pool};
        std::string name;
        if (!(std::ifstream(record_of(path)) >> layout.count >> layout.bytes >> layout.offset >> name)) continue;
        for (const StoragePool& pool : pools_of(machine_)) {
            if (pool.name() == name && pool.file_system == &file_system) layout.pool = pool;
        }
        if (is_stripe_size(layout.bytes) && layout.count != 0) return layout;
    }
    return {place.pool, file_system.stripe_count, file_system.stripe_bytes};
}

std::vector<std::int32_t> LustreLayouts::targets_of(const fs::path& file, const StripeLayout& layout) {
    const StoragePool& pool = layout.pool;
    const std::uint64_t first =
        layout.offset >= pool.first_target ? layout.offset - pool.first_target : file_number(file) % pool.targets();
    std::vector<std::int32_t> targets(pool.stripes(layout.count));
    for (std::size_t at = 0; at < targets.size(); ++at)
        targets[at] = pool.first_target + static_cast<std::int32_t>((first + at) % pool.targets());
    return targets;
}

void LustreLayouts::write(const fs::path& path, const StripeLayout& layout) const {
    write_whole(record_of(path),
                fmt::format("{} {} {} {}\n", layout.count, layout.bytes, layout.offset, layout.pool.name()));
}

void LustreLayouts::set(const LustrePlace& place, const StripeLayout& layout) const {
    fs::create_directories(record_of(place.path).parent_path());
    if (fs::is_directory(place.path)) {
        const StripeLayout before = layout_of(place);
        for (const fs::directory_entry& entry : fs::directory_iterator(place.path)) {
            if (!fs::exists(record_of(entry))) write(entry, before);
        }
    }
    write(place.path, layout);
}

}  // namespace gemello
