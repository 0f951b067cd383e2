#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "slurm/account_directory.h"
#include "slurm/field_table.h"

namespace gemello {

/// What a command of `sacctmgr` is about.
enum class Subject : std::uint8_t { account, association, cluster, configuration, qos, tres, user };

/// A word that `sacctmgr` takes as a field, a condition or a setting.
struct Attribute {
    std::string_view name;
    std::string_view key;  ///< In a `DirectoryEntry` and an `AccountingSetting`.
    std::string_view title;
    int width = 10;
    std::string_view tres;  ///< If it stands for one resource of the key's list.
};

/// Null if the word abbreviates none.
[[nodiscard]] const Attribute* find_attribute(std::string_view word);

/// `MaxJobs=4`.
struct Clause {
    std::string word;  ///< As it was typed.
    const Attribute* attribute = nullptr;
    AccountingSetting setting;
};

/// The words after `sacctmgr VERB SUBJECT`.
struct Phrase {
    /// Throws `SlurmError` for an unknown key. `setting` says whether words before `where` or `set` are settings.
    Phrase(Subject about, Words words, bool setting);

    /// Whether a word such as `WithAssoc` was given.
    [[nodiscard]] bool says(std::string_view flag) const { return std::ranges::count(flags, flag) > 0; }
    /// The items of the conditions on a key.
    [[nodiscard]] std::vector<std::string> wanted(std::string_view key) const;
    /// Whether the entry meets the conditions on the keys that it has, or on all keys if `wholly`.
    [[nodiscard]] bool selects(const DirectoryEntry& entry, bool wholly) const;
    /// Whether a condition is about associations, rather than about the account or user itself.
    [[nodiscard]] bool narrows_associations() const;
    /// Those that it selects, in their order.
    [[nodiscard]] DirectoryEntries associations(const AccountDirectory& directory) const;

    Subject subject;
    std::vector<Clause> conditions;
    std::vector<Clause> settings;
    std::vector<std::string_view> flags;
    std::string format;
};

/// The key that names such an entry.
[[nodiscard]] std::string_view name_key(Subject subject);

[[nodiscard]] SlurmError unknown_setting(const std::string& word);

/// Asks, unless the option `immediate` is given. The end of the input is a no.
[[nodiscard]] bool confirm(const QueryOptions& options, std::string_view question);

// Each runs one verb, and returns its exit status.

int show_accounting(const QueryOptions& options, Subject subject, Words words);
int add_accounting(const QueryOptions& options, Subject subject, Words words);
int modify_accounting(const QueryOptions& options, Subject subject, Words words);
int delete_accounting(const QueryOptions& options, Subject subject, Words words);

}  // namespace gemello
