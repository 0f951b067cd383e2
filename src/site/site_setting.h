#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/time.h"

namespace gemello {

/// A line of one of a site's files. Line 0 is the whole file, and no file is the whole site.
struct Origin {
    std::string file;
    std::int64_t line = 0;

    [[nodiscard]] Error error(std::string_view cause) const { return {file, line, cause}; }
};

/// One `Key=Value` of Slurm's. Its readers throw `Error` at its line.
struct SiteSetting {
    std::string key;
    std::string value;
    Origin origin;
    char operation = '=';  ///< Or the `+` or `-` of `+=` and `-=`.

    [[nodiscard]] bool is(std::string_view name) const;
    [[nodiscard]] bool says(std::string_view word) const;
    [[nodiscard]] std::string text() const;
    [[nodiscard]] Error bad(std::string_view expected) const;

    [[nodiscard]] bool is_unlimited() const;
    [[nodiscard]] bool flag() const;
    [[nodiscard]] std::int64_t number() const;
    /// With a unit, as in `0.25G`, it is for so many of the resource, and memory's are MiB.
    [[nodiscard]] double weight(bool of_memory = false) const;
    [[nodiscard]] Seconds duration() const;
    /// Rounded up, as Slurm does with most durations.
    [[nodiscard]] Seconds whole_minutes() const;
    /// The parts between its commas, none of them empty or twice.
    [[nodiscard]] std::vector<std::string> list() const;
    /// In lower case, as Slurm keeps accounts and QOS.
    [[nodiscard]] std::vector<std::string> names() const;
    [[nodiscard]] std::vector<std::string> hosts() const;
};

/// The settings of one thing, such as a partition. Whoever models one takes it, so that the rest can be listed.
struct SiteRecord {
    SiteSetting head;  ///< Such as `PartitionName=debug`.
    std::vector<SiteSetting> settings;

    /// In place of an earlier one of its key.
    void set(SiteSetting setting);
    [[nodiscard]] const SiteSetting* find(std::string_view key) const;
    std::optional<SiteSetting> take(std::string_view key);
    /// Takes a key whose value is a list, such as SchedulerParameters, as a record of the list's items.
    SiteRecord take_items(std::string_view key);
};

/// Whether `word` is among the blank-separated `words`, in any letter case. One that ends in `*` is a prefix.
[[nodiscard]] bool is_listed(std::string_view word, std::string_view words);

}  // namespace gemello
