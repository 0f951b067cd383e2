#pragma once

#include "site/conf_reader.h"

namespace gemello {

/// Reads the lines of `sacctmgr dump`, and sacctmgr's own commands.
class SacctmgrReader {
public:
    explicit SacctmgrReader(SiteConfig& config) : config_(config) {}

    [[nodiscard]] static bool recognises(std::string_view line);

    /// Returns false for a line that is neither.
    bool read(const SiteLine& line);
    [[nodiscard]] bool has_read_commands() const { return has_read_commands_; }

private:
    bool read_dumped(const SiteLine& line);
    bool read_command(const SiteLine& line);

    SiteConfig& config_;
    std::string cluster_;
    std::string parent_ = "root";
    bool has_read_commands_ = false;
};

/// Reads the tables that sacctmgr and sshare print with `-P` or `-p`: of QOS, associations, users and usage.
class AccountingTableReader {
public:
    explicit AccountingTableReader(SiteConfig& config) : config_(config) {}

    /// Whether it is the line of titles of such a table, with or without `-P`.
    [[nodiscard]] static bool recognises(std::string_view line);

    /// Returns false, and ends the table so far, at a line that is no part of one.
    bool read(const SiteLine& line);

private:
    void add_row(const std::vector<std::string_view>& cells, const Origin& origin);
    void add_association(SacctmgrEdit edit, std::string_view account, std::string_view user);

    SiteConfig& config_;
    std::vector<std::string> columns_;
    char delimiter_ = '|';
    std::vector<std::string> lineage_;  ///< The accounts above the next row, as far as indentation tells.
};

/// Puts a setting among the conditions of a command that adds, if it says what is added.
void add_to_edit(SacctmgrEdit& edit, SiteSetting setting);

}  // namespace gemello
