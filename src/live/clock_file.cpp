#include "live/clock_file.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "live/state_folder.h"
#include "live/steady_wall.h"

namespace gemello {
namespace {

constexpr std::size_t most_clock_bytes = 256;
/// Readings of the steady wall's origin differ by less than this, unless the wall was set.
constexpr std::chrono::milliseconds origin_jitter{10};

std::optional<PublishedClock> last_published;

}  // namespace

void TwinClock::publish(const StateFolder& folder) const {
    last_published = {*this, steady_origin()};
    mend_clock_file(folder);
}

void mend_clock_file(const StateFolder& folder) {
    if (!last_published) return;
    auto& [clock, origin] = *last_published;
    if (steady_origin() > origin + origin_jitter) origin = steady_origin();
    const std::string text = fmt::format("{} {} {} {} {}\n", clock.wall_us, clock.twin_us, clock.speed,
                                         origin.time_since_epoch().count(), boot_id());
    try {
        if (read_file_up_to(folder.clock(), most_clock_bytes) != text) write_file(folder.clock(), text);
    } catch (const Error&) {
    }
}

std::optional<PublishedClock> read_clock_file(const StateFolder& folder) {
    const std::string text = read_file_up_to(folder.clock(), most_clock_bytes);
    const auto words = split(text, ' ');
    if (words.size() != 5 || !text.ends_with('\n')) return std::nullopt;
    const auto wall = parse_number<std::int64_t>(words[0]);
    const auto twin = parse_number<std::int64_t>(words[1]);
    const auto speed = parse_number<double>(words[2]);
    const auto origin = parse_number<std::int64_t>(words[3]);
    if (!wall || !twin || !speed || !origin) return std::nullopt;
    return PublishedClock{{*wall, *twin, *speed},
                          WallTime(std::chrono::microseconds(trim(words[4]) == boot_id() ? *origin : 0))};
}

}  // namespace gemello
