#include "live/codec.h"

#include <arpa/inet.h>

#include <concepts>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "live/protocol.h"

namespace gemello {
namespace {

using Json = nlohmann::json;

template <class T>
struct Tag {};

// The names of the fields are the stored format: a field that is renamed in C++ must keep its name here.
#define FIELD(name) visit(#name, &Record::name);
#define FIELDS(Type, ...)                                             \
    template <class Visit>                                            \
    void fields(Tag<Type>, Visit visit) {                             \
        using Record = Type;                                          \
        NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(FIELD, __VA_ARGS__)) \
    }

FIELDS(MachineSource, file, text, overrides, strict)
FIELDS(TwinSettings, name, choice, source, max_jobs, max_tasks, durable)
FIELDS(GresRequest, name, count)
FIELDS(Geometry, min_nodes, max_nodes, tasks, cpus_per_task, tasks_per_node, tasks_per_socket, tasks_per_core,
       min_cpus_per_node, sockets_per_node, cores_per_socket, threads_per_core, gpus, gpus_per_node, gpus_per_task,
       cpus_per_gpu, memory_per, exclusive, overcommit, memory_mib, gpu_type, gres, constraint, nodelist, exclude)
FIELDS(Dependency, kind, job, task, delay)
FIELDS(ArrayRequest, tasks, throttle)
FIELDS(JobRequest, user, account, partition, qos, name, reservation, licenses, geometry, time_limit, begin, nice, held,
       dependencies, any_dependency, array)
FIELDS(WarningSignal, number, lead, batch_only)
FIELDS(LaunchOptions, directory, input, output, error, append, comment, cluster, warning, requeue,
       kill_on_invalid_dependency, tres_per_node, tres_per_job, tres_per_task)
FIELDS(JobTerms, account, qos, partitions, time_limit, tres, tasks, cpus_per_task, min_cpus_per_node, memory_per,
       memory_mib, exclusive)
FIELDS(Submission, id, token, batch, owned, request, launch, terms, time, command, command_line, directory, host,
       variables, shared_tmp)
FIELDS(Script, text, arguments, environment, umask)
FIELDS(Holding, nodes, tasks, cpus, memory_mib, gpu_devices)
FIELDS(JobRecord, id, submission, task, state, completing, held, warned, start, end, status, partition, qos, time_limit,
       nodelist, holdings, tres, steps, reason, priority, dependencies)
FIELDS(NodePart, name, tasks, cpus, memory_mib, gpu_devices)
FIELDS(Usage, user_ms, system_ms, max_rss_kib)
FIELDS(Step, job, id, token, name, state, start, end, status, nodes, holds_cpus, holds_gpus, usage)
FIELDS(Listing, submissions, jobs, steps)
FIELDS(Submit, submission, script, test_only)
FIELDS(ListJobs, ids, history, only_running, since)
FIELDS(Follow, job, until_all_end, owns_job, step)
FIELDS(StepRequest, geometry, relative, exact, overlap, no_gpus)
FIELDS(StartStep, job, token, name, request)
FIELDS(EndStep, job, step, status, usage)
FIELDS(Relinquish, job, status)
FIELDS(Signal, jobs, step, number, target)
FIELDS(Hold, jobs, held)
FIELDS(Describe, probe_host)
FIELDS(Failure, message)
FIELDS(Refused, message, detail, by_client)
FIELDS(Accepted, job, cluster, notice)
FIELDS(News, submission, job, cluster, kill_wait, node_views, signal, step_cancelled)
FIELDS(Status, settings, pid, time, started, pending, running, node_view_fault)
FIELDS(TaskLaunch, rank, variables, input, input_fd, output, error)
FIELDS(NodeLaunch, command, environment, directory, umask, append, whole_lines, label_width, tasks)
FIELDS(Order, signal, descendants, kill_after, notice)
FIELDS(Report, rank, status, usage, time)

template <class T, template <class...> class Template>
constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
concept Plain =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || std::same_as<T, std::string> || std::same_as<T, TresCounts>;

template <class T>
bool is_default(const T& value, const T& preset) {
    if constexpr (is_a<T, std::vector>) {
        return value.empty();
    } else if constexpr (std::equality_comparable<T>) {
        return value == preset;
    } else {
        return false;
    }
}

template <class T>
Json pack(const T& value);
template <class T>
void unpack(const Json& json, T& value);

// These two are not inlined into each field, which would make this file several times slower to compile.
template <class T>
[[gnu::noinline]] void pack_field(Json& object, const char* name, const T& value, const T& preset) {
    if (!is_default(value, preset)) object[name] = pack(value);
}

template <class T>
[[gnu::noinline]] void unpack_field(const Json& object, const char* name, T& value) {
    if (const auto found = object.find(name); found != object.end()) unpack(*found, value);
}

template <class T>
Json pack(const T& value) {
    if constexpr (Plain<T>) {
        return value;
    } else if constexpr (std::same_as<T, Seconds>) {
        return value.count();
    } else if constexpr (std::same_as<T, Instant>) {
        return value.time_since_epoch().count();
    } else if constexpr (is_a<T, std::optional>) {
        return value ? pack(*value) : Json();
    } else if constexpr (is_a<T, std::vector>) {
        Json items = Json::array();
        for (const auto& item : value) items.push_back(pack(item));
        return items;
    } else if constexpr (is_a<T, std::variant>) {
        Json pair = Json::array();
        pair.push_back(value.index());
        pair.push_back(std::visit([](const auto& held) { return pack(held); }, value));
        return pair;
    } else if constexpr (std::is_empty_v<T>) {
        return {};
    } else {
        static const T preset{};
        Json object = Json::object();
        fields(Tag<T>(),
               [&](const char* name, auto member) { pack_field(object, name, value.*member, preset.*member); });
        return object;
    }
}

template <class... Alternatives>
void unpack_variant(const Json& json, std::variant<Alternatives...>& value) {
    const auto wanted = json.at(0).get<std::size_t>();
    if (wanted >= sizeof...(Alternatives)) throw Error("a message is from a later release of gemello");
    std::size_t position = 0;
    ((position++ == wanted ? unpack(json.at(1), value.template emplace<Alternatives>()) : void()), ...);
}

template <class T>
void unpack(const Json& json, T& value) {
    if constexpr (Plain<T>) {
        json.get_to(value);
    } else if constexpr (std::same_as<T, Seconds> || std::same_as<T, Instant>) {
        value = T(Seconds(json.get<std::int64_t>()));
    } else if constexpr (is_a<T, std::optional>) {
        if (!json.is_null()) unpack(json, value.emplace());
    } else if constexpr (is_a<T, std::vector>) {
        for (const Json& item : json) unpack(item, value.emplace_back());
    } else if constexpr (is_a<T, std::variant>) {
        unpack_variant(json, value);
    } else if constexpr (!std::is_empty_v<T>) {
        fields(Tag<T>(), [&](const char* name, auto member) { unpack_field(json, name, value.*member); });
    }
}

}  // namespace

