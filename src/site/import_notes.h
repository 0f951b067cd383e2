#pragma once

#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "site/site_setting.h"

namespace gemello {

/// A way in which an imported machine is not what the site's files say.
struct ImportNote {
    enum class Kind : std::uint8_t {
        assumption,  ///< The files lack something, or have something that Slurm too would pass over.
        scheduling,  ///< A setting that is not modelled, and that can change which jobs run, when or where.
        host,        ///< One that cannot.
    };

    Kind kind{};
    Origin origin;
    std::string setting;  ///< Empty for an assumption about no one setting.
    std::string remark;
};

/// The notes of one import, each once.
class ImportNotes {
public:
    void assume(const Origin& origin, std::string remark);
    void unmodelled(const SiteSetting& setting, std::string remark = "");
    void harmless(const SiteSetting& setting, std::string remark = "");
    void add(ImportNote note);

    /// Notes all the settings that nobody has taken, each as what its key is known to be.
    void leave(const SiteRecord& record);
    /// Likewise for what is left of `SiteRecord::take_items`.
    void leave_items(const SiteRecord& items);

    /// By kind, file and line.
    [[nodiscard]] std::vector<ImportNote> sorted() const;

private:
    std::vector<ImportNote> notes_;
    std::set<std::tuple<std::string, std::int64_t, std::string, std::string>> seen_;
};

/// With `?` for each byte that is not printable ASCII, so that it is safe in a comment and on a terminal.
[[nodiscard]] std::string printable_ascii(std::string_view text);

}  // namespace gemello
