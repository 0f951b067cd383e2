#include "live/identity.h"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <map>

namespace gemello {
namespace {

UserIds ids_with_group(uid_t uid, gid_t gid) {
    const group* entry = getgrgid(gid);
    return {uid, gid, entry != nullptr ? entry->gr_name : std::to_string(gid)};
}

UserIds look_up_ids(const std::string& user) {
    if (const passwd* entry = getpwnam(user.c_str())) return ids_with_group(entry->pw_uid, entry->pw_gid);
    if (user == std::to_string(geteuid())) return ids_with_group(geteuid(), getegid());
    std::uint32_t hash = 0;
    for (const char letter : user) hash = hash * 131 + static_cast<unsigned char>(letter);
    const std::uint32_t id = 100'000 + hash % 900'000;
    return {id, id, user};
}

}  // namespace

const Caller& current_caller() {
    static const Caller caller = []() -> Caller {
        if (const char* played = std::getenv(played_user_variable); played != nullptr && *played != '\0') {
            return {played, played == std::string("root") ? Caller::Role::administrator : Caller::Role::user};
        }
        const passwd* entry = getpwuid(geteuid());
        return {entry != nullptr ? entry->pw_name : std::to_string(geteuid())};
    }();
    return caller;
}

const std::string& user_name() {
    return current_caller().user;
}

std::string host_name() {
    std::array<char, HOST_NAME_MAX + 1> name{};
    gethostname(name.data(), HOST_NAME_MAX);
    return name.data();
}

const UserIds& ids_of(const std::string& user) {
    static std::map<std::string, UserIds> known;
    const auto found = known.find(user);
    return found != known.end() ? found->second : known[user] = look_up_ids(user);
}

}  // namespace gemello
