#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gemello {

/// One of the items of a node's `Gres=gpu:a100:4,tmpfs:3T`.
struct GresItem {
    std::string name;
    std::string type;
    std::int64_t count = 1;
    bool consumed = true;

    [[nodiscard]] std::string text() const;
    bool operator==(const GresItem&) const = default;
};

/// It passes over the sockets that scontrol adds in brackets, and over items with a count of 0. Throws `Error`.
[[nodiscard]] std::vector<GresItem> parse_gres_items(std::string_view text);

[[nodiscard]] std::string gres_items_text(const std::vector<GresItem>& items);

}  // namespace gemello
