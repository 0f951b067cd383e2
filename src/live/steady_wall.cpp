#include "live/steady_wall.h"

#include <algorithm>

#include "base/fd.h"

namespace gemello {
namespace {

WallTime latest_origin;

std::chrono::microseconds time_since_boot() {
    return std::chrono::ceil<std::chrono::microseconds>(std::chrono::steady_clock::now().time_since_epoch());
}

}  // namespace

WallTime steady_origin() {
    // The wall is read first, so that a pause between the two readings cannot pass for a step forward.
    keep_steady_wall_after(precise_wall_clock());
    return latest_origin;
}

WallTime steady_wall() {
    return steady_wall(steady_origin());
}

WallTime steady_wall(WallTime origin) {
    return std::max(precise_wall_clock(), origin + time_since_boot());
}

void keep_steady_wall_after(WallTime time) {
    latest_origin = std::max(latest_origin, time - time_since_boot());
}

const std::string& boot_id() {
    constexpr std::size_t uuid_length = 36;
    static const std::string id = read_file_up_to("/proc/sys/kernel/random/boot_id", uuid_length);
    return id;
}

}  // namespace gemello
