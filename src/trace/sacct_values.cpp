#include "trace/sacct_values.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/text.h"

namespace gemello {
namespace {

bool is_digit(char c) {
    return static_cast<unsigned char>(c - '0') < 10;
}

/// Removes the digits that `text` starts with. Negative if there are none, or too many.
std::int64_t take_digits(std::string_view& text) {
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

/// Removes a closing K, M, G, T or P, and gives its power of 1024.
std::optional<int> take_unit(std::string_view& text) {
    if (text.empty() || is_digit(text.back())) return std::nullopt;
    if (text.size() > 2 && (text.back() | ' ') == 'b' && !is_digit(text[text.size() - 2])) text.remove_suffix(1);
    constexpr std::string_view units = "kmgtp";
    const auto* unit = std::ranges::find(units, text.back() | ' ');
    if (unit == units.end()) return std::nullopt;
    text.remove_suffix(1);
    return unit - units.begin() + 1;
}

/// The number `text` times 1024 to the `power`. `sacct --units` rounds to two decimals, and if it rounded up, a job
/// that took a whole node's memory would fit no node: so what does not come out whole is taken at its least.
std::optional<std::int64_t> scale(std::string_view text, int power) {
    constexpr std::int64_t largest = std::int64_t{1} << 60;
    std::string_view rest = text;
    if (const std::int64_t whole = take_digits(rest); whole >= 0 && rest.empty() && power >= 0) {
        return whole <= largest >> (10 * power) ? std::optional(whole << (10 * power)) : std::nullopt;
    }
    const auto number = parse_number<double>(text);
    if (!number || !is_digit(text.front())) return std::nullopt;
    double value = std::ldexp(*number, 10 * power);
    if (value > largest) return std::nullopt;
    if (value != std::floor(value) && power > 0 && rest.size() == 3) value -= std::ldexp(0.005, 10 * power);
    return static_cast<std::int64_t>(std::ceil(value));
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
            typed = std::min(typed + count, std::int64_t{1} << 60);
        }
    }
};

bool add_gres(std::string_view name, std::string_view value, GpuItems& gpus, std::vector<Totals::Gres>& others) {
    const auto count = parse_sacct_count(value);
    if (!count) return false;
    if (name == "gpu" || name.starts_with("gpu:")) {
        gpus.add(name.substr(std::min<std::size_t>(4, name.size())), *count);
        return true;
    }
    // Slurm makes up these two to record the use of GPUs; no job asks for them.
    if (*count == 0 || name == "gpumem" || name == "gpuutil" || name.find(':') != std::string_view::npos) return true;
    if (std::ranges::find(others, name, &Totals::Gres::name) == others.end()) others.push_back({name, *count});
    return others.size() <= 64;
}

}  // namespace

std::optional<Seconds> parse_sacct_duration(std::string_view text, std::optional<Seconds> unit) {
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
    const int power = take_unit(text).value_or(0);
    // 1.024 is no count, but a thousand and twenty-four as some countries write it; and so may 1.000 be.
    if (const std::size_t point = power == 0 ? text.find('.') : std::string_view::npos; point < text.size()) {
        const auto number = parse_number<double>(text);
        if (!number || *number != std::floor(*number) || text.size() - point == 4) return std::nullopt;
    }
    return scale(text, power);
}

std::optional<SacctMemory> parse_sacct_memory(std::string_view text) {
    SacctMemory memory;
    if (text.ends_with('n')) memory.per = MemoryPer::node;
    if (text.ends_with('c')) memory.per = MemoryPer::cpu;
    if (memory.per != MemoryPer::unset || text.ends_with('?')) text.remove_suffix(1);
    const int power = take_unit(text).value_or(2);
    const auto mib = scale(text, power - 2);
    if (!mib) return std::nullopt;
    memory.mib = *mib;
    return memory;
}

void Totals::clear() {
    nodes = cpus = gpus = 0;
    memory = {};
    gpu_type = {};
    gres.clear();
}

bool Totals::add_tres(std::string_view list, bool requested) {
    GpuItems gpu_items;
    while (!list.empty()) {
        const std::string_view item = list.substr(0, list.find(','));
        list.remove_prefix(std::min(item.size() + 1, list.size()));
        while (list.starts_with(' ')) list.remove_prefix(1);
        const std::size_t equals = item.find('=');
        if (equals == std::string_view::npos) return false;
        const std::string_view name = item.substr(0, equals);
        const std::string_view value = item.substr(equals + 1);
        if (name == "cpu" || name == "node") {
            const auto count = parse_sacct_count(value);
            if (!count) return false;
            fill(name == "cpu" ? cpus : nodes, *count);
        } else if (name == "mem") {
            const auto amount = parse_sacct_memory(value);
            if (!amount) return false;
            fill(memory.mib, amount->mib);
        } else if (name.starts_with("gres/") && !add_gres(name.substr(5), value, gpu_items, gres)) {
            return false;
        }
    }
    fill(gpus, std::max(gpu_items.untyped, gpu_items.typed));
    if (requested && gpu_items.typed >= gpu_items.untyped) gpu_type = gpu_items.type;
    return true;
}

void Totals::shape(Geometry& geometry) const {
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
        geometry.memory_per = nodes > 0 ? MemoryPer::node : cpus > 0 ? MemoryPer::cpu : MemoryPer::gpu;
        geometry.memory_mib = share(memory.mib, nodes > 0 ? nodes : cpus > 0 ? cpus : gpus);
    }

    geometry.gres.resize(nodes > 0 ? gres.size() : 0);
    for (std::size_t item = 0; item < geometry.gres.size(); ++item) {
        geometry.gres[item].name = gres[item].name;
        geometry.gres[item].count = share(gres[item].count, nodes);
    }
}

}  // namespace gemello
