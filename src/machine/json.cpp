#include <nlohmann/json.hpp>

#include "base/json.h"
#include "machine/moment.h"
#include "machine/read.h"
#include "machine/views.h"
#include "machine/watts.h"

namespace gemello {
namespace {

using Json = nlohmann::ordered_json;

/// A JSON object that is built field by field.
class Object {
public:
    template <class T>
    Object& set(std::string_view key, const T& value) {
        json_[std::string(key)] = value;
        return *this;
    }

    Object& set(std::string_view key, const Object& value) { return set(key, value.json_); }
    Object& set(std::string_view key, Seconds value) { return unless(key, value.count(), forever.count()); }

    /// Null for a figure that is not given, or a limit that is not set.
    template <class T>
    Object& unless(std::string_view key, const T& value, const std::type_identity_t<T>& absent = {}) {
        return value == absent ? set(key, nullptr) : set(key, value);
    }

    Object& unless(std::string_view key, const std::vector<std::int32_t>& values) {
        return values.empty() ? set(key, nullptr) : set(key, values);
    }

    template <class Items, class Describe>
    Object& list(std::string_view key, const Items& items, Describe describe) {
        Json array = Json::array();
        for (const auto& item : items) array.push_back(describe(item).json_);
        json_[std::string(key)] = std::move(array);
        return *this;
    }

    /// Sets a key of a table within this one, which it makes if need be.
    template <class T>
    Object& set_within(const std::vector<std::string>& path, T value) {
        Json* place = &json_;
        for (const std::string& key : path) place = &(*place)[key];
        *place = value;
        return *this;
    }

