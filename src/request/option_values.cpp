#include "request/option_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <limits>

#include "base/hostlist.h"
#include "base/text.h"
#include "base/units.h"
#include "request/notation.h"

namespace gemello {
namespace {

constexpr int bad_value_status = 255;

SlurmError invalid(const Setting& setting) {
    return SlurmError(fmt::format("Invalid --{} specification", setting.name), bad_value_status);
}

template <class T>
T valid(const Setting& setting, const std::optional<T>& value) {
    if (!value) throw invalid(setting);
    return *value;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
    return std::ranges::any_of(choices, [&](std::string_view choice) { return equal_ignoring_case(word, choice); });
}

std::optional<std::int32_t> small_count(std::string_view text) {
    const auto number = parse_count(text);
    if (!number || *number > std::numeric_limits<std::int32_t>::max()) return std::nullopt;
    return static_cast<std::int32_t>(*number);
}

std::int32_t count_from(const Setting& setting, std::int32_t least) {
    const auto number = small_count(setting.value);
    if (number && *number >= least) return *number;
    throw SlurmError(fmt::format("Invalid numeric value \"{}\" for --{}.", setting.value, setting.name));
}

/// `N`, `TYPE`, `TYPE:N` or nothing.
struct TypedCount {
    std::string_view type;
    std::int64_t count = 1;
};

TypedCount typed_count(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    const auto number = parse_count(text.substr(colon + 1));
    const TypedCount result =
        number ? TypedCount{text.substr(0, colon == text.npos ? 0 : colon), *number} : TypedCount{text};
    if (result.type.find_first_of(":,") != text.npos) throw SlurmError("Invalid generic resource (gres) specification");
    return result;
}

std::int32_t take_gpus(const Setting& setting, std::string_view text) {
    const auto [type, number] = typed_count(text);
    if (!type.empty()) setting.to.request.geometry.gpu_type = type;
    if (number == 0) setting.to.step.no_gpus = true;
    return static_cast<std::int32_t>(std::min<std::int64_t>(number, std::numeric_limits<std::int32_t>::max()));
}

std::string checked_hostlist(const Setting& setting, std::string hostlist) {
    try {
        static_cast<void>(expand_hostlist(hostlist));
    } catch (const Error&) {
        setting.to.refusal = Refusal{Refusal::Code::invalid_node_name};
        hostlist.clear();
    }
    return hostlist;
}

}  // namespace

std::int32_t count(const Setting& setting) {
    return count_from(setting, 0);
}

std::int32_t positive_count(const Setting& setting) {
    return count_from(setting, 1);
}

std::int32_t niceness(const Setting& setting) {
    return setting.value.empty() ? 100 : valid(setting, parse_number<std::int32_t>(setting.value));
}

std::int64_t memory_size(const Setting& setting) {
    return valid(setting, parse_memory_mib(setting.value));
}

bool yes_or_no(const Setting& setting) {
    if (!is_one_of(setting.value, {"", "1", "yes", "0", "no"})) throw invalid(setting);
    return !is_one_of(setting.value, {"0", "no"});
}

bool appends(const Setting& setting) {
    const std::string initial = to_lower(setting.value.substr(0, 1));
    if (initial != "a" && initial != "t") throw invalid(setting);
    return initial == "a";
}

JobId job_id(const Setting& setting) {
    return JobId{valid(setting, parse_number<std::uint32_t>(setting.value))};
}

Seconds time_limit(const Setting& setting) {
    const Seconds limit = setting.value == "-1" ? forever : valid(setting, parse_slurm_duration(setting.value));
    if (limit == Seconds(0) || limit == forever) return forever;
    return std::chrono::ceil<std::chrono::minutes>(limit);
}

Seconds patience(const Setting& setting) {
    return Seconds(setting.value.empty() ? 1 : count(setting));
}

Instant point_in_time(const Setting& setting) {
    return valid(setting, parse_time_point(setting.value, setting.now, Leaning::future));
}

int kill_signal(const Setting& setting) {
    return setting.value.empty() ? SIGTERM : valid(setting, parse_signal(setting.value));
}

WarningSignal warning_signal(const Setting& setting) {
    WarningSignal warning;
    std::string_view text = setting.value;
    if (const std::size_t colon = text.find(':'); colon != text.npos) {
        if (!is_one_of(text.substr(0, colon), {"B", "R", "BR", "RB"})) throw invalid(setting);
        warning.batch_only = !is_one_of(text.substr(0, colon), {"R"});
        text.remove_prefix(colon + 1);
    }
    const std::size_t at = text.find('@');
    warning.number = valid(setting, parse_signal(text.substr(0, at)));
    if (at != text.npos) warning.lead = Seconds(valid(setting, parse_number<std::uint16_t>(text.substr(at + 1))));
    return warning;
}

std::int32_t plane_size(const Setting& setting) {
    // What follows the first level places tasks on sockets and cores, to which the twin binds none.
    const std::string nodes = to_lower(setting.value.substr(0, setting.value.find_first_of(":,")));
    if (is_one_of(nodes, {"block", "*", "nopack"})) return 0;
    if (nodes == "cyclic") return 1;
    if (is_one_of(nodes, {"arbitrary", "pack"})) throw unsupported("--distribution=" + nodes);
    const auto size = nodes.starts_with("plane=") ? small_count(nodes.substr(6)) : std::nullopt;
    if (!size || *size == 0) throw invalid(setting);
    return *size;
}

std::string node_list(const Setting& setting) {
    return setting.value.find('/') != std::string::npos ? node_file(setting) : checked_hostlist(setting, setting.value);
}

std::string node_file(const Setting& setting) {
    std::ifstream file(setting.value);
    if (!file) throw SlurmError(fmt::format("\"{}\" is not a valid node file", setting.value), bad_value_status);
    std::vector<std::string> names;
    for (std::string name; names.size() <= max_hostlist_names && file >> name;) names.push_back(name);
    return checked_hostlist(setting, join(names, ","));
}

std::string gpu_binding(const Setting& setting) {
    std::string_view text = setting.value;
    if (text.starts_with("verbose,")) text.remove_prefix(8);
    if (is_one_of(text, {"none", "closest"})) return to_lower(text);
    const std::string_view kind = text.substr(0, text.find(':'));
    if (kind == "mask_gpu") throw unsupported("--gpu-bind=mask_gpu");
    const auto numbers = split(text.substr(std::min(kind.size() + 1, text.size())), ',');
    const bool counted = (kind == "single" || kind == "per_task") && numbers.size() == 1 && numbers[0] != "0";
    if (!counted && (kind != "map_gpu" || numbers.empty())) throw invalid(setting);
    for (const std::string_view number : numbers) valid(setting, parse_number<std::uint8_t>(number));
    return std::string(text);
}

std::int32_t gpu_count(const Setting& setting) {
    return take_gpus(setting, setting.value);
}

void set_array(const Setting& setting) {
    const auto array = parse_array(setting.value);
    if (!array) setting.to.refusal = Refusal{Refusal::Code::invalid_array};
    setting.to.request.array = array.value_or(ArrayRequest{});
}

void set_dependencies(const Setting& setting) {
    JobRequest& request = setting.to.request;
    const auto dependencies = parse_dependencies(setting.value);
    if (!dependencies) setting.to.refusal = Refusal{Refusal::Code::dependency};
    request.dependencies = dependencies.value_or(std::vector<Dependency>{});
    request.any_dependency = setting.value.find('?') != std::string::npos;
}

void set_exclusive(const Setting& setting) {
    if (!is_one_of(setting.value, {"", "exclusive", "user", "mcs"})) throw invalid(setting);
    // A twin has one user, so there is nobody for `user` and `mcs` to keep out.
    setting.to.request.geometry.exclusive = !is_one_of(setting.value, {"user", "mcs"});
}

void set_gres(const Setting& setting) {
    if (equal_ignoring_case(setting.value, "none")) {
        setting.to.step.no_gpus = true;
        return;
    }
    Geometry& geometry = setting.to.request.geometry;
    std::string& shown = setting.to.launch.tres_per_node;
    for (std::string_view item : split(setting.value, ',')) {
        if (item.starts_with("gres:") || item.starts_with("gres/")) item.remove_prefix(5);
        const std::string_view name = item.substr(0, item.find(':'));
        const std::string_view rest = item.substr(std::min(name.size() + 1, item.size()));
        if (name == "gpu") {
            geometry.gpus_per_node = take_gpus(setting, rest);
        } else {
            const auto [type, number] = typed_count(rest);
            if (!type.empty()) setting.to.refusal = Refusal{Refusal::Code::node_configuration};
            geometry.gres.push_back({std::string(name), number});
        }
        shown += fmt::format("{}gres:{}", shown.empty() ? "" : ",", item);
    }
}

void set_hint(const Setting& setting) {
    if (!is_one_of(setting.value, {"nomultithread", "multithread", "compute_bound", "memory_bound"})) {
        throw SlurmError(fmt::format("unrecognized --hint argument \"{}\", see --hint=help", setting.value));
    }
    if (!is_one_of(setting.value, {"multithread"})) setting.to.request.geometry.threads_per_core = 1;
}

void set_node_count(const Setting& setting) {
    const std::string_view text = setting.value;
    const std::size_t dash = text.find('-');
    const auto least = small_count(text.substr(0, dash));
    const auto most = dash == text.npos ? least : small_count(text.substr(dash + 1));
    if (!least || !most) throw SlurmError(fmt::format("\"{}\" is not a valid node count", text), bad_value_status);
    if (*most < *least) {
        throw SlurmError(fmt::format("Maximum node count {} is less than minimum node count {}", *most, *least),
                         bad_value_status);
    }
    if (*most == 0) throw unsupported("a job of no nodes");
    setting.to.request.geometry.min_nodes = std::max(*least, 1);
    setting.to.request.geometry.max_nodes = *most;
}

void set_node_shape(const Setting& setting) {
    Geometry& geometry = setting.to.request.geometry;
    const std::array levels{&geometry.sockets_per_node, &geometry.cores_per_socket, &geometry.threads_per_core};
    const auto parts = split(setting.value, ':');
    if (parts.size() > levels.size()) throw invalid(setting);
    for (std::size_t level = 0; level < parts.size(); ++level) {
        if (parts[level] != "*") *levels[level] = valid(setting, small_count(parts[level]));
    }
}

void check_mail_type(const Setting& setting) {
    const auto known = [](std::string_view type) {
        return is_one_of(type, {"NONE", "BEGIN", "END", "FAIL", "REQUEUE", "ALL", "INVALID_DEPEND", "STAGE_OUT",
                                "TIME_LIMIT", "TIME_LIMIT_90", "TIME_LIMIT_80", "TIME_LIMIT_50", "ARRAY_TASKS"});
    };
    if (std::ranges::none_of(split(setting.value, ','), known)) throw invalid(setting);
}

void check_mpi(const Setting& setting) {
    if (setting.value != "none") throw unsupported("--mpi=" + setting.value);
}

}  // namespace gemello
