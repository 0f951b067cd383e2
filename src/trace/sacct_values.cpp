#include "trace/sacct_values.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "trace/digits.h"

namespace gemello {
namespace {

/// Removes the digits that `text` starts with. Negative if there are none, or too many.
inline std::int64_t take_digits(std::string_view& text) {
    std::uint64_t value = 0;
    std::size_t size = 0;
    for (; size < text.size() && is_digit(text[size]); ++size) value = value * 10 + (text[size] - '0');
    text.remove_prefix(size);
    return size == 0 || size > 17 ? -1 : static_cast<std::int64_t>(value);
}

bool take(std::string_view& text, char c) {
    if (!text.starts_with(c)) return false;
    text.remove_prefix(1);
    return true;
}

/// Removes the first `end` and what comes before it, and returns the latter.
inline std::string_view take_until(std::string_view& text, char end) {
    const std::string_view part(text.begin(), std::ranges::find(text, end));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    return part;
}

/// The seconds in `HH:MM:SS` or `D-HH:MM:SS`, as nearly all durations are spelt; else -1.
std::int64_t standard_duration(std::string_view text) {
    std::int64_t days = 0;
    if (text.size() == 10 && is_digit(text[0]) && text[1] == '-') {
        days = text[0] - '0';
        text.remove_prefix(2);
    }
    if (text.size() != 8 || text[2] != ':' || text[5] != ':') return -1;
    const int hours = two_digits(&text[0], 100);
    const int minutes = two_digits(&text[3], 60);
    const int seconds = two_digits(&text[6], 60);
    return (hours | minutes | seconds) < 0 ? -1 : ((days * 24 + hours) * 60 + minutes) * 60 + seconds;
}

constexpr std::int64_t largest = std::int64_t{1} << 60;

/// The power of 1024 that K, M, G, T or P stands for; 0 for any other letter.
int power_of(char unit) {
    switch (unit | ' ') {
        case 'k': return 1;
        case 'm': return 2;
        case 'g': return 3;
        case 't': return 4;
        case 'p': return 5;
        default: return 0;
    }
}

/// `amount` for what has a fraction or an exponent, or a unit such as `GB`.
std::int64_t uncommon_amount(std::string_view text, int bare_power) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    const std::string_view figure(text.begin(), end);
    const std::string_view unit = trim({end, text.end()});
    const bool has_unit =
        !unit.empty() && power_of(unit.front()) > 0 && (unit.size() == 1 || equal_ignoring_case(unit.substr(1), "B"));
    if (error != std::errc() || (!has_unit && !unit.empty())) return -1;
    const int shift = has_unit ? 10 * (power_of(unit.front()) - bare_power) : 0;
    const std::size_t decimals = figure.size() - std::min(figure.find('.'), figure.size() - 1) - 1;
    double value = std::ldexp(number, shift);
    const bool whole = value == std::floor(value);
    // 1.024 is a thousand and twenty-four as some countries write it, and so may 1.000 be.
    if (!has_unit && bare_power == 0 && (!whole || decimals == 3)) return -1;
    // `sacct --units` rounds to two decimals. If it rounded up, a job that took all of a node's memory would fit no
    // node, so what does not come out whole is taken at its least.
    if (!whole && shift > 0 && decimals == 2) value -= std::ldexp(0.005, shift);
    return value <= largest ? static_cast<std::int64_t>(std::ceil(value)) : -1;
}

/// A number with perhaps a unit, counted in 1024 to the `bare_power`, as a number without a unit is. -1 if it is none.
inline std::int64_t amount(std::string_view text, int bare_power) {
    std::string_view unit = text;
    const std::int64_t whole = take_digits(unit);
    if (whole < 0 || unit.empty()) return whole;
    const int power = unit.size() == 1 ? power_of(unit.front()) : 0;
    if (power == 0 || power < bare_power) return uncommon_amount(text, bare_power);
    const int shift = 10 * (power - bare_power);
    return whole <= largest >> shift ? whole << shift : -1;
}

std::int64_t count_in(std::string_view text) {
    return amount(text, 0);
}

std::int64_t mib_in(std::string_view text) {
    return amount(text, 2);
}

void fill(std::int64_t& figure, std::int64_t value) {
    if (figure == 0) figure = value;
}

/// The GPUs of one list. Slurm names them twice, with and without their type, if the site tracks both.
struct GpuItems {
    std::int64_t untyped = 0;
    std::int64_t typed = 0;
    std::string_view type;  ///< Empty if there are several.

    void add(std::string_view item_type, std::int64_t count) {
        if (item_type.empty()) {
            untyped = count;
        } else if (count > 0) {
            type = typed == 0 ? item_type : "";
            typed = std::min(typed + count, largest);
        }
    }
};

bool add_gres(std::string_view name, std::string_view value, GpuItems& gpus, std::vector<JobTotals::Gres>& others) {
    const std::int64_t count = count_in(value);
    if (count < 0) return false;
    if (name == "gpu" || name.starts_with("gpu:")) {
        gpus.add(name.substr(std::min<std::size_t>(4, name.size())), count);
        return true;
    }
    // Slurm makes up these two to record the use of GPUs; no job asks for them.
    if (count == 0 || name == "gpumem" || name == "gpuutil" || name.find(':') != std::string_view::npos) return true;
    if (std::ranges::find(others, name, &JobTotals::Gres::name) == others.end()) others.push_back({name, count});
    return others.size() <= 64;
}

}  // namespace

