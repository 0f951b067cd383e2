#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/csv_table.h"
#include "base/text.h"
#include "base/time.h"
#include "machine/read.h"
#include "predict/timed_runs.h"

namespace gemello {
namespace {

constexpr std::size_t max_timed_runs = 100'000;

enum RunColumn : std::uint8_t { nodes_column, gpus_column, time_column, energy_column };

/// `Time (s)` and `time_s` both give `time` and `s`.
std::vector<std::string> heading_words(std::string_view heading) {
    std::vector<std::string> words(1);
    for (const char letter : heading) {
        if (letter >= 'a' && letter <= 'z') {
            words.back() += letter;
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    return words;
}

bool has_word(std::string_view heading, std::initializer_list<std::string_view> wanted) {
    const std::vector<std::string> words = heading_words(heading);
    return std::ranges::find_first_of(words, wanted) != words.end();
}

std::optional<std::size_t> run_column(std::string_view heading) {
    if (has_word(heading, {"per", "limit", "core", "cpu", "start", "end", "type", "list"})) return std::nullopt;
    if (has_word(heading, {"energy", "joules", "kwh", "ets", "consumedenergyraw"})) return energy_column;
    const bool sized = has_word(heading, {"nodes", "node", "nnodes", "allocnodes", "gpus", "gpu", "ngpus"});
    const bool timed = has_word(heading, {"time", "seconds", "minutes", "hours", "elapsed", "elapsedraw", "runtime",
                                          "walltime", "duration", "tts"});
    if (sized == timed) return std::nullopt;
    return timed ? time_column : has_word(heading, {"gpus", "gpu", "ngpus"}) ? gpus_column : nodes_column;
}

double seconds_of(const CsvTable& row) {
    const std::string_view text = row.cell(time_column);
    if (const auto duration = parse_duration(to_lower(text));
        duration && !parse_number<double>(text) && *duration < forever)
        return static_cast<double>(duration->count());
    const std::string& heading = row.heading(time_column);
    const double unit = has_word(heading, {"h", "hr", "hours"}) ? 3600
                        : has_word(heading, {"min", "minutes"}) ? 60
                        : has_word(heading, {"ms"})             ? 1e-3
                                                                : 1;
    return row.number(time_column) * unit;
}

double joules_of(const CsvTable& row) {
    if (row.cell(energy_column).empty()) return 0;
    const double energy = row.number(energy_column);
    if (energy < 0 || energy > 1e18) throw row.error("the energy must be from 0 to 1e18");
    const std::string& heading = row.heading(energy_column);
    for (const auto& [unit, joules] : {std::pair("kwh", 3.6e6),
                                       {"wh", 3.6e3},
                                       {"mwh", 3.6e9},
                                       {"kj", 1e3},
                                       {"mj", 1e6},
                                       {"j", 1.0},
                                       {"joules", 1.0},
                                       {"consumedenergyraw", 1.0}}) {
        if (has_word(heading, {unit})) return energy * joules;
    }
    throw row.error(fmt::format("the column \"{:.60}\" has no unit; name it energy_kwh or energy_j", legible(heading)));
}

}  // namespace

TimedRuns read_timed_runs(const std::string& path) {
    const auto is_header = [](const CsvTable& row) {
        return (row.has(nodes_column) || row.has(gpus_column)) && row.has(time_column);
    };
    CsvTable table(path, {{"nodes", "gpus", "seconds", "energy"},
                          run_column,
                          is_header,
                          "the columns nodes and seconds; a profile's name ends in .toml"});
    TimedRuns timed{.by_gpus = !table.has(nodes_column)};
    while (table.next()) {
        if (timed.runs.size() == max_timed_runs)
            throw table.error(fmt::format("a file can have at most {} runs", with_commas(max_timed_runs)));
        const TimedRun run{table.number(timed.by_gpus ? gpus_column : nodes_column, true), seconds_of(table),
                           joules_of(table)};
        if (run.size < 1 || run.size > max_nodes || run.size != std::floor(run.size))
            throw table.error(fmt::format("its size must be a whole number from 1 to {}", with_commas(max_nodes)));
        if (run.seconds < 1e-6 || run.seconds > 1e12) throw table.error("its time must be from 1e-6 to 1e12 seconds");
        timed.runs.push_back(run);
    }
    if (std::ranges::all_of(timed.runs, [&](const TimedRun& run) { return run.size == timed.runs.front().size; }))
        throw Error(path, 0, "a fit needs runs of two sizes at least");
    return timed;
}

}  // namespace gemello