    [[nodiscard]] std::string text() const { return json_text(json_); }

private:
    Json json_ = Json::object();
};

std::string_view resource_field(const Machine& machine, std::size_t tres) {
    return tres == Tres::memory ? "memory_mib" : resource_key(machine, tres);
}

template <class Amounts>
Object amounts(const Machine& machine, const Amounts& values, typename Amounts::value_type absent) {
    Object object;
    for (std::size_t tres = 0; tres < resource_count(machine); ++tres) {
        if (values[tres] != absent) object.set(resource_field(machine, tres), values[tres]);
    }
    return object;
}

/// The keys, below `path`, of one of Slurm's TRES.
std::vector<std::string> tres_path(const Machine& machine, std::vector<std::string> path, const std::string& name) {
    std::string key = name;
    for (std::size_t tres = 0; tres < resource_count(machine); ++tres) {
        if (tres_name(machine, tres) == name) key = resource_field(machine, tres);
    }
    for (const auto& [prefix, table] :
         {std::pair<std::string_view, const char*>("license/", "licenses"), {"gres/gpu:", "gpu_types"}}) {
        if (!name.starts_with(prefix)) continue;
        path.emplace_back(table);
        key = name.substr(prefix.size());
    }
    path.push_back(key);
    return path;
}

Object quota(const Machine& machine, const Quota& most) {
    Object object = amounts(machine, most.tres, unlimited);
    if (most.running_jobs != unlimited) object.set("running_jobs", most.running_jobs);
    if (most.submitted_jobs != unlimited) object.set("submitted_jobs", most.submitted_jobs);
    if (most.accruing_jobs != unlimited) object.set("accruing_jobs", most.accruing_jobs);
    return object;
}

Object limits(const Machine& machine, const Limits& of) {
    Object object = Object()
                        .set("max_wall_s", of.max_wall)
                        .set("min_per_job", amounts(machine, of.min_per_job, 0))
                        .set("max_per_job", amounts(machine, of.max_per_job, unlimited))
                        .set("max_per_node", amounts(machine, of.max_per_node, unlimited))
                        .set("per_user", quota(machine, of.per_user))
                        .set("per_account", quota(machine, of.per_account))
                        .set("group", quota(machine, of.group));
    for (const Allowance& each : of.allowances) {
        if (each.tres == "wall") {
            object.set("group_wall_s", each.amount * 60);
        } else {
            object.set_within(tres_path(machine, {std::string(allowance_keys[index(each.kind)])}, each.tres),
                              each.amount);
        }
    }
    if (of.min_priority_to_reserve > 0) object.set("min_priority_to_reserve", of.min_priority_to_reserve);
    return object;
}

std::string_view mode_name(std::optional<PreemptMode> mode) {
    return mode ? preempt_mode_names[index(*mode)] : "";
}

/// With the fields that a CPU and a GPU have alike.
template <class Part>
Object with_processor(Object object, const Part& part) {
    Object shares;
    for (const auto& [key, member] : efficiency_keys) shares.unless(key, part.efficiency.*member);
    return object.unless("tdp_w", part.tdp_w)
        .unless("idle_w", part.idle_w.value_or(-1), -1)
        .unless("tdp_clock_ghz", part.tdp_clock_ghz)
        .unless("min_clock_ghz", part.min_clock_ghz)
        .set("efficiency", shares);
}

Object object_of(const NodeWatts& node) {
    return Object()
        .set("idle_w", node.idle())
        .set("most_w", node.most())
        .set("base_w", node.base)
        .set("memory_w", node.memory.idle + node.memory.swing)
        .set("memory_idle_w", node.memory.idle)
        .set("suspended_w", node.suspended);
}

Object object_of(const Cpu& cpu) {
    return with_processor(Object()
                              .unless("model", cpu.model)
                              .unless("clock_ghz", cpu.clock_ghz)
                              .unless("flops_per_cycle", cpu.flops_per_cycle)
                              .unless("l1_kib", cpu.l1_kib)
                              .unless("l2_kib", cpu.l2_kib)
                              .set("cores_per_l2", cpu.cores_per_l2)
                              .unless("l3_mib", cpu.l3_mib)
                              .unless("cores_per_l3", cpu.cores_per_l3)
                              .unless("memory_kind", cpu.memory_kind)
                              .unless("memory_gb_s", cpu.memory_gb_s),
                          cpu);
}

Object object_of(const Gpu& gpu) {
    Object flops;
    Object peaks;
    for (std::size_t at = 0; at < precision_names.size(); ++at) {
        flops.unless(precision_names[at], gpu.flops_per_cycle[at]);
        peaks.unless(precision_names[at], gpu.peak_tflops(static_cast<Precision>(at)));
    }
    return with_processor(Object()
                              .unless("type", gpu.type)
                              .unless("model", gpu.model)
                              .unless("memory_mib", gpu.memory_mib)
                              .unless("memory_gb_s", gpu.memory_gb_s)
                              .unless("clock_ghz", gpu.clock_ghz)
                              .unless("multiprocessors", gpu.multiprocessors)
                              .unless("l2_mib", gpu.l2_mib)
                              .set("flops_per_cycle", flops)
                              .set("peak_tflops", peaks)
                              .unless("fp64_tflops", gpu.peak_tflops(Precision::fp64))
                              .unless("fp64_tensor_tflops", gpu.peak_tflops(Precision::fp64_tensor))
                              .unless("host_link_gb_s", gpu.host_link_gb_s)
                              .unless("peer_link_gb_s", gpu.peer_link_gb_s),
                          gpu);
}

Object object_of(const Nic& nic) {
    return Object()
        .unless("model", nic.model)
        .set("count", nic.count)
        .set("ports", nic.ports)
        .unless("port_gbit_s", nic.port_gbit_s)
        .unless("latency_ns", nic.latency_ns);
}

Object object_of(const Machine& machine, const NodeType& type) {
    const Hardware& node = type.hardware;
    const Allocatable& slurm = type.slurm;
    Object gpu_types;
    for (const auto& [name, count] : slurm.gpu_types) gpu_types.set(name, count);
    Object object = Object()
                        .set("name", type.name)
                        .set("count", type.nodes.size())
                        .set("cores", node.cores)
                        .set("gpus", node.gpus)
                        .set("memory_mib", node.memory_mib)
                        .set("role", role_names[index(type.role)])
                        .set("nodelist", machine.nodes.hostlist(NodeSet(type.nodes)))
                        .unless("model", node.model)
                        .set("sockets", node.sockets)
                        .set("threads_per_core", node.threads_per_core)
                        .unless("numa_domains", node.numa_domains)
                        .unless("gpu_domains", node.gpu_domains)
                        .unless("nic_domains", node.nic_domains)
                        .set("features", slurm.features)
                        .set("weight", slurm.weight)
                        .set("power", object_of(NodeWatts(node)))
                        .set("cpu", object_of(node.cpu));
    node.gpus > 0 ? object.set("gpu", object_of(node.gpu)) : object.set("gpu", nullptr);
    return object.set("disk", Object().unless("kind", node.disk.kind).unless("size_tb", node.disk.size_tb))
        .set("nic", object_of(node.nic))
        .set("slurm", Object()
                          .set("sockets", slurm.sockets)
                          .set("cores_per_socket", slurm.cores_per_socket)
                          .set("threads_per_core", slurm.threads_per_core)
                          .set("resources", amounts(machine, slurm.tres, 0))
                          .set("cpus_are_cores", slurm.threads_per_core < type.declared.threads_per_core)
                          .set("system_cores", type.declared.system_cores)
                          .set("system_memory_mib", type.declared.system_memory_mib)
                          .set("tmp_disk_mib", slurm.tmp_disk_mib)
                          .set("gpu_types", gpu_types)
                          .unless("shown_gres", type.declared.gres));
}

Object object_of(const Machine& machine, const Partition& partition) {
    return Object()
        .set("name", partition.name)
        .set("default", is_default_partition(machine, partition))
        .set("nodes", partition.nodes.size())
        .set("nodelist", machine.nodes.hostlist(partition.nodes))
        .set("max_time_s", partition.max_time)
        .set("default_time_s", partition.default_time.value_or(forever))
        .set("min_nodes", partition.min_nodes)
        .unless("max_nodes", partition.max_nodes.value_or(-1), -1)
        .unless("default_memory_per_cpu_mib", partition.default_memory_per_cpu_mib)
        .unless("max_memory_per_cpu_mib", partition.max_memory_per_cpu_mib)
        .unless("default_memory_per_node_mib", partition.default_memory_per_node_mib)
        .unless("max_memory_per_node_mib", partition.max_memory_per_node_mib)
        .unless("default_memory_per_gpu_mib", partition.default_memory_per_gpu_mib)
        .unless("default_cpus_per_gpu", partition.default_cpus_per_gpu)
        .unless("max_cpus_per_node", partition.max_cpus_per_node)
        .set("exclusive", partition.exclusive)
        .unless("oversubscribe", partition.oversubscribe)
        .set("state", partition_mode_names[index(partition.state)])
        .set("hidden", partition.hidden)
        .set("root_only", partition.root_only)
        .set("least_loaded_first", partition.least_loaded_first)
        .set("priority_tier", partition.priority_tier)
        .unless("preempt_mode", mode_name(partition.preempt_mode))
        .set("grace_time_s", partition.grace_time)
        .set("priority_factor", partition.priority_factor)
        .unless("qos", partition.qos ? machine.qos[*partition.qos].name : "")
        .unless("allow_qos", names_of(partition.allow_qos, machine.qos))
        .unless("allow_accounts", partition.allow_accounts)
        .unless("allow_groups", partition.allow_groups)
        .unless("deny_qos", names_of(partition.deny_qos, machine.qos))
        .unless("deny_accounts", partition.deny_accounts)
        .set("billing", amounts(machine, partition.billing.weights, 0))
        .set("tmp", Object()
                        .unless("path", partition.tmp.path)
                        .unless("size_mib", partition.tmp.size_mib)
                        .unless("gres", partition.tmp.gres)
                        .set("private_shm", partition.tmp.private_shm))
        .unless("source", partition.source);
}

Object object_of(const Machine& machine, const Qos& qos) {
    return Object()
        .set("name", qos.name)
        .set("priority", qos.priority)
        .set("limits", limits(machine, qos.limits))
        .set("deny_on_limit", qos.deny_on_limit)
        .set("over_partition_qos", qos.over_partition_qos)
        .set("over_partition_time", qos.over_partition_time)
        .set("over_partition_max_nodes", qos.over_partition_max_nodes)
        .set("over_partition_min_nodes", qos.over_partition_min_nodes)
        .set("no_reserve", qos.no_reserve)
        .set("no_decay", qos.no_decay)
        .set("requires_reservation", qos.requires_reservation)
        .set("usage_factor", qos.usage_factor)
        .set("limit_factor", qos.limit_factor)
        .set("preempts", names_of(qos.preempts, machine.qos))
        .unless("preempt_mode", mode_name(qos.preempt_mode))
        .set("preempt_exempt_time_s", qos.preempt_exempt_time.value_or(forever))
        .set("grace_time_s", qos.grace_time)
        .unless("source", qos.source);
}

Object object_of(const Machine& machine, const Accounting& accounting) {
    const auto with_rights = [&machine](Object object, const auto& association) -> Object {
        association.shares == parents_shares ? object.set("shares", "parent")
                                             : object.set("shares", association.shares);
        return object.set("priority", association.priority)
            .unless("default_qos", association.default_qos ? machine.qos[*association.default_qos].name : "")
            .unless("qos", names_of(association.qos, machine.qos))
            .set("limits", limits(machine, association.limits));
    };
    return Object()
        .set("default_account", accounting.default_account)
        .set("default_qos", machine.qos[accounting.default_qos].name)
        .unless("qos", names_of(accounting.qos, machine.qos))
        .set("limits", limits(machine, accounting.limits))
        .set("enforce_limits", accounting.enforce_limits)
        .set("safe_limits", accounting.safe_limits)
        .list("accounts", accounting.accounts,
              [&](const Account& account) {
                  return with_rights(
                      Object().set("name", account.name).unless("parent", account.parent).set("adopts", account.adopts),
                      account);
              })
        .list("users", accounting.memberships, [&](const Membership& member) {
            return with_rights(Object()
                                   .set("name", member.user)
                                   .set("account", member.account)
                                   .unless("partition", member.partition)
                                   .set("usage", member.usage),
                               member);
        });
}

Object object_of(const Machine& machine, const Priority& priority) {
    Object weights;
    for (const auto& [tres, weight] : priority.weight_tres) weights.set_within(tres_path(machine, {}, tres), weight);
    return Object()
        .set("weight_age", priority.weight_age)
        .set("weight_fair_share", priority.weight_fair_share)
        .set("weight_job_size", priority.weight_job_size)
        .set("weight_partition", priority.weight_partition)
        .set("weight_qos", priority.weight_qos)
        .set("weight_association", priority.weight_association)
        .set("weight_tres", weights)
        .set("fair_share", share_algorithm_names[index(priority.fair_share)])
        .set("dampening", priority.dampening)
        .set("usage_reset", usage_reset_names[index(priority.usage_reset)])
        .set("max_age_s", priority.max_age)
        .set("decay_half_life_s", priority.decay_half_life)
        .set("period_s", priority.period)
        .set("bill_largest_tres", priority.bill_largest_tres)
        .set("favor_small", priority.favor_small)
        .set("small_relative_to_time", priority.small_relative_to_time)
        .set("accrue_always", priority.accrue_always)
        .set("increase_only", priority.increase_only)
        .set("calculate_running", priority.calculate_running)
        .set("normalize_association", priority.normalize_association)
        .set("normalize_partition", priority.normalize_partition)
        .set("normalize_qos", priority.normalize_qos)
        .set("normalize_tres", priority.normalize_tres);
}

Object object_of(const Scheduling& scheduling) {
    return Object()
        .set("first_job_id", scheduling.first_job_id)
        .set("max_array_size", scheduling.max_array_size)
        .set("min_job_age_s", scheduling.min_job_age)
        .set("kill_wait_s", scheduling.kill_wait)
        .set("backfill", scheduling.backfill)
        .set("backfill_interval_s", scheduling.backfill_interval)
        .set("backfill_window_s", scheduling.backfill_window)
        .set("backfill_depth", scheduling.backfill_depth)
        .set("backfill_resolution_s", scheduling.backfill_resolution)
        .set("backfill_per_user", scheduling.backfill_per_user)
        .set("backfill_per_partition", scheduling.backfill_per_partition)
        .set("backfill_per_association", scheduling.backfill_per_association)
        .set("backfill_per_user_partition", scheduling.backfill_per_user_partition)
        .set("backfill_starts", scheduling.backfill_starts)
        .set("backfill_min_age_s", scheduling.backfill_min_age)
        .set("backfill_min_priority", scheduling.backfill_min_priority)
        .unless("backfill_named", scheduling.backfill_named.value_or(-1), -1)
        .set("requeue", scheduling.requeue)
        .set("whole_nodes", scheduling.whole_nodes)
        .set("count_memory", scheduling.count_memory)
        .set("topology", scheduling.topology)
        .set("topology_optional", scheduling.topology_optional)
        .set("max_switch_wait_s", scheduling.max_switch_wait);
}

Object object_of(const Preemption& preemption) {
    return Object()
        .set("by", preempt_by_names[index(preemption.by)])
        .set("mode", mode_name(preemption.mode))
        .set("exempt_time_s", preemption.exempt_time)
        .set("youngest_first", preemption.youngest_first);
}

Object object_of(const Machine& machine, const TreeSwitch& each) {
    std::vector<std::string> children;
    children.reserve(each.children.size());
    for (const std::size_t child : each.children) children.push_back(machine.switches[child].name);
    return Object()
        .set("name", each.name)
        .set("level", each.level)
        .set("nodelist", machine.nodes.hostlist(each.nodes))
        .set("switches", children);
}

/// What a reservation and an outage have in common.
template <class Event>
Object event_of(const Machine& machine, const Event& event) {
    return Object()
        .set("name", event.name)
        .set("nodelist", machine.nodes.hostlist(event.nodes))
        .unless("start", event.start.date ? moment_text(event.start) : "")
        .set("start_after_s", event.start.date ? forever : event.start.after)
        .set("duration_s", event.duration);
}

Object object_of(const Machine& machine, const PlannedReservation& reservation) {
    return event_of(machine, reservation)
        .unless("every_s", reservation.every.count())
        .set("maintenance", reservation.maintenance)
        .set("users", reservation.users)
        .set("accounts", reservation.accounts);
}

Object object_of(const Machine& machine, const Failures& failures) {
    return Object()
        .set("node_mtbf_s", failures.node_mtbf)
        .set("repair_time_s", failures.repair_time)
        .set("seed", failures.seed)
        .list("outages", failures.outages, [&](const Outage& outage) -> Object {
            return event_of(machine, outage).set("drain", outage.drain).unless("reason", outage.reason);
        });
}

Object object_of(const Machine& machine, const SiteRules& site) {
    return Object()
        .set("route", names_of(site.route, machine.partitions))
        .set("cores_kept_per_gpu", site.cores_kept_per_gpu)
        .set("whole_node_gets_all_memory", site.whole_node_gets_all_memory)
        .unless("default_account_notice", site.default_account_notice)
        .unless("account_refusal", site.account_refusal)
        .set("mpi_default", site.mpi_default)
        .set("binds_tasks", site.binds_tasks)
        .set("offline_nodes", site.offline_nodes);
}

Object object_of(const Modules& modules) {
    return Object()
        .set("available", modules.available)
        .list("profiles", modules.profiles,
              [](const ModuleProfile& profile) -> Object {
                  return Object().set("name", profile.name).set("available", profile.available);
              })
        .set("defaults", modules.defaults)
        .set("loaded", modules.loaded)
        .set("require_version", modules.require_version)
        .set("complete", modules.complete);
}

Object object_of(const Machine& machine, const Budget& budget) {
    Object accounts;
    for (const auto& [name, hours] : budget.accounts) accounts.set(name, hours);
    return Object()
        .set("name", budget.name)
        .set("partitions", names_of(budget.partitions, machine.partitions))
        .set("core_hours", budget.core_hours)
        .set("months", budget.months)
        .set("accounts", accounts);
}

Object site_command(const SiteCommand& command) {
    return Object().set("name", command.name).set("kind", command_kind_names[index(command.kind)]);
}

Object object_of(const Login& login) {
    return Object()
        .unless("host", login.host)
        .unless("tmpdir", login.tmpdir)
        .set("sh_is_bash", login.sh_is_bash)
        .set("certificate_life_s", login.certificate_life);
}

Object object_of(const Machine& machine, const Switch& each) {
    return Object()
        .set("name", each.name)
        .set("cell", index(each.cell) + 1)
        .set("rack", each.rack)
        .set("nodelist", machine.nodes.hostlist(each.nodes));
}

Object object_of(const Machine& machine, const Fabric& fabric) {
    return Object()
        .set("topology", topology_names[index(fabric.topology)])
        .set("routing", routing_names[index(fabric.routing)])
        .unless("technology", fabric.technology)
        .unless("leaf_model", fabric.leaf_model)
        .unless("spine_model", fabric.spine_model)
        .unless("leaf_ports", fabric.leaf_ports)
        .unless("spine_ports", fabric.spine_ports)
        .unless("core_ports", fabric.core_ports)
        .unless("spine_chip_ports", fabric.spine_chip_ports)
        .unless("link_gbit_s", fabric.link_gbit_s)
        .unless("global_gbit_s", fabric.global_gbit_s)
        .unless("split_gbit_s", fabric.split_gbit_s)
        .set("encoding", fabric.encoding)
        .set("efficiency", fabric.efficiency)
        .unless("node_cable_m", fabric.node_cable_m)
        .unless("local_cable_m", fabric.local_cable_m)
        .unless("global_cable_m", fabric.global_cable_m)
        .unless("switch_latency_ns", fabric.switch_latency_ns)
        .set("gateways", fabric.gateways)
        .set("gateway_ports", fabric.gateway_ports)
        .set("failed", fabric.failed)
        .list("cells", fabric.cells,
              [&](const Cell& cell) -> Object {
                  return Object()
                      .set("number", index(fabric.cells.id_of(cell)) + 1)
                      .set("kind", cell.kind)
                      .set("racks", cell.racks)
                      .set("leaves", cell.leaves)
                      .set("spines", cell.spines)
                      .unless("leaf_uplinks", cell.leaf_uplinks)
                      .unless("spine_uplinks", cell.spine_uplinks);
              })
        .list("leaves", fabric.leaves, [&](const Switch& leaf) { return object_of(machine, leaf); })
        .list("spines", fabric.spines, [&](const Switch& spine) { return object_of(machine, spine); })
        .list("cores", fabric.cores, [](const Switch& core) -> Object { return Object().set("name", core.name); });
}

Object object_of(const Contention& contention) {
    return Object()
        .set("enabled", contention.enabled)
        .set("communication", contention.communication)
        .set("io", contention.io)
        .set("pattern", pattern_names[index(contention.pattern)])
        .set("message_bytes", contention.message_bytes)
        .unless("io_gb_s", contention.io_gb_s)
        .unless("area", contention.area);
}

Object object_of(const Machine& machine, const PowerSettings& power) {
    return Object()
        .set("idle_w", idle_watts(machine))
        .unless("cap_w", power.cap_w.value_or(0))
        .list("caps", power.caps,
              [](const TimedCap& cap) -> Object {
                  return Object()
                      .set("name", cap.name)
                      .set("cap_w", cap.watts)
                      .set("start", moment_text(cap.start))
                      .set("duration_s", cap.duration)
                      .unless("every_s", cap.every.count());
              })
        .set("keep_cap_by", cap_method_names[index(power.keep_cap_by)])
        .set("lowest_clock", power.lowest_clock)
        .unless("cpu_freq", clock_spelling(power.clocks.cpu, 1000))
        .unless("gpu_freq", clock_spelling(power.clocks.gpu, 1))
        .set("cpu_load", power.cpu_load)
        .set("gpu_load", power.gpu_load)
        .set("clock_bound", power.clock_bound)
        .set("suspend_after_s", power.suspend_after)
        .set("resume_time_s", power.resume_time)
        .set("other_w", power.other_w)
        .set("pue", power.pue)
        .set("price_per_kwh", power.price_per_kwh)
        .set("carbon_g_kwh", power.carbon_g_kwh)
        .unless("prices", power.prices)
        .set("accounting", power.accounting);
}

Object file_system(const FileSystem& each) {
    return Object()
        .set("name", each.name)
        .unless("kind", each.kind)
        .unless("capacity_tb", each.capacity_tb)
        .unless("bandwidth_gb_s", each.bandwidth_gb_s)
        .unless("metadata_ops_s", each.metadata_ops_s)
        .unless("client_gb_s", each.client_gb_s)
        .unless("task_gb_s", each.task_gb_s)
        .set("stripe_count", each.stripe_count)
        .set("stripe_bytes", each.stripe_bytes)
        .list("servers", each.servers, [](const StorageServers& kind) -> Object {
            return Object()
                .set("name", kind.name)
                .unless("model", kind.model)
                .set("count", kind.count)
                .unless("targets", kind.targets)
                .unless("drives", kind.drives)
                .unless("drive_tb", kind.drive_tb)
                .unless("ports", kind.ports)
                .unless("port_gbit_s", kind.port_gbit_s)
                .set("metadata", kind.metadata)
                .unless("read_gb_s", kind.read_gb_s)
                .unless("write_gb_s", kind.write_gb_s)
                .unless("target_gb_s", kind.target_gb_s)
                .unless("request_us", kind.request_us);
        });
}

Object area(const Area& each) {
    return Object()
        .set("variable", each.variable)
        .set("path", each.path)
        .unless("file_system", each.file_system)
        .unless("pool", each.pool)
        .unless("quota_gb", each.quota_gb)
        .set("purge_after_s", each.purge_after);
}

Object figure(const Figure& each) {
    return Object().set("key", each.key).set("value", each.value).unless("source", each.source.text());
}

Object summary(const Machine& machine) {
    const Totals sum = totals(machine);
    return Object()
        .set("name", machine.name)
        .unless("description", machine.description)
        .set("nodes", sum.nodes)
        .set("cores", sum.cores)
        .set("gpus", sum.gpus)
        .set("allocatable_gpus", sum.allocatable_gpus)
        .set("memory_mib", sum.memory_mib)
        .set("switches", switch_count(machine));
}

}  // namespace

std::string machine_json(const Machine& machine, std::span<const Figure> figures) {
    std::vector<NodeType> compute;
    std::vector<NodeType> others;
    for (const NodeType& type : machine.node_types) (type.role == NodeRole::compute ? compute : others).push_back(type);
    const auto part = [&machine](const auto& item) { return object_of(machine, item); };
    Object object = summary(machine);
    object.list("node_types", compute, part)
        .list("other_node_types", others, part)
        .list("partitions", machine.partitions, part)
        .set("default_partition", machine.partitions[machine.default_partition].name)
        .set("require_partition", machine.require_partition)
        .list("qos", machine.qos, part)
        .set("accounting", part(machine.accounting))
        .set("priority", part(machine.priority))
        .set("scheduling", object_of(machine.scheduling))
        .set("preemption", object_of(machine.preemption))
        .list("licenses", machine.licenses,
              [](const License& each) -> Object { return Object().set("name", each.name).set("count", each.count); })
        .list("switch_tree", machine.switches, part)
        .list("reservations", machine.reservations, part)
        .set("failures", part(machine.failures))
        .set("site", part(machine.site))
        .set("fabric", part(machine.fabric))
        .list("file_systems", machine.file_systems, file_system)
        .list("areas", machine.areas, area)
        .set("contention", object_of(machine.contention))
        .set("power", part(machine.power))
        .set("modules", object_of(machine.modules))
        .list("budgets", machine.budgets, part)
        .list("commands", machine.commands, site_command)
        .set("login", object_of(machine.login));
    if (!figures.empty()) object.list("figures", figures, figure);
    return object.text();
}

std::string node_json(const Machine& machine, NodeIndex node) {
    Object object = Object()
                        .set("name", machine.nodes[node])
                        .set("node_type", object_of(machine, machine.type_of(node)))
                        .set("partitions", partitions_of(machine, node))
                        .set("leaf", nullptr);
    if (const auto leaf = machine.fabric.leaf_of(node))
        object.set("leaf", object_of(machine, machine.fabric.leaves[*leaf]));
    return object.text();
}

std::string totals_json(std::span<const Machine> machines) {
    return Object().list("machines", machines, summary).text();
}

}  // namespace gemello
