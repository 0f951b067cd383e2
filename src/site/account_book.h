#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "site/site_config.h"

namespace gemello {

/// Records by name, in the order in which they were added.
class RecordList {
public:
    /// Adds it if it is new.
    SiteRecord& operator()(const std::string& name, const Origin& origin);
    [[nodiscard]] SiteRecord* find(const std::string& name);
    void erase(const std::string& name);
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

private:
    std::map<std::string, SiteRecord> records_;
    std::vector<std::string> names_;
};

/// A user's association.
struct BookedMember {
    std::string account;
    std::string partition;
    SiteRecord record;
};

struct BookedUser {
    std::vector<BookedMember> members;
    std::string default_account;
};

/// Slurm's database after some commands. A limit on resources is kept as one setting for each, such as `GrpTRES=cpu`.
/// A `QOS` whose names start with `+` or `-` changes the list that it inherits.
struct AccountBook {
    RecordList qos;
    RecordList accounts;  ///< With `root`, which has the cluster's settings.
    std::map<std::string, BookedUser> users;
    std::vector<std::string> user_order;
    std::set<std::string> removed_qos;
    bool has_associations = false;
    bool has_placeholder = false;  ///< A command said `$USER`.
};

/// Carries out the commands that are for `cluster`, or for the only cluster that they name.
[[nodiscard]] AccountBook make_account_book(std::vector<SacctmgrEdit> edits, const std::string& cluster,
                                            ImportNotes& notes);

/// `list` with the names of `change`, or with those added and removed that it marks by `+` and `-`.
[[nodiscard]] std::vector<std::string> changed_list(std::vector<std::string> list, const SiteSetting& change);

}  // namespace gemello