std::optional<Seconds> parse_sacct_duration(std::string_view text, std::optional<Seconds> unit) {
    if (const std::int64_t seconds = standard_duration(text); seconds >= 0) return Seconds(seconds);
    std::array<std::int64_t, 3> parts{take_digits(text)};
    std::int64_t days = 0;
    const bool has_days = take(text, '-');
    if (has_days) days = std::exchange(parts[0], take_digits(text));
    std::size_t count = 1;
    while (count < parts.size() && take(text, ':')) parts[count++] = take_digits(text);
    if (take(text, '.') && take_digits(text) < 0) return std::nullopt;
    const auto [least, most] = std::minmax({days, parts[0], parts[1], parts[2]});
    if (!text.empty() || least < 0 || most >= forever.count()) return std::nullopt;
    std::int64_t seconds = 0;
    if (count == 1 && !has_days) {
        if (!unit) return std::nullopt;
        seconds = parts[0] * unit->count();
    } else if (count == 2 && !has_days) {
        seconds = parts[0] * 60 + parts[1];
    } else {
        seconds = ((days * 24 + parts[0]) * 60 + parts[1]) * 60 + parts[2];
    }
    if (parts[1] > 59 || parts[2] > 59 || seconds >= forever.count()) return std::nullopt;
    return Seconds(seconds);
}

std::optional<std::int64_t> parse_sacct_count(std::string_view text) {
    const std::int64_t count = count_in(text);
    return count < 0 ? std::nullopt : std::optional(count);
}

std::optional<SacctMemory> parse_sacct_memory(std::string_view text) {
    SacctMemory memory;
    if (text.ends_with('n')) memory.per = MemoryPer::node;
    if (text.ends_with('c')) memory.per = MemoryPer::cpu;
    if (memory.per != MemoryPer::unset || text.ends_with('?')) text.remove_suffix(1);
    memory.mib = mib_in(text);
    return memory.mib < 0 ? std::nullopt : std::optional(memory);
}

void JobTotals::clear() {
    nodes = cpus = gpus = 0;
    memory = {};
    gpu_type = {};
    gres.clear();
    licenses.clear();
}

bool JobTotals::add_tres(std::string_view list, bool requested) {
    GpuItems gpu_items;
    while (!list.empty()) {
        const std::string_view name = take_until(list, '=');
        if (list.empty() || name.empty()) return false;
        const std::string_view value = take_until(list, ',');
        while (list.starts_with(' ')) list.remove_prefix(1);
        if (name == "cpu" || name == "node" || name == "mem") {
            const std::int64_t figure = name == "mem" ? mib_in(value) : count_in(value);
            if (figure < 0) return false;
            fill(name == "cpu" ? cpus : name == "mem" ? memory.mib : nodes, figure);
        } else if (name.starts_with("gres/")) {
            if (!add_gres(name.substr(5), value, gpu_items, gres)) return false;
        } else if (name.starts_with("license/")) {
            const Gres license{name.substr(8), count_in(value)};
            if (license.count < 0 || licenses.size() > 64) return false;
            if (license.count > 0 && std::ranges::count(licenses, license.name, &Gres::name) == 0)
                licenses.push_back(license);
        } else if (name.find(',') != std::string_view::npos) {
            return false;
        }
    }
    fill(gpus, std::max(gpu_items.untyped, gpu_items.typed));
    if (requested && gpu_items.typed >= gpu_items.untyped) gpu_type = gpu_items.type;
    return true;
}

void JobTotals::shape(Geometry& geometry) const {
    // Shares round down, so that what fitted the real nodes fits the twin's.
    const auto share = [](std::int64_t total, std::int64_t parts) { return std::max<std::int64_t>(1, total / parts); };
    geometry.min_nodes = geometry.max_nodes = static_cast<std::int32_t>(nodes);
    geometry.spread_evenly = nodes > 0;
    geometry.exclusive = nodes > 0 && cpus == 0;
    geometry.tasks = static_cast<std::int32_t>(cpus > 0 ? std::max(cpus, nodes) : 0);

    const bool gpus_divide = nodes > 0 && gpus % nodes == 0;
    geometry.gpus_per_node = static_cast<std::int32_t>(gpus_divide ? gpus / nodes : 0);
    geometry.gpus = static_cast<std::int32_t>(gpus_divide ? 0 : gpus);
    if (geometry.gpu_type != gpu_type) geometry.gpu_type = gpu_type;

    geometry.memory_per = memory.per;
    geometry.memory_mib = memory.mib;
    if (memory.per == MemoryPer::unset && memory.mib > 0) {
        // A job that never started may have no size, and then counts as of one node.
        const std::int64_t parts = nodes > 0 ? nodes : cpus > 0 ? cpus : gpus;
        geometry.memory_per = nodes > 0 || parts == 0 ? MemoryPer::node : cpus > 0 ? MemoryPer::cpu : MemoryPer::gpu;
        if (parts > 0) geometry.memory_mib = share(memory.mib, parts);
    }

    geometry.gres.resize(nodes > 0 ? gres.size() : 0);
    for (std::size_t item = 0; item < geometry.gres.size(); ++item) {
        geometry.gres[item].name = gres[item].name;
        geometry.gres[item].count = share(gres[item].count, nodes);
    }
}

}  // namespace gemello
