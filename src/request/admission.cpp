#include "request/admission.h"

#include <algorithm>
#include <bit>

#include "base/text.h"
#include "request/shaping.h"

namespace gemello {
namespace {

using Code = Refusal::Code;

constexpr std::size_t max_known_shapes = 20'000;

/// Covers the fields that tell most jobs apart. Shapes with the same hash only displace one another.
std::uint64_t hash_of(const Geometry& geometry, const Terms& terms) {
    std::uint64_t hash = index(terms.partition);
    const auto mix = [&hash](std::uint64_t value) { hash = std::rotl(hash ^ value, 23) * 0x9e3779b97f4a7c15; };
    const auto pair = [](std::uint64_t high, std::uint64_t low) { return high << 32 ^ low; };
    mix(pair(terms.node_cap, geometry.tasks));
    mix(pair(geometry.min_nodes, geometry.cpus_per_task));
    mix(pair(geometry.gpus_per_node, geometry.gpus));
    mix(pair(geometry.tasks_per_node, geometry.exclusive ? 1 : 0));
    mix(geometry.memory_mib);
    for (const std::string* text : {&geometry.gpu_type, &geometry.constraint, &geometry.nodelist}) {
        if (!text->empty()) mix(std::hash<std::string>()(*text));
    }
    return hash;
}

/// Of several partitions, the `first` that the job names gives the default.
Seconds time_limit_of(const JobRequest& request, const Partition& first, const Partition& partition,
                      const Terms& terms) {
    if (request.time_limit) return *request.time_limit > Seconds(0) ? std::min(*request.time_limit, forever) : forever;
    if (first.default_time && !request.recorded) return *first.default_time;
    return std::min(partition.max_time, terms.max_wall);
}

/// Whether Slurm has found a fault of the route's geometry by that stage.
bool refused_by(const Route& route, Shape::Stage stage) {
    return route.shape->refusal && route.shape->refused_at <= stage;
}

bool too_long(const Machine& machine, const Route& route) {
    return route.time_limit > machine.partitions[route.terms->partition].max_time &&
           !machine.qos[route.terms->qos].over_partition_time;
}

/// `--spread-job` asks for a node for each task, which no check of the submission has seen.
bool spreads_too_far(const Machine& machine, const Route& route) {
    const auto& most = machine.partitions[route.terms->partition].max_nodes;
    return most && route.shape->asked.max_nodes > *most && !machine.qos[route.terms->qos].over_partition_max_nodes;
}

/// A job for several partitions must be within the limits of all.
std::optional<Refusal> check_limits(const std::vector<Route>& routes) {
    for (const Route& route : routes) {
        if (!route.terms->deny_on_limit) continue;
        const std::string_view denied = route.terms->breach(route.shape->asked.tres, route.time_limit, false);
        if (!denied.empty()) return Refusal{Code::accounting_policy, std::string(denied)};
    }
    return std::nullopt;
}

}  // namespace

void allow_shortening(const Machine& machine, JobRequest& request) {
    if (!request.deadline || request.time_limit || request.min_time_limit) return;
    const auto named = machine.partitions.find(request.partition.substr(0, request.partition.find(',')));
    if (!machine.partitions[named.value_or(machine.default_partition)].default_time)
        request.min_time_limit = Seconds(60);
}

Admission::Admission(const Machine& machine, bool strict) : machine_(machine), associations_(machine, strict) {
    for (const Partition& partition : machine.partitions) by_size_.push_back(machine.partitions.id_of(partition));
    std::ranges::stable_sort(by_size_, std::greater(), [&](PartitionId id) {
        const Partition& partition = machine.partitions[id];
        return std::tuple(partition.state == PartitionMode::up, !partition.hidden, partition.nodes.size());
    });
}

std::optional<Refusal> Admission::admit(const JobRequest& request, std::vector<Route>& routes) {
    if (auto refusal = check_scope(request)) return refusal;
    auto refusal = route(request, request.qos, routes);
    if (!refusal || !request.recorded || !request.qos.empty()) return refusal;
    const auto admits = [&](const Qos& qos) { return !route(request, qos.name, routes); };
    return std::ranges::any_of(machine_.qos, admits) ? std::nullopt : refusal;
}

std::optional<Refusal> Admission::readmit(const JobRequest& request, std::vector<Route>& routes) {
    auto refusal = admit(request, routes);
    if (!refusal) return refusal;
    const AssociationId association = find_association(request, request.partition).value_or(Associations::root);
    const QosId qos = machine_.qos.find(request.qos).value_or(machine_.accounting.default_qos);
    routes.clear();
    for (const std::string_view name : split(request.partition, ',')) {
        const auto partition = machine_.partitions.find(name);
        if (!partition) continue;
        const Terms& terms = terms_for(association, *partition, qos, request);
        Route route{&terms, shape_for(request.geometry, terms), request.time_limit.value_or(forever)};
        if (refused_by(route, Shape::Stage::features)) continue;
        route.barred = route.shape->refusal                     ? "BadConstraints"
                       : refusal->code == Code::invalid_account ? "InvalidAccount"
                       : refusal->code == Code::invalid_qos     ? "InvalidQOS"
                       : too_long(machine_, route)              ? "PartitionTimeLimit"
                       : refusal->code == Code::invalid_node_count || spreads_too_far(machine_, route)
                           ? "PartitionNodeLimit"
                           : terms.breach(route.shape->least, route.time_limit, true);
        routes.push_back(std::move(route));
    }
    return routes.empty() ? refusal : std::nullopt;
}

std::optional<Refusal> Admission::route(const JobRequest& request, const std::string& qos, std::vector<Route>& routes) {
    const std::vector<PartitionId>& choices = request.recorded ? by_size_ : machine_.site.route;
    if (request.partition.empty() && choices.empty() && machine_.require_partition)
        return Refusal{Code::no_default_partition};
    if (!request.partition.empty() || choices.empty() || machine_.partitions.size() == 1)
        return admit_to(request.partition, qos, request, routes);
    for (const PartitionId partition : choices) {
        if (!admit_to(machine_.partitions[partition].name, qos, request, routes) && routes.front().barred.empty())
            return std::nullopt;
    }
    return admit_to(machine_.partitions[choices.front()].name, qos, request, routes);
}

std::optional<Refusal> Admission::admit_to(const std::string& partitions, const std::string& qos,
                                           const JobRequest& request, std::vector<Route>& routes) {
    const auto association = find_association(request, partitions);
    const Standing* standing = association ? find_standing(*association, partitions, qos, request) : nullptr;
    if (standing == nullptr) {
        if (auto refusal = add_standing(partitions, qos, request, association)) return refusal;
        standing = &standings_[*association].back();
    }
    routes.clear();
    const Partition& first = machine_.partitions[standing->terms.back()->partition];
    for (const Terms* terms : standing->terms) {
        const Seconds time_limit = time_limit_of(request, first, machine_.partitions[terms->partition], *terms);
        routes.push_back({terms, shape_for(request.geometry, *terms), time_limit});
    }
    for (std::size_t left = routes.size(); left > 0; --left) {
        if (auto refusal = check_partition(routes[left - 1], request)) return refusal;
    }
    if (!standing->licenses_known) return Refusal{Code::invalid_license};
    if (auto refusal = check_limits(routes)) return refusal;
    if (refused_by(routes.front(), Shape::Stage::exclusion)) return routes.front().shape->refusal;
    // The commands send a dependency that they cannot read as one on job 0.
    for (const Dependency& dependency : request.dependencies) {
        if (dependency.job == JobId{} && dependency.kind != Dependency::Kind::singleton)
            return Refusal{Code::dependency};
    }
    return check_nodes(request, routes);
}

std::optional<AssociationId> Admission::find_association(const JobRequest& request, std::string_view partitions) {
    if (!associations_.any_by_partition()) return associations_.find(request.user, request.account);
    if (partitions.empty()) partitions = machine_.partitions[machine_.default_partition].name;
    return associations_.find(request.user, request.account, partitions.substr(0, partitions.find(',')));
}

const Admission::Standing* Admission::find_standing(AssociationId association, const std::string& partitions,
                                                    const std::string& qos, const JobRequest& request) {
    if (index(association) >= standings_.size()) standings_.resize(associations_.size());
    for (const Standing& standing : standings_[association]) {
        if (standing.partitions == partitions && standing.qos == qos && standing.licenses == request.licenses &&
            standing.gpu_type == request.geometry.gpu_type)
            return &standing;
    }
    return nullptr;
}

std::optional<Refusal> Admission::add_standing(const std::string& partitions, const std::string& qos_name,
                                               const JobRequest& request, std::optional<AssociationId> association) {
    std::vector<PartitionId> ids;
    for (const std::string_view name : split(partitions, ',')) {
        const auto id = machine_.partitions.find(name);
        if (!id) return Refusal{Code::invalid_partition, "invalid partition specified: " + std::string(name)};
        // Slurm keeps the list in reverse.
        if (std::ranges::count(ids, *id) == 0) ids.insert(ids.begin(), *id);
    }
    if (ids.empty()) ids.push_back(machine_.default_partition);
    if (!association) return Refusal{Code::invalid_account};

    const std::vector<QosId>& allowed = associations_[*association].qos;
    QosId qos = associations_.default_qos(*association);
    if (!qos_name.empty()) {
        const auto named = std::ranges::find_if(
            machine_.qos, [&](const Qos& other) { return equal_ignoring_case(other.name, qos_name); });
        if (named == machine_.qos.end()) return Refusal{Code::invalid_qos};
        qos = machine_.qos.id_of(*named);
    } else if (allowed.size() == 1) {
        qos = allowed.front();
    }
    if (!allows(allowed, qos)) return Refusal{Code::invalid_qos};

    Standing standing{partitions, qos_name, request.licenses, request.geometry.gpu_type};
    // A trace may name licences that only its site's licence server knows.
    standing.licenses_known = request.recorded || parse_licenses(machine_, request.licenses).has_value();
    for (const PartitionId id : ids) standing.terms.push_back(&terms_for(*association, id, qos, request));
    standings_[*association].push_back(std::move(standing));
    return std::nullopt;
}

const Terms& Admission::terms_for(AssociationId association, PartitionId partition, QosId qos,
                                  const JobRequest& request) {
    const std::string& gpu_type = request.geometry.gpu_type;
    const Terms*& known = terms_index_[std::tuple(association, partition, qos, request.licenses, gpu_type)];
    if (known == nullptr) {
        const Extras extras{parse_licenses(machine_, request.licenses).value_or(std::vector<std::int64_t>()), gpu_type};
        Terms& terms = terms_.emplace_back(make_terms(machine_, associations_, association, partition, qos, extras));
        terms.id = static_cast<TermsId>(terms_.size() - 1);
        known = &terms;
    }
    return *known;
}

const std::shared_ptr<const Shape>& Admission::shape_for(const Geometry& geometry, const Terms& terms) {
    if (shapes_.size() > max_known_shapes) shapes_.clear();
    KnownShape& known = shapes_[hash_of(geometry, terms)];
    if (!known.shape || known.partition != terms.partition || known.node_cap != terms.node_cap ||
        known.geometry != geometry) {
        const Partition& partition = machine_.partitions[terms.partition];
        known = {geometry, terms.partition, terms.node_cap,
                 std::make_shared<Shape>(make_shape(machine_, partition, geometry, terms.node_cap))};
    }
    return known.shape;
}

std::optional<Refusal> Admission::check_scope(const JobRequest& request) const {
    if (request.nice < 0 && !request.privileged) return Refusal{Code::invalid_nice};
    const std::vector<std::int32_t>& tasks = request.array.tasks;
    if (!tasks.empty() && tasks.back() >= machine_.scheduling.max_array_size) return Refusal{Code::invalid_array};
    return std::nullopt;
}

std::optional<Refusal> Admission::check_partition(const Route& route, const JobRequest& request) const {
    const Partition& partition = machine_.partitions[route.terms->partition];
    const Qos& qos = machine_.qos[route.terms->qos];
    const Asked& asked = route.shape->asked;
    const std::int64_t nodes = asked.tres[Tres::node];
    const NodeCount given_max = request.geometry.max_nodes > 0 ? asked.max_nodes : 0;
    const bool too_wide = partition.max_nodes && std::max<std::int64_t>(nodes, given_max) > *partition.max_nodes &&
                          !qos.over_partition_max_nodes;
    const bool too_narrow = given_max > 0 && given_max < partition.min_nodes && !qos.over_partition_min_nodes;
    if (refused_by(route, Shape::Stage::names)) return route.shape->refusal;
    if (too_wide || too_narrow || nodes > partition.nodes.size()) return Refusal{Code::invalid_node_count};
    if (refused_by(route, Shape::Stage::partition)) return route.shape->refusal;
    if (request.time_limit && too_long(machine_, route)) return Refusal{Code::invalid_time_limit};
    if (!route.terms->account_allowed) return Refusal{Code::invalid_account};
    if (!route.terms->qos_allowed) return Refusal{Code::invalid_qos};
    if (qos.requires_reservation && request.reservation.empty() && !request.recorded) return Refusal{Code::invalid_qos};
    if (request.min_time_limit > route.time_limit && !qos.over_partition_time) return Refusal{Code::invalid_time_min};
    return std::nullopt;
}

/// A job need fit the nodes of only one of its partitions, and of none while it is held.
std::optional<Refusal> Admission::check_nodes(const JobRequest& request, std::vector<Route>& routes) const {
    if (refused_by(routes.front(), Shape::Stage::features)) return routes.front().shape->refusal;
    const Route* tried = nullptr;
    bool fits = false;
    bool shut_out = false;
    for (Route& route : routes) {
        const Shape& shape = *route.shape;
        if (too_long(machine_, route) || (spreads_too_far(machine_, route) && !request.geometry.trial)) {
            route.barred = "PartitionConfig";
            shut_out = true;
            continue;
        }
        route.barred = shape.refusal ? "BadConstraints" : route.terms->breach(shape.least, route.time_limit, true);
        fits |= !shape.refusal || (request.held && !request.geometry.trial);
        if (tried == nullptr) tried = &route;
    }
    if (fits && (!shut_out || request.geometry.trial)) return std::nullopt;
    return Refusal{shut_out ? Code::partition_configuration : Code::node_configuration,
                   fits || tried == nullptr ? "" : tried->shape->refusal->detail};
}

}  // namespace gemello
