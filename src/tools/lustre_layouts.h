#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "live/state_folder.h"
#include "storage/pools.h"

namespace gemello {

/// How a file is striped, or how those will be that are made in a folder.
struct StripeLayout {
    StoragePool pool;
    std::int32_t count = 1;  ///< -1 is all the pool's targets.
    std::int64_t bytes = 0;
    std::int32_t offset = -1;  ///< The first target; -1 leaves the choice to Lustre.
};

/// A path as Lustre has it.
struct LustrePlace {
    std::filesystem::path path;  ///< Absolute, and with no link in it.
    const Area* area = nullptr;
    StoragePool pool;
    std::string mount;
};

/// The stripes that `lfs` has been told of. The files themselves are the host's, and lie where it puts them.
class LustreLayouts {
public:
    LustreLayouts(const Machine& machine, const StateFolder& folder) : machine_(machine), folder_(folder) {}

    /// A place for each area on Lustre.
    [[nodiscard]] std::vector<LustrePlace> areas() const;
    /// In an area or below its mount point. Whatever else is in the home folder or the current one counts as the first
    /// area, as these stand in for the site's.
    [[nodiscard]] std::optional<LustrePlace> place_of(const std::filesystem::path& path) const;

    /// Its own, or that of the nearest folder above that has one, or the file system's.
    [[nodiscard]] StripeLayout layout_of(const LustrePlace& place) const;
    /// The targets of a file's stripes, in order.
    [[nodiscard]] static std::vector<std::int32_t> targets_of(const std::filesystem::path& file,
                                                              const StripeLayout& layout);
    /// What a folder already holds keeps its layout. Throws `Error`.
    void set(const LustrePlace& place, const StripeLayout& layout) const;

private:
    /// It follows a file that is renamed, and no later file gets it.
    [[nodiscard]] std::filesystem::path record_of(const std::filesystem::path& path) const;
    void write(const std::filesystem::path& path, const StripeLayout& layout) const;

    const Machine& machine_;
    const StateFolder& folder_;
};

/// A number that stays with a file for as long as it lasts.
[[nodiscard]] std::uint64_t file_number(const std::filesystem::path& path);

}  // namespace gemello
