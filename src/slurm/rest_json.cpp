#include "slurm/rest_json.h"

#include <nlohmann/json.hpp>

#include "base/ids.h"
#include "base/json.h"
#include "base/replace.h"
#include "base/text.h"
#include "live/held_node.h"
#include "slurm/scontrol_records.h"
#include "slurm/squeue_fields.h"

namespace gemello {
namespace {

using RestJson = nlohmann::ordered_json;

/// Slurm's null for a number that was not given.
RestJson if_positive(std::int64_t number) {
    return number > 0 ? RestJson(number) : RestJson();
}

std::int64_t epoch_seconds(std::optional<Instant> time) {
    return time.value_or(Instant()).time_since_epoch().count();
}

std::int64_t whole_minutes(Seconds time) {
    return std::chrono::ceil<std::chrono::minutes>(time).count();
}

/// Item by item, as a tree of 100,000 would take a gigabyte.
template <class Item, class JsonOf>
void print_rest_reply(const char* key, const std::vector<Item>& items, JsonOf json_of) {
    const auto parts = split(slurm_version, '.');
    const auto part = [&](std::size_t position) { return parse_number(parts[position]).value_or(0); };
    RestJson reply;
    reply["meta"]["plugin"] = {{"type", "openapi/v0.0.38"}, {"name", "Slurm OpenAPI v0.0.38"}};
    reply["meta"]["Slurm"]["version"] = {{"major", part(0)}, {"micro", part(2)}, {"minor", part(1)}};
    reply["meta"]["Slurm"]["release"] = slurm_version;
    reply["errors"] = RestJson::array();
    reply[key] = RestJson::array();
    const std::string frame = json_text(reply);
    const std::size_t end_of_list = frame.rfind(']');
    print(frame.substr(0, end_of_list));
    for (const Item& item : items) {
        print(&item == items.data() ? "\n    " : ",\n    ");
        print(replaced(trim(json_text(json_of(item))), {{"\n", "\n    "}}));
    }
    print((items.empty() ? "" : "\n  ") + frame.substr(end_of_list));
}

RestJson resources_json(const JobView& view, const Machine& machine) {
    if (!view.job->start) return RestJson::object();
    RestJson nodes = RestJson::array();
    for (const NodePart& part : node_parts(*view.job)) {
        RestJson& node = nodes.emplace_back();
        const auto known = machine.nodes.find(part.name);
        const NodeTopology topology = known ? topology_of(machine.type_of(*known)) : NodeTopology{};
        for (const std::int32_t cpu : cpus_of(part)) {
            const std::int32_t core = topology.core_of(cpu) % topology.cores_per_socket;
            node["sockets"][std::to_string(topology.socket_of(cpu))]["cores"][std::to_string(core)] = "allocated";
        }
        node.update(
            {{"nodename", part.name}, {"cpus_used", 0}, {"memory_used", 0}, {"memory_allocated", part.memory_mib}});
    }
    return {{"nodes", view.nodelist()},
            {"allocated_cores", view.cpus()},
            {"allocated_hosts", nodes.size()},
            {"allocated_nodes", nodes}};
}

RestJson gres_json(const JobView& view, const Machine& machine) {
    RestJson details = RestJson::array();
    for (const NodePart& part : node_parts(*view.job)) {
        if (part.gpu_devices != 0) details.push_back(held_gpus(machine, part.name, part.gpu_devices));
    }
    return details;
}

RestJson job_json(const JobView& view, const Machine& machine) {
    const JobRecord& job = *view.job;
    const Submission& submission = *view.submission;
    const LaunchOptions& launch = submission.launch;
    const JobRequest& request = view.request();
    const Geometry& geometry = request.geometry;
    const JobTerms& terms = view.terms();
    const RestJson none;
    const std::string sharing = view.oversubscribe();
    // clang-format off
    return {
        {"account", terms.account}, {"accrue_time", epoch_seconds(view.accruing())}, {"admin_comment", job.admin_comment},
        {"array_job_id", job.task ? index(job.submission) : 0},
        {"array_task_id", job.task && view.tasks.empty() ? RestJson(*job.task) : none},
        {"array_max_tasks", request.array.throttle}, {"array_task_string", view.tasks.empty() ? "" : view.task_text()},
        {"association_id", 0}, {"batch_features", launch.batch_features}, {"batch_flag", submission.batch},
        {"batch_host", view.batch_host()},
        {"flags", job.start ? RestJson::array({"JOB_ACCRUE_OVER", "JOB_WAS_RUNNING"}) : RestJson::array()},
        {"burst_buffer", ""}, {"burst_buffer_state", ""}, {"cluster", machine.name},
        {"cluster_features", launch.cluster_features}, {"command", submission.command}, {"comment", launch.comment},
        {"container", ""}, {"contiguous", geometry.contiguous}, {"core_spec", if_positive(geometry.core_spec)},
        {"thread_spec", if_positive(launch.thread_spec)}, {"cores_per_socket", if_positive(geometry.cores_per_socket)},
        {"billable_tres", job.start ? RestJson(static_cast<double>(view.count("billing"))) : none},
        {"cpus_per_task", none}, {"cpu_frequency_minimum", none}, {"cpu_frequency_maximum", none},
        {"cpu_frequency_governor", none}, {"cpus_per_tres", launch.cpus_per_tres},
        {"deadline", epoch_seconds(request.deadline)}, {"delay_boot", launch.delay_boot.count()},
        {"dependency", job.dependencies}, {"derived_exit_code", job.worst_step_status},
        {"eligible_time", epoch_seconds(view.eligible())}, {"end_time", epoch_seconds(view.expected_end())},
        {"excluded_nodes", tidy_hostlist(geometry.exclude)}, {"exit_code", job.status}, {"features", view.features()},
        {"federation_origin", ""}, {"federation_siblings_active", ""}, {"federation_siblings_viable", ""},
        {"gres_detail", gres_json(view, machine)}, {"group_id", view.ids().gid}, {"group_name", view.ids().group},
        {"job_id", index(view.shown_id())}, {"job_resources", resources_json(view, machine)}, {"job_state", view.state()},
        {"last_sched_evaluation", epoch_seconds(view.last_considered())}, {"licenses", request.licenses},
        {"max_cpus", 0}, {"max_nodes", job.start ? 0 : terms.max_nodes}, {"mcs_label", launch.mcs_label},
        {"memory_per_tres", launch.mem_per_tres}, {"name", view.name()}, {"nodes", view.nodelist()},
        {"nice", request.nice != 0 ? RestJson(request.nice) : none},
        {"tasks_per_core", if_positive(geometry.tasks_per_core)}, {"tasks_per_node", view.tasks_per_node()},
        {"tasks_per_socket", if_positive(geometry.tasks_per_socket)}, {"tasks_per_board", 0},
        {"cpus", view.cpus()}, {"node_count", view.nodes()}, {"tasks", job_tasks(view)},
        {"het_job_id", submission.het_size > 0 ? index(submission.het_leader()) : 0},
        {"het_job_id_set", view.het_ids()}, {"het_job_offset", submission.het_offset}, {"partition", view.partition()},
        {"prefer", geometry.prefer},
        {"memory_per_node", terms.memory_per == MemoryPer::node ? if_positive(terms.memory_mib) : none},
        {"memory_per_cpu", terms.memory_per == MemoryPer::cpu ? if_positive(terms.memory_mib) : none},
        {"minimum_cpus_per_node", terms.min_cpus_per_node}, {"minimum_tmp_disk_per_node", geometry.tmp_mib},
        {"preempt_time", epoch_seconds(job.preempt_time)}, {"pre_sus_time", view.run_before_suspension().count()},
        {"priority", view.priority()}, {"profile", none}, {"qos", view.qos()}, {"reboot", launch.reboot},
        {"required_nodes", tidy_hostlist(geometry.nodelist)}, {"requeue", request.requeue.value_or(true)}, {"resize_time", 0},
        {"restart_cnt", job.restarts}, {"resv_name", request.reservation},
        {"shared", sharing == "OK" ? none : RestJson(sharing == "NO" ? "none" : sharing == "YES" ? "shared" : to_lower(sharing))},
        {"show_flags", RestJson::array({"SHOW_ALL", "SHOW_DETAIL", "SHOW_LOCAL"})}, {"sockets_per_board", 0},
        {"sockets_per_node", if_positive(geometry.sockets_per_node)}, {"start_time", epoch_seconds(view.expected_start())},
        {"state_description", ""}, {"state_reason", view.reason()}, {"standard_error", launch.error},
        {"standard_input", or_else(launch.input, submission.batch ? "/dev/null" : "")}, {"standard_output", launch.output},
        {"submit_time", epoch_seconds(submission.time)}, {"suspend_time", epoch_seconds(job.suspend_time)},
        {"system_comment", ""}, {"time_limit", view.time_limit() < forever ? RestJson(whole_minutes(view.time_limit())) : none},
        {"time_minimum", whole_minutes(request.min_time_limit.value_or(Seconds(0)))},
        {"threads_per_core", if_positive(geometry.threads_per_core)}, {"tres_bind", launch.tres_bind},
        {"tres_freq", launch.tres_freq}, {"tres_per_job", launch.tres_per_job}, {"tres_per_node", launch.tres_per_node},
        {"tres_per_socket", launch.tres_per_socket}, {"tres_per_task", launch.tres_per_task},
        {"tres_req_str", format_tres(terms.tres)}, {"tres_alloc_str", format_tres(job.tres)},
        {"user_id", view.ids().uid}, {"user_name", request.user}, {"wckey", launch.wckey},
        {"current_working_directory", launch.directory}};
    // clang-format on
}

RestJson node_json(const ClusterView& cluster, NodeIndex node) {
    const std::string& name = cluster.machine.nodes[node];
    const Allocatable& parts = cluster.parts(node);
    const Declared& declared = cluster.machine.type_of(node).declared;
    const Resources& used = cluster.used[node];
    const std::string state = cluster.states[node].with_flags();
    const auto words = split(state, '+');
    RestJson flags = RestJson::array();
    for (const std::string_view flag : std::span(words).subspan(1)) flags.push_back(to_upper(flag));
    const NodeNote* noted = cluster.note(node);
    const NodeNote note = noted != nullptr ? *noted : NodeNote();
    const std::int64_t started = epoch_seconds(cluster.status.started);
    const std::string features = join(parts.features, ",");
    const std::string tres_used = format_tres(counts_of(cluster.machine, used));
    const RestJson none;
    // clang-format off
    return {
        {"architecture", "x86_64"}, {"burstbuffer_network_address", ""}, {"boards", 1}, {"boot_time", started},
        {"comment", ""}, {"cores", declared.cores_per_socket}, {"cpu_binding", 0}, {"cpu_load", 0}, {"extra", ""},
        {"free_memory", declared.memory_mib - used[Tres::memory]}, {"cpus", declared.cpus},
        {"last_busy", started}, {"features", features}, {"active_features", features}, {"gres", cluster.gres(node)},
        {"gres_drained", "N/A"}, {"gres_used", cluster.gres_used(node)}, {"mcs_label", ""}, {"name", name},
        {"next_state_after_reboot", "invalid"}, {"address", name}, {"hostname", name}, {"state", words.front()},
        {"state_flags", flags}, {"next_state_after_reboot_flags", RestJson::array()},
        {"operating_system", operating_system()}, {"owner", none}, {"partitions", cluster.partitions_of(node)},
        {"port", 6818}, {"real_memory", declared.memory_mib}, {"reason", note.reason},
        {"reason_changed_at", epoch_seconds(note.time)}, {"reason_set_by_user", noted != nullptr ? RestJson(note.user) : none},
        {"slurmd_start_time", started}, {"sockets", declared.sockets}, {"threads", declared.threads_per_core},
        {"temporary_disk", parts.tmp_disk_mib}, {"weight", parts.weight},
        {"tres", format_tres(cluster.configured_tres(node))},
        {"slurmd_version", slurm_version}, {"alloc_memory", used[Tres::memory]}, {"alloc_cpus", used[Tres::cpu]},
        {"idle_cpus", declared.cpus - used[Tres::cpu]}, {"tres_used", tres_used.empty() ? none : RestJson(tres_used)},
        {"tres_weighted", static_cast<double>(used[Tres::cpu])}};
    // clang-format on
}

}  // namespace

int print_jobs_as_json() {
    Client client = Client::enclosing();
    const ClusterView cluster(client);
    const Listing listing = list_with_due_forecasts(client, {});
    auto views = select_jobs(listing, {});
    drop_withdrawn_tasks(listing, views);
    fold_waiting_tasks(views);
    print_rest_reply("jobs", views, [&](const JobView& view) { return job_json(view, cluster.machine); });
    return 0;
}

int print_nodes_as_json() {
    Client client = Client::enclosing();
    const ClusterView cluster(client);
    print_rest_reply("nodes", cluster.by_name(scheduled_nodes(cluster.machine)),
                     [&](NodeIndex node) { return node_json(cluster, node); });
    return 0;
}

}  // namespace gemello
