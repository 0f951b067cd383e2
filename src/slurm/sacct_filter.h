#pragma once

#include <optional>
#include <string>
#include <vector>

#include "slurm/sacct_fields.h"

namespace gemello {

/// The jobs and steps that the options of `sacct` ask for.
class AccountingFilter {
public:
    /// Throws `SlurmError` for a bad value.
    AccountingFilter(const QueryOptions& options, AccountingContext& context);

    [[nodiscard]] ListJobs query() const;
    /// In Slurm's order, each with all its steps.
    [[nodiscard]] std::vector<AccountingRow> jobs(const Listing& listing) const;
    /// For a job that `jobs` returned, or a step of one.
    [[nodiscard]] bool shows(const AccountingRow& row) const;

    std::vector<JobName> names;
    Instant from;  ///< The time that is asked about.
    Instant to;

private:
    struct Range {
        std::int64_t least = 0;
        std::int64_t most = unlimited;

        [[nodiscard]] bool has(std::int64_t number) const { return number >= least && number <= most; }
    };

    [[nodiscard]] std::vector<std::string> all(std::string_view option, std::string_view other = "") const;
    [[nodiscard]] Range range(std::string_view option, std::string_view what) const;
    void read_window();
    void read_owners();
    void read_time_limits();
    [[nodiscard]] bool is_named(const JobName& name, const JobView& view) const;
    [[nodiscard]] bool meets(Instant first, std::optional<Instant> last) const;
    [[nodiscard]] bool was_in_state(const JobView& view, const std::string& state) const;
    [[nodiscard]] bool is_in_time(const JobView& view) const;
    [[nodiscard]] bool admits(const AccountingRow& row) const;

    const QueryOptions& options_;
    AccountingContext& context_;
    Instant now_ = twin_time();
    /// An empty list admits all.
    std::vector<std::string> accounts_, associations_, constraints_, groups_, job_names_, nodes_, partitions_, qos_,
        reasons_, states_, users_;
    Range cpus_, node_counts_, time_limits_;
};

}  // namespace gemello
