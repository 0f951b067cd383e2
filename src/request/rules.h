#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "machine/machine.h"

namespace gemello {

/// How to tell a job's amount of one trackable resource, whether or not it is a part of a node.
struct Meter {
    enum class Kind : std::uint8_t { resource, billing, wall, license, gpu_type };

    Kind kind = Kind::resource;
    std::size_t which = 0;  ///< A place in `Resources`, or among the machine's licences.
    std::string gpu_type;
};

/// From Slurm's name, as `Allowance` has it.
[[nodiscard]] std::optional<Meter> find_meter(const Machine& machine, std::string_view tres);

/// What a job asks for that its `Resources` do not show.
struct Extras {
    std::vector<std::int64_t> licenses;  ///< A count for each of the machine's; empty for none.
    std::string gpu_type;
};

/// Of `--licenses=matlab:2,ansys`. Nothing if the machine lacks one, or has too few.
[[nodiscard]] std::optional<std::vector<std::int64_t>> parse_licenses(const Machine& machine, std::string_view list);

[[nodiscard]] std::int64_t measure(const Meter& meter, const Machine& machine, PartitionId partition,
                                   const Resources& job, const Extras& extras);

/// An `Allowance` as it holds for one job.
struct Rule {
    Allowance::Kind kind{};
    std::string tres;
    Meter meter;
    std::optional<QosId> qos;  ///< None if it is an association's.
    std::uint32_t holder = 0;  ///< The user or association whose jobs are counted together.
    /// `unlimited` if another overrides it: the job still counts towards it.
    std::int64_t amount = unlimited;
    std::string word;  ///< Slurm's, such as `AssocGrpCPURunMinutesLimit`.

    [[nodiscard]] bool in_minutes() const { return kind >= Allowance::Kind::group_minutes; }
    [[nodiscard]] bool spans_jobs() const {
        return kind <= Allowance::Kind::group || (in_minutes() && kind != Allowance::Kind::max_minutes_per_job);
    }
};

/// Adds it unless the machine lacks its resource. Of rules on the same thing the first decides, but the group limits
/// of an association hold beside those of the accounts above.
void add_rule(std::vector<Rule>& rules, const Machine& machine, const Allowance& allowance, std::optional<QosId> qos,
              std::uint32_t holder);

}  // namespace gemello
