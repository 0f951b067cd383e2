#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "machine/machine.h"
#include "site/site_setting.h"

namespace gemello {

/// A machine file as it is written. Each line remembers the site's line behind it, so that what the machine's reader
/// refuses is blamed on that. A `key` is written as it is, and so can be dotted.
class Draft {
public:
    /// Starts a table, which is left out if it gets no key.
    void section(std::string_view name);
    /// Starts the table of a named thing.
    void entry(std::initializer_list<std::string_view> path, const Origin& origin);
    /// The keys that follow come from this line.
    Draft& from(const SiteSetting& setting);

    void text(std::string_view key, std::string_view value);
    void number(std::string_view key, std::int64_t value);
    void real(std::string_view key, double value);
    void flag(std::string_view key, bool value);
    void duration(std::string_view key, Seconds value);
    void memory(std::string_view key, std::int64_t mib);
    /// Left out if it is empty.
    void list(std::string_view key, std::span<const std::string> values);

    /// Puts the lines of `other` after these.
    void append(const Draft& other);
    [[nodiscard]] std::string toml() const;
    /// Throws `Error` at the site's own line, or else at `site`.
    [[nodiscard]] Machine machine(const std::string& site) const;

private:
    void put(std::string_view key, std::string_view value);
    void add_line(std::string line);

    std::vector<std::pair<std::string, Origin>> lines_;
    std::string waiting_section_;
    Origin origin_;
};

/// A name as a part of a key, in quotes if it needs them.
[[nodiscard]] std::string toml_key(std::string_view name);

}  // namespace gemello
