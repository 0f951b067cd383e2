#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <limits>

#include "base/hostlist.h"
#include "base/text.h"
#include "base/units.h"
#include "request/distribution.h"
#include "request/option_values.h"

namespace gemello {
namespace {

constexpr std::string_view hint_help =
    "Application hint options:\n"
    "    --hint=             Bind tasks according to application hints\n"
    "        compute_bound   use all cores in each socket\n"
    "        memory_bound    use only one core in each socket\n"
    "        [no]multithread [don't] use extra threads with in-core multi-threading\n"
    "        help            show this help message\n";

SlurmError malformed_gres() {
    return SlurmError(std::string(Refusal{Refusal::Code::invalid_gres}.message()));
}

void foresee_malformed_tres(JobOptions& options) {
    options.refusal = {"Invalid Trackable RESource (TRES) specification"};
}

/// `N`, `TYPE`, `TYPE:N` or nothing.
struct TypedCount {
    std::string_view type;
    std::int64_t count = 1;
};

TypedCount typed_count(const Setting& setting, std::string_view text) {
    const std::size_t colon = text.rfind(':');
    const std::string_view last = text.substr(colon + 1);
    const auto number = parse_count(last);
    const TypedCount result =
        number ? TypedCount{text.substr(0, colon == text.npos ? 0 : colon), *number} : TypedCount{text};
    if (result.type.find(':') != text.npos) throw malformed_gres();
    if (!number && last.find_first_of("0123456789") == 0) foresee_malformed_tres(setting.to);
    return result;
}

std::int32_t take_gpus(const Setting& setting, std::string_view text) {
    const auto [type, number] = typed_count(setting, text);
    std::string& known_type = setting.to.request.geometry.gpu_type;
    if (!type.empty() && !known_type.empty() && type != known_type && !setting.to.step.job) {
        if (setting.name == "gpus") throw unsupported("--gpus with more than one type");
        foresee(setting.to, Refusal::Code::node_configuration);
    }
    if (!type.empty()) known_type = type;
    if (number == 0) setting.to.step.no_gpus = true;
    return static_cast<std::int32_t>(std::min<std::int64_t>(number, std::numeric_limits<std::int32_t>::max()));
}

void show_tres(std::string& shown, std::string_view prefix, std::string_view item) {
    shown += fmt::format("{}{}{}", shown.empty() ? "" : ",", prefix, item);
}

std::string checked_hostlist(const Setting& setting, std::string hostlist) {
    std::ranges::replace(hostlist, ' ', ',');
    std::size_t count = 0;
    try {
        count = count_hostlist(hostlist);
    } catch (const Error&) {
        foresee(setting.to, Refusal::Code::invalid_node_name);
        hostlist.clear();
    }
    if (count > max_hostlist_names) throw SlurmError(fmt::format("--{} names more than 1,000,000 nodes", setting.name));
    return hostlist;
}

/// With `k` or `m`; nothing is 0.
std::int32_t node_number(std::string_view text) {
    const auto scaled = parse_count(text);
    const auto number = scaled ? whole_number(std::to_string(*scaled)) : whole_number(text);
    if (!number) throw SlurmError(fmt::format("\"{}\" is not a valid node count", text), bad_value_status);
    return *number;
}

}  // namespace

std::string read_host_file(const std::string& path) {
    if (access(path.c_str(), R_OK) != 0) {
        throw SlurmError(fmt::format("slurm_allocate_resources error opening file {}, {}", path, std::strerror(errno)));
    }
    std::string text;
    try {
        text = read_hostlist_file(path);
    } catch (const Error& error) {
        throw SlurmError(error.what());
    }
    std::string names;
    std::size_t count = 0;
    for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
        const std::string_view entry = trim(rest.substr(0, rest.find_first_of("#\n")));
        if (entry.empty()) continue;
        const std::size_t star = entry.rfind('*');
        const auto repeats = star == entry.npos ? 1 : parse_number<std::uint32_t>(entry.substr(star + 1)).value_or(1);
        const std::string_view name = entry.substr(0, star);
        if ((count += repeats) > max_hostlist_names) throw SlurmError(path + " names more than 1,000,000 nodes");
        if (names.size() + repeats * (name.size() + 1) > max_hostlist_file_bytes)
            throw SlurmError(path + " has more than 64 MiB of names, with their repeats");
        for (std::uint32_t done = 0; done < repeats; ++done) names.append(names.empty() ? "" : ",").append(name);
    }
    return names;
}

std::string node_list(const Setting& setting) {
    const bool is_file = setting.name == "hostfile" || setting.value.find('/') != std::string::npos;
    return checked_hostlist(setting, is_file ? read_host_file(setting.value) : setting.value);
}

std::string node_file(const Setting& setting) {
    try {
        return checked_hostlist(setting, read_host_file(setting.value));
    } catch (const SlurmError& error) {
        throw SlurmError(fmt::format("{}\nInvalid --nodefile node file", error.what()), bad_value_status);
    }
}

std::int32_t gpu_count(const Setting& setting, std::string& shown) {
    std::int32_t gpus = 0;
    for (const std::string_view item : split(setting.value, ',')) {
        gpus = take_gpus(setting, item);
        show_tres(shown, "gres:gpu:", item);
    }
    return gpus;
}

void set_cpus_per_gpu(const Setting& setting) {
    setting.to.request.geometry.cpus_per_gpu = positive_count(setting);
    setting.to.launch.cpus_per_tres = fmt::format("gres:gpu:{}", setting.to.request.geometry.cpus_per_gpu);
}

void set_distribution(const Setting& setting) {
    if (setting.value.empty()) throw invalid_value(setting);
    const Distribution distribution = read_distribution(setting.value);
    setting.to.launch.distribution = setting.value;
    setting.to.step.plane = distribution.plane;
    setting.to.step.pack = distribution.pack;
}

