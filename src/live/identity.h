#pragma once

#include <cstdint>
#include <string>

#include "base/fields.h"

namespace gemello {

/// Names the user that `gemello shell --as` plays.
inline constexpr const char* played_user_variable = "GEMELLO_USER";

/// Who gives a command. The twin takes it on trust: roles are for fidelity, and protect nothing.
struct Caller {
    enum class Role : std::uint8_t {
        owner,  ///< An ordinary user towards jobs, who also has the commands that only administrators have.
        user,
        administrator,
    };

    std::string user;
    Role role = Role::owner;

    [[nodiscard]] bool may_administer() const { return role != Role::user; }
    [[nodiscard]] bool may_change_jobs_of(const std::string& owner) const {
        return role == Role::administrator || owner == user;
    }
    GEMELLO_FIELDS(user, role)
};

[[nodiscard]] const Caller& current_caller();
/// That of `current_caller`.
[[nodiscard]] const std::string& user_name();

[[nodiscard]] std::string host_name();

/// A user's numbers and group. One that the host does not know gets made-up ones, which never change.
struct UserIds {
    std::uint32_t uid = 0;
    std::uint32_t gid = 0;
    std::string group;
};

[[nodiscard]] const UserIds& ids_of(const std::string& user);

}  // namespace gemello
