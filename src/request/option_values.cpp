#include "request/option_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <limits>

#include "base/text.h"
#include "base/units.h"
#include "request/notation.h"

namespace gemello {
namespace {

template <class T>
T valid(const Setting& setting, const std::optional<T>& value) {
    if (!value) throw invalid_value(setting);
    return *value;
}

/// As C reads it: 0 if the text starts with no number.
std::int64_t leading_number(const std::string& text) {
    return std::strtoll(text.c_str(), nullptr, 10);
}

}  // namespace

SlurmError invalid_value(const Setting& setting) {
    return SlurmError(fmt::format("Invalid --{} specification", setting.name), bad_value_status);
}

void foresee(JobOptions& options, Refusal::Code code) {
    options.refusal = ForeseenRefusal{std::string(Refusal{code}.message())};
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
    return std::ranges::any_of(choices, [&](std::string_view choice) { return equal_ignoring_case(word, choice); });
}

std::optional<std::int32_t> whole_number(std::string_view text) {
    using Limits = std::numeric_limits<std::int32_t>;
    const std::string terminated(text);
    char* end = nullptr;
    const std::int64_t number = std::strtoll(terminated.c_str(), &end, 10);
    if (*end != '\0') return std::nullopt;
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(number, Limits::min(), Limits::max()));
}

std::int32_t counted(std::string_view text, std::int32_t least, std::string_view what) {
    const auto number = whole_number(text);
    if (number && *number >= least) return *number;
    throw SlurmError(fmt::format("Invalid numeric value \"{}\" for {}.", text, what));
}

std::int32_t count(const Setting& setting) {
    return counted(setting.value, 0, fmt::format("--{}", setting.name));
}

std::int32_t positive_count(const Setting& setting) {
    return counted(setting.value, 1, fmt::format("--{}", setting.name));
}

std::int32_t niceness(const Setting& setting) {
    constexpr std::int64_t most = 2'147'483'645;
    const std::int64_t nice = setting.value.empty() ? 100 : leading_number(setting.value);
    if (nice >= -most && nice <= most) return static_cast<std::int32_t>(nice);
    throw SlurmError(fmt::format("Invalid --nice value, out of range (+/- {})", most), bad_value_status);
}

std::int64_t fixed_priority(const Setting& setting) {
    constexpr std::int64_t bound = 4'294'967'294;
    const std::int64_t priority = is_one_of(setting.value, {"TOP"}) ? bound - 1 : leading_number(setting.value);
    if (priority < 0) throw SlurmError("Priority must be >= 0", bad_value_status);
    if (priority >= bound) throw SlurmError(fmt::format("Priority must be < {}", bound), bad_value_status);
    return priority;
}

std::int64_t memory_size(const Setting& setting) {
    const std::string_view text = setting.value;
    if (text.find_first_of("Pp") != text.npos) throw invalid_value(setting);
    return valid(setting, parse_memory_mib(text.substr(std::min(text.find_first_not_of(" +"), text.size()))));
}

bool nonzero(const Setting& setting) {
    return setting.value.empty() || count(setting) != 0;
}

bool on_or_off(const Setting& setting) {
    const bool on =
        setting.name == "no-kill" ? is_one_of(setting.value, {"", "set"}) : is_one_of(setting.value, {"", "yes", "y"});
    if (!on && !is_one_of(setting.value, {"off", "no", "n"})) throw invalid_value(setting);
    return on;
}

bool appends(const Setting& setting) {
    const std::string initial = to_lower(setting.value.substr(0, 1));
    if (initial != "a" && initial != "t") throw invalid_value(setting);
    return initial == "a";
}

JobId job_id(const Setting& setting) {
    return static_cast<JobId>(positive_count(setting));
}

Seconds time_span(const Setting& setting) {
    const std::string& text = setting.value;
    if (text.starts_with('-') && parse_number(text)) return forever;
    return valid(setting, parse_slurm_duration(text.ends_with('-') ? text + '0' : text));
}

Seconds time_limit(const Setting& setting) {
    const Seconds limit = time_span(setting);
    if (limit == Seconds(0) || limit == forever) return forever;
    return std::chrono::ceil<std::chrono::minutes>(limit);
}

Seconds patience(const Setting& setting) {
    if (setting.name != "immediate") return Seconds(count(setting));
    return Seconds(setting.value.empty() ? 1 : counted(setting.value, 0, setting.name));
}

Instant point_in_time(const Setting& setting) {
    if (const auto time = parse_time_point(setting.value, setting.now, Leaning::future)) return *time;
    SlurmError error = invalid_value(setting);
    error.preamble = time_point_complaint(setting.value);
    throw SlurmError(error);
}

int kill_signal(const Setting& setting) {
    return setting.value.empty() ? SIGTERM : valid(setting, parse_signal(setting.value));
}

