#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "live/client.h"

namespace gemello {

/// An account, user, association or QOS: its texts by key, such as `Account` and `MaxWall`.
struct DirectoryEntry : std::map<std::string, std::string, std::less<>> {
    using map::map;

    /// Empty for a key that it lacks.
    [[nodiscard]] const std::string& text(std::string_view key) const;
    [[nodiscard]] std::vector<std::string> texts(std::span<const std::string> keys) const;
};

using DirectoryEntries = std::vector<DirectoryEntry>;

/// An account, a user and a partition. An account's own has no user, and one for all partitions names none.
using AssociationKey = std::array<std::string, 3>;

[[nodiscard]] AssociationKey key_of_association(const DirectoryEntry& association);
/// Of the account above it.
[[nodiscard]] AssociationKey key_of_parent(const DirectoryEntry& association);

/// Of a job's association, among the keys of `known`: the one for the first partition that it names, if there is one.
template <class Map>
[[nodiscard]] AssociationKey key_of_job(const Submission& job, const Map& known) {
    const std::string& partitions = job.request.partition.empty() ? job.terms.partitions : job.request.partition;
    AssociationKey key{job.terms.account, job.request.user, partitions.substr(0, partitions.find(','))};
    if (!known.contains(key)) key.back().clear();
    return key;
}

/// Puts a blank before an association's account for each of its ancestors that `indents` has seen in a row.
void indent_under_parent(DirectoryEntry& association, std::map<std::string, std::size_t>& indents);

/// What Slurm's database would hold: the machine's accounts, users and QOS, and those made on first use. As in Slurm,
/// the user `root` has an association with the account `root`.
class AccountDirectory {
public:
    explicit AccountDirectory(Client& client);

    /// Down the tree, users before accounts and each by name.
    [[nodiscard]] DirectoryEntries associations(bool inherited_limits = true) const;
    /// These two are by name.
    [[nodiscard]] DirectoryEntries accounts() const;
    [[nodiscard]] DirectoryEntries users() const;
    [[nodiscard]] DirectoryEntries qos() const;
    /// Slurm's trackable resources, in the order of their ids.
    [[nodiscard]] std::vector<std::string> tres_names() const;

    /// Whether it is root's association with the root, while root also has others. That one is the administrator's, so
    /// it does not count among those of an owner of the twin who happens to be root.
    [[nodiscard]] bool is_spare(const DirectoryEntry& association) const;
    /// Of the twin or of the host, by name or number.
    [[nodiscard]] bool knows_user(const std::string& name) const;

    /// Changes only this copy. Throws `Error`.
    void apply(std::span<const AccountingEdit> edits);
    /// The edits, after those that adopt what they need of what was made on first use.
    [[nodiscard]] std::vector<AccountingEdit> with_adoptions(std::span<const AccountingEdit> edits) const;

    Status status;
    Machine machine;
    std::vector<ShareRow> shares;

private:
    void adopt_first_uses();
    /// What does not bear on jobs, and so is not in the machine.
    void take_notes(std::span<const AccountingEdit> edits);
    [[nodiscard]] DirectoryEntry noted(AccountingEdit::Entity entity, const std::string& name,
                                       DirectoryEntry entry) const;
    [[nodiscard]] std::string qos_list(const std::vector<QosId>& ids) const;
    void add_limits(DirectoryEntry& entry, const Limits& limits) const;

    std::vector<AccountingEdit> adoptions_;
    std::map<std::pair<AccountingEdit::Entity, std::string>, DirectoryEntry> notes_;
};

}  // namespace gemello
