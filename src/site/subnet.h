#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "site/site_setting.h"

namespace gemello {

struct SiteLine;

/// An InfiniBand subnet as ibnetdiscover prints it.
struct Subnet {
    struct Link {
        std::int32_t port = 0;
        std::size_t peer = 0;
        std::int32_t peer_port = 0;
        double gbit_s = 0;  ///< 0 if the line does not say.
        double encoding = 1;
        Origin origin;
    };

    /// A switch, an adapter or a router.
    struct Unit {
        enum class Kind : std::uint8_t { a_switch, adapter, router };

        Kind kind{};
        std::string id;           ///< Such as `S-0008f10400410015`.
        std::string description;  ///< Its id if it has none.
        std::int32_t ports = 0;
        Origin origin;
        std::vector<Link> links;
    };

    std::vector<Unit> units;
};

/// Whether it is the line that starts a unit.
[[nodiscard]] bool starts_subnet_unit(std::string_view line);

/// Throws `Error` at the line that is wrong.
[[nodiscard]] Subnet read_subnet(const std::vector<SiteLine>& lines);

}  // namespace gemello
