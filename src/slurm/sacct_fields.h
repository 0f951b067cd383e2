#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "slurm/account_directory.h"
#include "slurm/job_view.h"
#include "slurm/sacct_usage.h"

namespace gemello {

/// What all lines of one call of `sacct` share. It reads the directory only if a field or filter needs that.
class AccountingContext {
public:
    AccountingContext(Client& client, const Units& asked) : units(asked), client_(client) {}

    [[nodiscard]] const AccountDirectory& directory();
    [[nodiscard]] const std::string& cluster();
    /// Empty for an association that is gone.
    [[nodiscard]] const std::string& association_id(const JobView& view);

    Units units;

private:
    Client& client_;
    std::string cluster_;
    std::optional<AccountDirectory> directory_;
    std::map<AssociationKey, std::string> association_ids_;
};

/// A line of `sacct`.
struct AccountingRow : JobView {
    std::span<const Step> steps;         ///< Its job's.
    std::span<const Step> summed_steps;  ///< Those whose usage it shows.
    AccountingContext* context = nullptr;
    Instant cut_before;  ///< What lies outside these two is left out of its times.
    Instant cut_after = never;

    /// The last reason for which it waited, other than resources and priority.
    [[nodiscard]] std::string last_reason() const;
};

struct AccountingField {
    enum class Of : std::uint8_t { both, jobs, steps };

    std::string_view name;
    int width = 10;  ///< Negative aligns to the left.
    /// With neither function, the field is one that the twin does not keep, and is left blank.
    std::string (*text)(const AccountingRow&) = nullptr;
    Of of = Of::both;
    const UsageField* usage = nullptr;

    [[nodiscard]] std::string text_for(const AccountingRow& row) const;
};

/// By name, which is the order in which abbreviations are tried.
[[nodiscard]] std::span<const AccountingField> accounting_fields();

}  // namespace gemello