void set_exclusive(const Setting& setting) {
    const std::string kind = to_lower(setting.name == "oversubscribe" ? setting.name : setting.value);
    if (!is_one_of(kind, {"", "exclusive", "oversubscribe", "user", "mcs", "topo"})) throw invalid_value(setting);
    setting.to.request.geometry.exclusive = is_one_of(kind, {"", "exclusive", "topo"});
    setting.to.launch.oversubscribe = kind == "oversubscribe";
    setting.to.launch.exclusive_to = is_one_of(kind, {"user", "mcs"}) ? kind : "";
}

void set_gres(const Setting& setting) {
    if (is_one_of(setting.value, {"help", "list"})) setting.to.client.text = "Valid gres options are:\n";
    if (is_one_of(setting.value, {"none"})) setting.to.step.no_gpus = true;
    if (is_one_of(setting.value, {"help", "list", "none"})) return;
    if (setting.value.empty()) foresee_malformed_tres(setting.to);
    Geometry& geometry = setting.to.request.geometry;
    for (std::string_view item : split(setting.value, ',')) {
        if (item.starts_with("gres:") || item.starts_with("gres/")) item.remove_prefix(5);
        if (item.ends_with(':')) throw malformed_gres();
        const std::string_view name = item.substr(0, item.find(':'));
        const std::string_view rest = item.substr(std::min(name.size() + 1, item.size()));
        if (name.empty()) {
            foresee_malformed_tres(setting.to);
        } else if (name == "gpu") {
            geometry.gpus_per_node = take_gpus(setting, rest);
        } else {
            const auto [type, number] = typed_count(setting, rest);
            if (!type.empty()) foresee(setting.to, Refusal::Code::node_configuration);
            geometry.gres.push_back({std::string(name), number});
        }
        show_tres(setting.to.launch.tres_per_node, "gres:", item);
    }
}

void set_hint(const Setting& setting) {
    Geometry& geometry = setting.to.request.geometry;
    auto hints = split(setting.value, ',');
    if (hints.empty()) hints.emplace_back();
    for (const std::string_view hint : hints) {
        if (is_one_of(hint, {"help"})) {
            setting.to.client.text = hint_help;
            setting.to.client.text_status = 1;
        } else if (!is_one_of(hint, {"nomultithread", "multithread", "compute_bound", "memory_bound"})) {
            throw SlurmError(fmt::format("unrecognized --hint argument \"{}\", see --hint=help", hint));
        }
        geometry.threads_per_core = is_one_of(hint, {"multithread"}) ? 0 : 1;
        geometry.cores_per_socket = is_one_of(hint, {"memory_bound"}) ? 1 : 0;
        geometry.sockets_per_node = 0;
    }
}

void set_memory(const Setting& setting, MemoryPer per) {
    Geometry& geometry = setting.to.request.geometry;
    geometry.memory_per = per;
    geometry.memory_mib = memory_size(setting);
    if (per == MemoryPer::gpu) setting.to.launch.mem_per_tres = fmt::format("gres:gpu:{}", geometry.memory_mib);
}

void set_node_count(const Setting& setting) {
    const std::string_view text = setting.value;
    if (text.empty()) throw SlurmError("\"\" is not a valid node count", bad_value_status);
    const std::size_t dash = text.find('-');
    const std::int32_t least = dash == 0 ? 1 : node_number(text.substr(0, dash));
    const std::int32_t most = dash == text.npos ? least : text.ends_with('-') ? -1 : node_number(text.substr(dash + 1));
    if (most != 0 && most < least) {
        throw SlurmError(fmt::format("Maximum node count {} is less than minimum node count {}", most, least),
                         bad_value_status);
    }
    setting.to.request.geometry.min_nodes = most > 0 ? std::max(least, 1) : least;
    setting.to.request.geometry.max_nodes = most;
}

void set_node_shape(const Setting& setting) {
    Geometry& geometry = setting.to.request.geometry;
    const std::array levels{&geometry.sockets_per_node, &geometry.cores_per_socket, &geometry.threads_per_core};
    constexpr std::array ordinals{"first", "second", "third"};
    const auto parts = split(setting.value, ':');
    for (std::int32_t* level : levels) *level = 0;
    for (std::size_t level = 0; level < std::min(parts.size(), levels.size()); ++level) {
        if (parts[level] == "*") continue;
        const std::string_view least = parts[level].substr(0, parts[level].find('-', 1));
        *levels[level] = counted(least, 0, fmt::format("{} arg of -B", ordinals[level]));
    }
}

void set_switches(const Setting& setting) {
    const std::string_view text = setting.value;
    const std::size_t at = text.find('@');
    setting.to.request.switches = counted(text.substr(0, at), 1, "--switches");
    if (at != text.npos) setting.to.request.switch_wait = parse_slurm_duration(text.substr(at + 1));
}

void set_tres_per_task(const Setting& setting) {
    Geometry& geometry = setting.to.request.geometry;
    std::string text = setting.value;
    std::ranges::replace(text, '=', ':');
    for (std::string_view item : split(text, ',')) {
        if (item.starts_with("gres:") || item.starts_with("gres/")) item.remove_prefix(5);
        const std::string_view name = item.substr(0, item.find(':'));
        const std::string_view rest = item.substr(std::min(name.size() + 1, item.size()));
        if (name == "cpu") {
            geometry.cpus_per_task = counted(rest, 1, "--tres-per-task");
        } else if (name == "gpu") {
            geometry.gpus_per_task = take_gpus(setting, rest);
            setting.to.launch.tres_per_task = fmt::format("gres:{}", item);
        } else {
            throw unsupported(fmt::format("--tres-per-task={}", name));
        }
    }
}

}  // namespace gemello
