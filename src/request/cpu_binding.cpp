#include "request/cpu_binding.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/ids.h"
#include "base/text.h"
#include "request/option_values.h"

namespace gemello {
namespace {

using Unit = CpuBinding::Unit;
using Mode = CpuBinding::Mode;

constexpr std::array<std::string_view, 5> unit_names{"", "threads", "cores", "sockets", "ldoms"};
constexpr std::array<std::string_view, 8> mode_names{"",        "none",     "rank",     "rank_ldom",
                                                     "map_cpu", "mask_cpu", "map_ldom", "mask_ldom"};
/// A node has no more tasks, so later items would go unused.
constexpr std::size_t longest_cpu_list = 65'536;
/// Room for that many masks of 1,024 CPUs.
constexpr std::size_t most_cpu_list_digits = std::size_t{16} << 20;

SlurmError bad_cpu_binding(const std::string& cause) {
    SlurmError error = fatal_error("Failed to parse --cpu-bind= values.");
    error.preamble = SlurmError(cause).render("srun");
    return error;
}

void require_digits(std::string_view numeral, std::size_t from, std::string_view digits) {
    const std::size_t stray = numeral.find_first_not_of(digits, from);
    if (stray == numeral.npos) return;
    throw bad_cpu_binding(
        fmt::format("Failed to validate number: {}, the offending character is {}", numeral, numeral[stray]));
}

/// `0x3*2,c` as `3`, `3`, `c`.
std::vector<std::string> read_cpu_items(std::string_view text, std::string_view kind) {
    constexpr std::string_view decimal = "0123456789";
    const bool masks = kind.starts_with("mask");
    std::vector<std::string> items;
    std::size_t length = 0;
    for (std::string_view item : split(text, ',')) {
        if (masks && item.starts_with("0x")) item.remove_prefix(2);
        const std::string_view numeral = item.substr(0, item.find('*'));
        const std::string_view times = item.substr(numeral.size());
        require_digits(times, 1, decimal);
        const std::size_t repeats = times.empty() ? 1 : parse_number<std::size_t>(times.substr(1)).value_or(0);
        if (repeats == 0) throw bad_cpu_binding(fmt::format("Invalid {} multiplier: {}", kind, times.substr(1)));
        require_digits(numeral, 0, masks ? "0123456789abcdef" : decimal);
        if (numeral.empty()) continue;
        const std::size_t kept = std::min(repeats, longest_cpu_list - items.size());
        length += kept * numeral.size();
        if (length > most_cpu_list_digits) throw bad_cpu_binding("with its repeats, the list is longer than 16 MiB");
        items.insert(items.end(), kept, std::string(numeral));
    }
    if (items.empty()) throw bad_cpu_binding(fmt::format("missing list for \"--cpu-bind={}:<list>\"", kind));
    return items;
}

void read_cpu_word(const std::string& given, CpuBinding& binding) {
    const std::string word = to_lower(given);
    if (is_one_of(word, {"q", "quiet", "v", "verbose"})) {
        binding.verbose = word.starts_with('v');
        return;
    }
    for (std::size_t unit = 1; unit < unit_names.size(); ++unit) {
        if (word != unit_names[unit] && word + 's' != unit_names[unit]) continue;
        binding.unit = static_cast<Unit>(unit);
        return;
    }
    const std::size_t colon = std::min(word.find_first_of(":="), word.size());
    for (std::size_t mode = 1; mode < mode_names.size(); ++mode) {
        const std::string_view name = mode_names[mode];
        const bool listed = mode >= index(Mode::map_cpu);
        std::string joined(name);
        std::erase(joined, '_');
        if (listed ? !is_one_of(word.substr(0, colon), {name, joined}) : (word == "no" ? "none" : word) != name)
            continue;
        binding.mode = static_cast<Mode>(mode);
        binding.list.clear();
        if (listed) binding.list = read_cpu_items(word.substr(std::min(colon + 1, word.size())), name);
        return;
    }
    throw bad_cpu_binding(fmt::format("unrecognized --cpu-bind argument \"{}\"", given));
}

Unit implied_unit(const JobOptions& options) {
    if (const GivenOption* hint = options.find("hint"))
        return to_lower(hint->value).ends_with("_bound") ? Unit::cores : Unit::threads;
    if (const GivenOption* shape = options.find("extra-node-info")) {
        const auto levels = std::ranges::count(shape->value, ':');
        return levels == 0 ? Unit::sockets : levels == 1 ? Unit::cores : Unit::threads;
    }
    if (options.find("threads-per-core") != nullptr) return Unit::threads;
    // A job's counts bound its steps' tasks, but choose no unit for them.
    if (options.stated("ntasks-per-core")) return Unit::cores;
    return options.stated("ntasks-per-socket") ? Unit::sockets : Unit::unset;
}

}  // namespace

std::string_view unit_name(Unit unit) {
    return unit_names[index(unit)];
}

std::string_view mode_name(Mode mode) {
    return mode_names[index(mode)];
}

std::string CpuBinding::type() const {
    const bool both = unit != Unit::unset && mode != Mode::automatic;
    return fmt::format("{}{}{}{}", unit_name(unit), both ? "," : "", mode_name(mode), list.empty() ? "" : ":");
}

CpuBinding read_cpu_binding(std::string_view text) {
    CpuBinding binding;
    for (const std::string& word : binding_words(text)) read_cpu_word(word, binding);
    return binding;
}

CpuBinding cpu_binding_of(const JobOptions& options) {
    CpuBinding binding = read_cpu_binding(options.step.cpu_bind);
    if (!binding.is_chosen()) binding.unit = implied_unit(options);
    return binding;
}

}  // namespace gemello
