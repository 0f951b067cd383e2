#include "slurm/sacct_usage.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"

namespace gemello {
namespace {

constexpr std::string_view size_letters = " KMGTP";

using Used = const Usage&;
using In = const Units&;

/// Which figure of a measure a field shows.
enum class Statistic : std::uint8_t { average, most, least, total, most_node, least_node, most_task, least_task };

std::string kib_text(std::int64_t kib, In units) {
    return units.size(static_cast<double>(kib), Units::Prefix::kibi);
}

std::string disk_text(std::int64_t bytes, In units) {
    const double mib = static_cast<double>(bytes) / (1 << 20);
    if (bytes == 0 || units.power) return units.size(mib, Units::Prefix::mebi);
    return units.convert ? fmt::format("{:.2f}M", mib) : std::to_string(bytes);
}

std::string cpu_text(std::int64_t ms, In /*units*/) {
    return format_duration(Seconds(ms / 1000));
}

std::string plain_text(std::int64_t count, In /*units*/) {
    return std::to_string(count);
}

template <Measure Usage::*Which, auto Write, Statistic Shown>
std::string figure(Used usage, In units) {
    const Measure& measure = usage.*Which;
    switch (Shown) {
        case Statistic::average: return Write(usage.average(measure), units);
        case Statistic::most: return Write(measure.most, units);
        case Statistic::least: return Write(measure.least, units);
        case Statistic::total: return Write(measure.total, units);
        case Statistic::most_node: return measure.most_node;
        case Statistic::least_node: return measure.least_node;
        case Statistic::most_task: return std::to_string(measure.most_task);
        case Statistic::least_task: return std::to_string(measure.least_task);
    }
    return "";
}

template <Statistic Shown>
constexpr auto cpu_figure = figure<&Usage::cpu_ms, cpu_text, Shown>;
template <Statistic Shown>
constexpr auto rss_figure = figure<&Usage::rss_kib, kib_text, Shown>;
template <Statistic Shown>
constexpr auto vm_figure = figure<&Usage::vm_kib, kib_text, Shown>;
template <Statistic Shown>
constexpr auto pages_figure = figure<&Usage::pages, plain_text, Shown>;
template <Statistic Shown>
constexpr auto read_figure = figure<&Usage::read_bytes, disk_text, Shown>;
template <Statistic Shown>
constexpr auto write_figure = figure<&Usage::written_bytes, disk_text, Shown>;

template <Statistic Shown>
std::string energy_figure(Used usage) {
    if (Shown == Statistic::most_node || Shown == Statistic::least_node)
        return "energy=" + usage.cpu_ms.most_node + ',';
    return Shown == Statistic::most_task || Shown == Statistic::least_task ? "" : "energy=0,";
}

template <Statistic Shown>
std::string usage_in(Used usage, In units) {
    return fmt::format("cpu={},{}fs/disk={},mem={},pages={},vmem={}", cpu_figure<Shown>(usage, units),
                       energy_figure<Shown>(usage), figure<&Usage::read_bytes, plain_text, Shown>(usage, units),
                       rss_figure<Shown>(usage, units), pages_figure<Shown>(usage, units),
                       vm_figure<Shown>(usage, units));
}

template <Statistic Shown>
std::string usage_out(Used usage, In units) {
    return energy_figure<Shown>(usage) + "fs/disk=" + figure<&Usage::written_bytes, plain_text, Shown>(usage, units);
}

constexpr UsageField usage_table[] = {
    {"AveCPU", 10, cpu_figure<Statistic::average>},
    {"AveDiskRead", 14, read_figure<Statistic::average>},
    {"AveDiskWrite", 14, write_figure<Statistic::average>},
    {"AvePages", 10, pages_figure<Statistic::average>},
    {"AveRSS", 10, rss_figure<Statistic::average>},
    {"AveVMSize", 10, vm_figure<Statistic::average>},
    {"MaxDiskRead", 12, read_figure<Statistic::most>},
    {"MaxDiskReadNode", 15, read_figure<Statistic::most_node>},
    {"MaxDiskReadTask", 15, read_figure<Statistic::most_task>},
    {"MaxDiskWrite", 12, write_figure<Statistic::most>},
    {"MaxDiskWriteNode", 16, write_figure<Statistic::most_node>},
    {"MaxDiskWriteTask", 16, write_figure<Statistic::most_task>},
    {"MaxPages", 8, pages_figure<Statistic::most>},
    {"MaxPagesNode", 12, pages_figure<Statistic::most_node>},
    {"MaxPagesTask", 14, pages_figure<Statistic::most_task>},
    {"MaxRSS", 10, rss_figure<Statistic::most>},
    {"MaxRSSNode", 10, rss_figure<Statistic::most_node>},
    {"MaxRSSTask", 10, rss_figure<Statistic::most_task>},
    {"MaxVMSize", 10, vm_figure<Statistic::most>},
    {"MaxVMSizeNode", 14, vm_figure<Statistic::most_node>},
    {"MaxVMSizeTask", 14, vm_figure<Statistic::most_task>},
    {"MinCPU", 10, cpu_figure<Statistic::least>},
    {"MinCPUNode", 10, cpu_figure<Statistic::least_node>},
    {"MinCPUTask", 10, cpu_figure<Statistic::least_task>},
    {"TRESUsageInAve", 14, usage_in<Statistic::average>},
    {"TRESUsageInMax", 14, usage_in<Statistic::most>},
    {"TRESUsageInMaxNode", 18, usage_in<Statistic::most_node>},
    {"TRESUsageInMaxTask", 18, usage_in<Statistic::most_task>},
    {"TRESUsageInMin", 14, usage_in<Statistic::least>},
    {"TRESUsageInMinNode", 18, usage_in<Statistic::least_node>},
    {"TRESUsageInMinTask", 18, usage_in<Statistic::least_task>},
    {"TRESUsageInTot", 14, usage_in<Statistic::total>},
    {"TRESUsageOutAve", 15, usage_out<Statistic::average>},
    {"TRESUsageOutMax", 15, usage_out<Statistic::most>},
    {"TRESUsageOutMaxNode", 19, usage_out<Statistic::most_node>},
    {"TRESUsageOutMaxTask", 19, usage_out<Statistic::most_task>},
    {"TRESUsageOutMin", 15, usage_out<Statistic::least>},
    {"TRESUsageOutMinNode", 19, usage_out<Statistic::least_node>},
    {"TRESUsageOutMinTask", 19, usage_out<Statistic::least_task>},
    {"TRESUsageOutTot", 15, usage_out<Statistic::total>},
};

}  // namespace

Units Units::asked_by(const QueryOptions& options) {
    Units units{.convert = !options.has("noconvert")};
    if (const auto letter = options.value("units")) {
        units.power = letter->empty() ? size_letters.npos : size_letters.find(to_upper(*letter).front(), 1);
        if (units.power != size_letters.npos) return units;
        say(fmt::format("sacct: error: Invalid unit type '{:.1}'. Possible options are 'KMGTP'", *letter));
        throw fatal_error("Invalid unit type");
    }
    return units;
}

std::string Units::size(double amount, Prefix from) const {
    if (amount == 0) return "0";
    auto unit = static_cast<std::size_t>(from);
    if (power) {
        amount *= std::pow(1024.0, static_cast<double>(unit) - static_cast<double>(*power));
        unit = *power;
    }
    for (; !power && convert && amount >= 1024 && std::fmod(amount, 512) == 0 && unit + 1 < size_letters.size(); ++unit)
        amount /= 1024;
    return fmt::format("{:.{}f}{}", amount, amount == std::floor(amount) ? 0 : 2, trim(size_letters.substr(unit, 1)));
}

std::string Units::decimal(double amount) const {
    amount = std::round(amount);
    std::size_t unit = amount > 0 ? power.value_or(0) : 0;
    amount /= std::pow(1000.0, static_cast<double>(unit));
    for (; !power && convert && amount >= 1000 && unit + 1 < size_letters.size(); ++unit) amount /= 1000;
    return fmt::format("{:.{}f}{}", amount, amount == std::floor(amount) ? 0 : 2, trim(size_letters.substr(unit, 1)));
}

std::string requested_frequency(const Step& step, FrequencyPart part) {
    if (step.id == batch_step) return "0";
    const std::string_view text = step.details.cpu_freq;
    const bool only_governor = text == "OnDemand" || text == "Performance" || text == "UserSpace";
    const std::size_t colon = std::min(text.find(':'), text.size());
    const std::string_view range = only_governor ? "" : text.substr(0, colon);
    const std::size_t dash = range.find('-');
    const std::string_view word = part == FrequencyPart::most    ? range.substr(dash + 1)
                                  : part == FrequencyPart::least ? range.substr(0, dash == range.npos ? 0 : dash)
                                  : only_governor                ? text
                                                                 : text.substr(std::min(colon + 1, text.size()));
    if (const auto kilohertz = parse_number<double>(word)) return Units().decimal(1000 * *kilohertz);
    return std::string(word.empty() ? "Unknown" : word);
}

std::string Units::tres(const TresCounts& counts) const {
    std::vector<std::string> parts;
    for (const auto& [name, count] : counts) {
        if (count <= 0) continue;
        parts.push_back(name + '=' +
                        (name == "mem" ? size(static_cast<double>(count), Prefix::mebi) : std::to_string(count)));
    }
    return join(parts, ",");
}

std::span<const UsageField> usage_fields() {
    return usage_table;
}

}  // namespace gemello