template <class T>
std::string encode(const T& value) {
    std::string bytes;
    Json::to_msgpack(pack(value), bytes);
    return bytes;
}

template <class T>
T decode(std::string_view bytes) {
    try {
        T value;
        unpack(Json::from_msgpack(bytes), value);
        return value;
    } catch (const Json::exception& error) {
        throw Error(std::string("a record is damaged: ") + error.what());
    }
}

#define CODEC(Type)                           \
    template std::string encode(const Type&); \
    template Type decode(std::string_view);

CODEC(Request)
CODEC(Reply)
CODEC(TwinSettings)
CODEC(Submission)
CODEC(Script)
CODEC(JobRecord)
CODEC(Step)
CODEC(NodeLaunch)
CODEC(Order)
CODEC(Report)

std::string frame(std::string_view bytes) {
    const std::uint32_t size = htonl(static_cast<std::uint32_t>(bytes.size()));
    return std::string(reinterpret_cast<const char*>(&size), sizeof size).append(bytes);
}

std::size_t frame_size(std::string_view header) {
    std::uint32_t size = 0;
    std::memcpy(&size, header.data(), sizeof size);
    return ntohl(size);
}

std::optional<std::string> read_frame(int fd) {
    const std::string header = read_up_to(fd, frame_header_bytes);
    if (header.size() < frame_header_bytes) return std::nullopt;
    std::string bytes = read_up_to(fd, frame_size(header));
    if (bytes.size() < frame_size(header)) return std::nullopt;
    return bytes;
}

}  // namespace gemello
