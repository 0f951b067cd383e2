#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "site/site_config.h"

namespace gemello {

/// A line that is neither blank nor a comment, joined with those that continue it.
struct SiteLine {
    std::string text;
    Origin origin;
};

/// The first `most` such lines of a file.
[[nodiscard]] std::vector<SiteLine> read_site_lines(const std::filesystem::path& path,
                                                    std::size_t most = std::numeric_limits<std::size_t>::max());

/// Reads the files that have slurm.conf's syntax, with those that they include.
class ConfReader {
public:
    /// `folder` stands for the site's own folder of configuration, wherever an Include says that is.
    ConfReader(std::filesystem::path folder, SiteConfig& config) : folder_(std::move(folder)), config_(config) {}

    void read_slurm_conf(const std::vector<SiteLine>& lines);
    void read_gres_conf(const std::vector<SiteLine>& lines);
    void read_topology_conf(const std::vector<SiteLine>& lines);

    /// In the order in which they were first included.
    [[nodiscard]] const std::vector<std::filesystem::path>& included() const { return included_; }

private:
    using Statement = std::function<void(std::vector<SiteSetting>)>;

    void read(const std::vector<SiteLine>& lines, const Statement& add);
    [[nodiscard]] std::vector<std::filesystem::path> files_named(std::string pattern, const Origin& origin) const;
    [[nodiscard]] bool is_open(const std::filesystem::path& path) const;
    void add_statement(std::vector<SiteSetting> settings);

    std::filesystem::path folder_;
    SiteConfig& config_;
    SiteRecord default_node_;
    SiteRecord default_partition_;
    std::vector<std::filesystem::path> open_;
    std::vector<std::filesystem::path> included_;
    std::size_t includes_ = 0;
};

}  // namespace gemello
