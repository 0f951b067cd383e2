#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "request/shape.h"
#include "request/terms.h"

namespace gemello {

/// How an admitted job would run in one of its partitions.
struct Route {
    const Terms* terms = nullptr;
    std::shared_ptr<const Shape> shape;
    Seconds time_limit{};
    std::string_view barred;                ///< If it can never start there, Slurm's word for why.
    std::optional<Instant> reserved_until;  ///< The end of the job's own reservation.
    std::uint32_t highest_priority = 0;     ///< So far, where priorities may only rise.
    std::int64_t least_milliwatts = 0;      ///< That the job needs of a cap which can keep it waiting.
};

/// A job with a deadline and no time limit, not even its partition's default, may be cut down to a minute.
void allow_shortening(const Machine& machine, JobRequest& request);

/// Decides whether the machine takes a job, as far as that does not depend on other jobs.
class Admission {
public:
    /// `strict` refuses unknown accounts. `machine` must outlive it.
    Admission(const Machine& machine, bool strict);

    /// Refuses the job, or fills `routes` with one for each of its partitions, in the order that Slurm prints them.
    [[nodiscard]] std::optional<Refusal> admit(const JobRequest& request, std::vector<Route>& routes);
    /// For a job that was admitted before limits or accounts were changed: what would refuse it now only bars it.
    [[nodiscard]] std::optional<Refusal> readmit(const JobRequest& request, std::vector<Route>& routes);

    [[nodiscard]] const Associations& associations() const { return associations_; }

private:
    /// What an association's choice of partitions and QOS comes to.
    struct Standing {
        std::string partitions;
        std::string qos;
        std::string licenses;
        std::string gpu_type;
        std::vector<const Terms*> terms;
        bool licenses_known = true;
    };

    /// A shape, with all that it was made from.
    struct KnownShape {
        Geometry geometry;
        PartitionId partition{};
        NodeCount node_cap = 0;
        std::shared_ptr<const Shape> shape;
    };

    std::optional<Refusal> route(const JobRequest& request, const std::string& qos, std::vector<Route>& routes);
    std::optional<Refusal> admit_to(const std::string& partitions, const std::string& qos, const JobRequest& request,
                                    std::vector<Route>& routes);
    std::optional<Refusal> add_standing(const std::string& partitions, const std::string& qos_name,
                                        const JobRequest& request, std::optional<AssociationId> association);
    std::optional<AssociationId> find_association(const JobRequest& request, std::string_view partitions);
    const Standing* find_standing(AssociationId association, const std::string& partitions, const std::string& qos,
                                  const JobRequest& request);
    const Terms& terms_for(AssociationId association, PartitionId partition, QosId qos, const JobRequest& request);
    const std::shared_ptr<const Shape>& shape_for(const Geometry& geometry, const Terms& terms);
    [[nodiscard]] std::optional<Refusal> check_scope(const JobRequest& request) const;
    [[nodiscard]] std::optional<Refusal> check_partition(const Route& route, const JobRequest& request) const;
    [[nodiscard]] std::optional<Refusal> check_nodes(const JobRequest& request, std::vector<Route>& routes) const;

    const Machine& machine_;
    Associations associations_;
    std::vector<PartitionId> by_size_;
    std::deque<Terms> terms_;
    absl::flat_hash_map<std::tuple<AssociationId, PartitionId, QosId, std::string, std::string>, const Terms*>
        terms_index_;
    IdVector<AssociationId, std::vector<Standing>> standings_;
    absl::flat_hash_map<std::uint64_t, KnownShape> shapes_;  ///< By hash. Emptied when it grows large.
};

}  // namespace gemello
