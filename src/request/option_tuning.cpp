#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>

#include "base/text.h"
#include "request/cpu_binding.h"
#include "request/gpu_binding.h"
#include "request/option_values.h"

namespace gemello {
namespace {

constexpr std::string_view cpu_binding_help =
    "CPU bind options:\n"
    "    --cpu-bind=         quiet or verbose; threads, cores, sockets or ldoms;\n"
    "                        none, rank, map_cpu:<list>, mask_cpu:<list>,\n"
    "                        rank_ldom, map_ldom:<list> or mask_ldom:<list>\n";

constexpr std::string_view memory_binding_help =
    "Memory bind options:\n"
    "    --mem-bind=         quiet or verbose; sort or nosort; prefer;\n"
    "                        none, rank, local, map_mem:<list> or mask_mem:<list>\n";

/// The choice as it is spelt there; empty if `word` is none of them in any letter case.
std::string spelling(std::string_view word, std::initializer_list<std::string_view> choices) {
    const auto* found = std::ranges::find_if(choices, [&](auto choice) { return equal_ignoring_case(word, choice); });
    return found == choices.end() ? "" : std::string(*found);
}

std::string governor(std::string_view word) {
    return spelling(word, {"Conservative", "OnDemand", "Performance", "PowerSave", "SchedUtil", "UserSpace"});
}

/// A frequency of `--cpu-freq`. The named ones rank above all numbers.
struct Frequency {
    std::string name;
    std::int64_t rank = 0;
};

std::optional<Frequency> read_frequency(std::string_view word) {
    std::int64_t rank = std::int64_t{1} << 32;
    for (const char* name : {"Low", "Medium", "High", "Highm1"}) {
        if (equal_ignoring_case(word, name)) return Frequency{name, rank};
        ++rank;
    }
    const auto kilohertz = parse_number<std::uint32_t>(word);
    return kilohertz > 0U ? std::optional(Frequency{std::string(word), *kilohertz}) : std::nullopt;
}

std::string checked_cpu_frequency(const Setting& setting) {
    const auto fault = [](const std::string& cause) {
        return SlurmError(cause + "\nInvalid --cpu-freq argument", bad_value_status);
    };
    const auto frequency = [&](std::string_view word) {
        if (auto known = read_frequency(word)) return std::move(*known);
        throw fault(fmt::format("unrecognized --cpu-freq argument \"{}\"", word));
    };
    const auto allowed = [&](std::string_view word) {
        if (governor(word).empty()) throw fault(fmt::format("illegal governor: {} on --cpu-freq", word));
        // Those of Slurm's default configuration.
        if (is_one_of(word, {"OnDemand", "Performance", "UserSpace"})) return governor(word);
        throw fault(fmt::format("governor of {} is not allowed in slurm.conf", word));
    };
    const std::string_view text = setting.value;
    if (!governor(text).empty()) return allowed(text);
    const std::size_t colon = text.find(':');
    const std::string_view range = text.substr(0, colon);
    const std::size_t dash = range.find('-');
    const Frequency least = frequency(range.substr(0, dash));
    if (dash == range.npos && colon == text.npos) return least.name;
    if (dash == range.npos)
        throw fault(fmt::format("gov on cpu-frec ({}) illegal without max", text.substr(colon + 1)));
    const Frequency most = frequency(range.substr(dash + 1));
    if (most.rank < least.rank) {
        throw fault(fmt::format("min cpu-frec ({}) must be < max cpu-freq ({})", range.substr(0, dash),
                                range.substr(dash + 1)));
    }
    return least.name + '-' + most.name + (colon == text.npos ? "" : ':' + allowed(text.substr(colon + 1)));
}

std::string checked_gpu_frequency(const Setting& setting) {
    const auto known = [](std::string_view item) {
        if (item.starts_with("memory=")) item.remove_prefix(7);
        return parse_number<std::uint32_t>(item) || is_one_of(item, {"low", "medium", "high", "highm1", "verbose"});
    };
    std::string shown = "gpu:" + setting.value;
    if (!setting.value.empty() && std::ranges::all_of(split(setting.value, ','), known)) return shown;
    throw SlurmError("Invalid --gpu-freq argument: " + shown, bad_value_status);
}

void set_gpu_binding_to(JobOptions& options, std::string_view given) {
    if (given.empty()) throw SlurmError("Invalid --gpu-bind argument: gpu:", bad_value_status);
    options.launch.tres_bind = read_gpu_binding(given).name;
    options.step.gpu_bind = given;
}

}  // namespace

std::vector<std::string> binding_words(std::string_view text) {
    std::vector<std::string> words;
    for (const std::string_view part : split(text, ',')) {
        const bool is_item =
            part.find_first_of("0123456789") == 0 || part.find_first_not_of("0123456789abcdefABCDEFx*") == part.npos;
        if (is_item && !words.empty() && words.back().find_first_of(":=") != std::string::npos) {
            (words.back() += ',') += part;
        } else {
            words.emplace_back(part);
        }
    }
    return words;
}

std::optional<std::vector<std::uint64_t>> device_numbers(std::string_view list, bool masks) {
    constexpr std::size_t most_numbers = 4096;
    std::vector<std::uint64_t> numbers;
    for (const std::string_view item : split(list, ',')) {
        const std::size_t star = item.find('*');
        const std::string numeral(item.substr(0, star));
        char* end = nullptr;
        const auto number = std::strtoull(numeral.c_str(), &end, masks && !parse_number(numeral) ? 16 : 10);
        const auto repeats = star == item.npos ? 1 : parse_number<std::uint16_t>(item.substr(star + 1)).value_or(0);
        if (numeral.empty() || *end != '\0' || repeats == 0 || numbers.size() > most_numbers) return std::nullopt;
        numbers.insert(numbers.end(), repeats, number);
    }
    return numbers;
}

void set_cpu_frequency(const Setting& setting) {
    setting.to.launch.cpu_freq = checked_cpu_frequency(setting);
    setting.to.request.clocks.cpu = parse_cpu_clock(setting.value).value_or(0);
}

void set_gpu_frequency(const Setting& setting) {
    setting.to.launch.tres_freq = checked_gpu_frequency(setting);
    setting.to.request.clocks.gpu = parse_gpu_clock(setting.value).value_or(0);
}

std::string gres_flags(const Setting& setting) {
    const auto known = [](std::string_view flag) {
        return is_one_of(flag, {"enforce-binding", "disable-binding", "one-task-per-sharing",
                                "multiple-tasks-per-sharing", "allow-task-sharing"});
    };
    const auto flags = split(setting.value, ',');
    if (flags.empty() || !std::ranges::all_of(flags, known)) throw invalid_value(setting);
    return spelling(flags.front(), {"enforce-binding", "disable-binding"});
}

std::string power_flags(const Setting& setting) {
    std::string flags;
    for (const std::string_view flag : split(setting.value, ',')) {
        if (is_one_of(flag, {"level"})) {
            flags = "LEVEL";
        } else {
            setting.to.warnings.push_back(fmt::format("error: Ignoring unrecognized power option ({})", flag));
        }
    }
    return flags;
}

std::string profile_types(const Setting& setting) {
    const std::string text = to_lower(setting.value);
    std::vector<std::string> types;
    for (const std::string_view type : {"None", "All", "Energy", "Lustre", "Network", "Task"}) {
        if (text.find(to_lower(type)) != std::string::npos) types.emplace_back(type);
    }
    if (types.empty()) throw SlurmError(fmt::format("invalid --profile={} option", setting.value), bad_value_status);
    return is_one_of(types.front(), {"None", "All"}) ? types.front() : join(types, ",");
}

void set_cpu_binding(const Setting& setting) {
    if (is_one_of(setting.value, {"help"})) {
        setting.to.client.text = cpu_binding_help;
        setting.to.client.text_status = 1;
        return;
    }
    static_cast<void>(read_cpu_binding(setting.value));
    setting.to.step.cpu_bind = setting.value;
}

void set_gpu_binding(const Setting& setting) {
    set_gpu_binding_to(setting.to, setting.value);
}

void set_tres_binding(const Setting& setting) {
    std::string_view text = setting.value;
    if (text.starts_with("gres/")) text.remove_prefix(5);
    if (!text.starts_with("gpu:")) throw unsupported("--tres-bind of anything but GPUs");
    set_gpu_binding_to(setting.to, text.substr(4));
}

void set_memory_binding(const Setting& setting) {
    // As Slurm repeats it to the job: verbose, prefer and sort, and then the kind.
    std::vector<std::string> parts(4);
    for (const std::string& word : setting.value.empty() ? std::vector{setting.value} : binding_words(setting.value)) {
        const std::string kind = word.substr(0, word.find(':'));
        if (is_one_of(word, {"help"})) {
            setting.to.client.text = memory_binding_help;
            setting.to.client.text_status = bad_value_status;
        } else if (is_one_of(word, {"v", "verbose", "q", "quiet"})) {
            parts[0] = is_one_of(word, {"v", "verbose"}) ? "verbose" : "";
        } else if (is_one_of(word, {"p", "prefer"})) {
            parts[1] = "prefer";
        } else if (is_one_of(word, {"sort", "nosort"})) {
            parts[2] = spelling(word, {"sort"});
        } else if (is_one_of(word, {"no", "none", "rank", "local"})) {
            parts[3] = is_one_of(word, {"no"}) ? "none" : to_lower(word);
        } else if (!is_one_of(kind, {"map_mem", "mask_mem"})) {
            throw SlurmError(fmt::format("unrecognized --mem-bind argument \"{}\"", word), bad_value_status);
        } else if (word.size() <= kind.size() + 1 || !device_numbers(word.substr(kind.size() + 1), true)) {
            throw SlurmError(fmt::format("missing list for \"--mem-bind={}:<list>\"", kind), bad_value_status);
        } else {
            parts[3] = word;
        }
    }
    std::erase(parts, "");
    setting.to.step.mem_bind = join(parts, ",");
}

void set_mpi(const Setting& setting) {
    const std::string& type = setting.value;
    if (type == "list") {
        setting.to.client.text =
            "MPI plugin types are...\n\tpmix\n\tnone\n\tpmi2\nspecific pmix plugin versions available: pmix_v4\n";
    } else if (type == "cray_shasta") {
        throw unsupported("--mpi=" + type);
    } else if (!is_one_of(type, {"none", "pmi2", "pmix", "pmix_v3", "pmix_v4", "pmix_v5"})) {
        throw SlurmError(
            fmt::format("Couldn't find the specified plugin name for mpi/{0} looking at all files\n"
                        "cannot find mpi plugin for mpi/{0}\nMPI: Cannot create context for mpi/{0}\n"
                        "MPI: Unable to load any plugin\n"
                        "Invalid MPI type '{0}', --mpi=list for acceptable types",
                        type));
    }
    setting.to.step.mpi = type.substr(0, type.find('_'));
}

void check_accelerator_binding(const Setting& setting) {
    if (setting.value.find_first_of("gnv") == std::string::npos) throw invalid_value(setting);
}

void check_compression(const Setting& setting) {
    if (is_one_of(setting.value, {"", "lz4", "none"})) return;
    setting.to.warnings.push_back(
        fmt::format("error: Compression type '{}' unknown, disabling compression support.", setting.value));
}

void check_display(const Setting& setting) {
    if (!is_one_of(setting.value, {"", "all", "batch", "first", "last"}) || std::getenv("DISPLAY") != nullptr) return;
    throw SlurmError("No DISPLAY variable set, cannot setup x11 forwarding.", bad_value_status);
}

void check_login_options(const Setting& setting) {
    const std::size_t mode = setting.value.find_first_not_of("-0123456789");
    if (mode != std::string::npos && !is_one_of(setting.value.substr(mode), {"S", "L"})) throw invalid_value(setting);
}

void check_readable(const Setting& setting) {
    if (access(setting.value.c_str(), R_OK) != 0) throw SlurmError(invalid_value(setting).what());
}

void check_sampling(const Setting& setting) {
    for (const std::string_view item : split(setting.value, ',')) {
        const std::size_t equals = item.find('=');
        const std::string_view type = equals == item.npos ? "task" : item.substr(0, equals);
        const auto seconds = parse_number<std::uint32_t>(item.substr(equals + 1));
        if (!seconds || !is_one_of(type, {"task", "energy", "network", "filesystem"})) {
            throw SlurmError(fmt::format("Invalid --acctg-freq specification: {}", item), bad_value_status);
        }
        // Memory is enforced by sampling, so that may not be turned off.
        if (is_one_of(type, {"task"}) && *seconds == 0) setting.to.refusal = {"Invalid accounting frequency requested"};
    }
}

}  // namespace gemello