WarningSignal warning_signal(const Setting& setting) {
    WarningSignal warning;
    std::string_view text = setting.value;
    if (const std::size_t colon = text.find(':'); colon != text.npos) {
        warning.batch_only = is_one_of(text.substr(0, colon), {"B", "BR", "RB"});
        if (warning.batch_only ? setting.submitter != Submitter::sbatch : !is_one_of(text.substr(0, colon), {"R"})) {
            throw invalid_value(setting);
        }
        text.remove_prefix(colon + 1);
    }
    const std::size_t at = text.find('@');
    const std::string_view name = text.substr(0, at);
    warning.number = whole_number(name).value_or(0);
    if (warning.number == 0) warning.number = valid(setting, parse_signal(name));
    if (at == text.npos) return warning;
    const std::int32_t lead = valid(setting, whole_number(text.substr(at + 1)));
    if (lead < 0 || lead > std::numeric_limits<std::uint16_t>::max()) throw invalid_value(setting);
    warning.lead = Seconds(lead);
    return warning;
}

std::string stream_name(const Setting& setting) {
    return setting.submitter == Submitter::sbatch && is_one_of(setting.value, {"none"}) ? "/dev/null" : setting.value;
}

std::string hook_program(const Setting& setting) {
    return is_one_of(setting.value, {"none"}) ? "" : setting.value;
}

std::string mail_events(const Setting& setting) {
    // In the order that `scontrol` prints them. ALL stands for the six after the first.
    constexpr std::array events{"ARRAY_TASKS",   "INVALID_DEPEND", "BEGIN",     "END",
                                "FAIL",          "REQUEUE",        "STAGE_OUT", "TIME_LIMIT_50",
                                "TIME_LIMIT_80", "TIME_LIMIT_90",  "TIME_LIMIT"};
    const std::string upper = to_upper(setting.value);
    const auto given = split(upper, ',');
    const auto has = [&](std::string_view event) { return std::ranges::find(given, event) != given.end(); };
    if (has("NONE")) return "";
    std::vector<std::string> chosen;
    for (std::size_t event = 0; event < events.size(); ++event) {
        if (has(events[event]) || (has("ALL") && event >= 1 && event <= 6)) chosen.emplace_back(events[event]);
    }
    if (chosen.empty()) throw invalid_value(setting);
    return join(chosen, ",");
}

std::string resource_limits(const Setting& setting) {
    constexpr std::array<std::string_view, 12> known{"ALL",   "NONE",    "AS",     "CORE",  "CPU", "DATA",
                                                     "FSIZE", "MEMLOCK", "NOFILE", "NPROC", "RSS", "STACK"};
    std::vector<std::string> limits;
    for (const std::string_view item : split(setting.value, ',')) {
        limits.emplace_back(item.substr(item.starts_with("RLIMIT_") ? 7 : 0));
        if (std::ranges::find(known, limits.back()) != known.end()) continue;
        throw SlurmError(fmt::format("Bad rlimit name: {}\n--propagate={} is not valid.", item, setting.value));
    }
    return limits.empty() ? "ALL" : join(limits, ",");
}

std::vector<std::int32_t> component_list(const Setting& setting) {
    if (auto ranges = parse_array(setting.value)) return std::move(ranges->tasks);
    throw SlurmError(
        fmt::format("_parse_single_range: Invalid range: `{0}'\nInvalid --het-group value: {0}", setting.value));
}

void set_array(const Setting& setting) {
    const auto array = parse_array(setting.value);
    if (!array && !setting.value.empty()) foresee(setting.to, Refusal::Code::invalid_array);
    setting.to.request.array = array.value_or(ArrayRequest{});
}

void set_dependencies(const Setting& setting) {
    JobRequest& request = setting.to.request;
    const auto dependencies = parse_dependencies(setting.value);
    if (setting.value.starts_with("expand:")) setting.to.refusal = {"Requested operation not supported on this system"};
    // No job has the id 0, so a malformed list is refused where Slurm's controller refuses it.
    request.dependencies = dependencies.value_or(std::vector<Dependency>(1));
    request.any_dependency = setting.value.find('?') != std::string::npos;
}

void set_invalid_dependency(const Setting& setting) {
    LaunchOptions& launch = setting.to.launch;
    launch.kill_on_invalid_dependency = is_one_of(setting.value, {"yes"});
    launch.keep_on_invalid_dependency = is_one_of(setting.value, {"no"});
    if (!launch.kill_on_invalid_dependency && !launch.keep_on_invalid_dependency) throw invalid_value(setting);
}

void set_partition(const Setting& setting) {
    setting.to.request.partition = setting.value;
    if (!setting.value.empty()) return;
    setting.to.refusal = {std::string(Refusal{Refusal::Code::invalid_partition}.message()),
                          "invalid partition specified: (null)"};
}

void note_separator(const Setting& setting) {
    if (setting.value != "packjob") return;
    setting.to.warnings.emplace_back(
        R"(Warning: the "packjob" component separator is being deprecated. Please, use "hetjob" instead.)");
}

void note_old_marker(const Setting& setting) {
    setting.to.warnings.emplace_back(
        "error: Change from #SLURM to #SBATCH in your script and verify the options are valid in sbatch");
}

}  // namespace gemello
