#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "machine/machine.h"

namespace gemello {

enum class AssociationId : std::uint32_t {};
enum class UserId : std::uint32_t {};

/// A node of the account tree: an account, or a user's place in one.
struct Association {
    std::string account;
    std::optional<UserId> user;
    AssociationId parent{};
    std::int64_t shares = 1;
    Limits limits;                     ///< Its own, filled in with what it inherits.
    std::vector<QosId> qos;            ///< Likewise. Empty allows all.
    std::optional<QosId> default_qos;  ///< Likewise. None leaves the machine's.
    std::int64_t priority = 0;         ///< Likewise.
    std::int64_t usage = 0;            ///< At the start.
    std::string partition;             ///< If it is for one alone.
};

/// The machine's account tree, which grows as new users and accounts submit. A parent's id is below its children's.
class Associations {
public:
    static constexpr AssociationId root{};

    /// Unless `strict`, a user may name any account, known or not, and joins it.
    Associations(const Machine& machine, bool strict);

    /// An empty `account` is the user's default.
    [[nodiscard]] std::optional<AssociationId> find(const std::string& user, const std::string& account);
    /// For a job whose first partition is `partition`, where the user may have an association of its own.
    [[nodiscard]] std::optional<AssociationId> find(const std::string& user, const std::string& account,
                                                    std::string_view partition);
    [[nodiscard]] bool any_by_partition() const { return any_by_partition_; }
    /// Whether one of these accounts is the association's own, or above it.
    [[nodiscard]] bool belongs_to(AssociationId id, const std::vector<std::string>& accounts) const;

    [[nodiscard]] const Association& operator[](AssociationId id) const { return all_[id]; }
    [[nodiscard]] const std::string& name_of(UserId user) const { return user_names_[index(user) - 1]; }
    /// For a job that names none. The association may not allow it.
    [[nodiscard]] QosId default_qos(AssociationId id) const {
        return all_[id].default_qos.value_or(accounting_.default_qos);
    }
    [[nodiscard]] std::size_t size() const { return all_.size(); }

private:
    struct User {
        UserId id{};
        std::optional<std::pair<std::string, AssociationId>> last;   ///< Most users keep to one account.
        bool listed = false;                                         ///< In the machine file.
        absl::flat_hash_map<std::string, AssociationId> by_account;  ///< Under each spelling seen, and "" too.
        std::string default_account;
        std::vector<AssociationId> by_partition;
    };

    User& user_named(const std::string& name);
    AssociationId account_named(const std::string& name);
    AssociationId join(User& user, const Membership& membership);
    AssociationId add(Association association);

    const Accounting& accounting_;
    bool strict_;
    bool any_by_partition_ = false;
    IdVector<AssociationId, Association> all_;
    absl::flat_hash_map<std::string, AssociationId> accounts_;
    absl::flat_hash_map<std::string, User> users_;
    std::vector<std::string> user_names_;  ///< Ids start at 1.
};

}  // namespace gemello
