#pragma once

#include <span>
#include <string>
#include <vector>

#include "slurm/sacctmgr_words.h"

namespace gemello {

// What the verbs of `sacctmgr` that make changes have in common.

using AccountingSettings = std::vector<AccountingSetting>;

/// A phrase's settings in the form in which they are stored.
struct SortedSettings {
    /// Throws `SlurmError` for one that the subject does not have, or that the twin could not enforce.
    SortedSettings(const Phrase& phrase, const AccountDirectory& directory);

    AccountingSettings own;  ///< Of the account, user or QOS itself.
    AccountingSettings of_association;
};

/// The last value given for the key; empty if there is none.
[[nodiscard]] std::string value_in(const AccountingSettings& settings, std::string_view key);

/// The lines in which `sacctmgr` repeats settings.
[[nodiscard]] std::string echo_association(const AccountingSettings& settings, const Machine& machine);
[[nodiscard]] std::string echo_qos(const AccountingSettings& settings, const Machine& machine);

/// `  C = cluster    A = account ...`, as `modify` lists an association.
[[nodiscard]] std::string association_line(const DirectoryEntry& association);

/// Changes on their way to the daemon.
struct Proposal {
    explicit Proposal(const QueryOptions& given) : options(given), client(Client::enclosing()), directory(client) {}

    /// The directory as it would be afterwards. Throws `SlurmError` for a change that does not fit.
    [[nodiscard]] AccountDirectory outcome() const;
    /// Prints the report, asks, and makes the changes.
    void commit();

    const QueryOptions& options;
    Client client;
    AccountDirectory directory;
    std::vector<AccountingEdit> edits;
    std::string report;
};

}  // namespace gemello
