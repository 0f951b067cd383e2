#include "site/gres_items.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "machine/section.h"

namespace gemello {

std::string GresItem::text() const {
    return fmt::format("{}{}{}:{}", name, type.empty() ? "" : ':' + type, consumed ? "" : ":no_consume",
                       format_count(count));
}

std::vector<GresItem> parse_gres_items(std::string_view text) {
    std::string bare;
    for (bool inside = false; const char letter : text) {
        if (!inside && letter != '(') bare += letter;
        inside = inside ? letter != ')' : letter == '(';
    }
    std::vector<GresItem> items;
    for (const std::string_view written : split(bare, ',')) {
        std::vector<std::string_view> parts = split(trim(written), ':');
        if (parts.empty()) continue;
        GresItem item{std::string(parts.front())};
        item.consumed = std::erase(parts, "no_consume") == 0;
        if (const auto count = parts.size() > 1 ? parse_count(parts.back()) : std::nullopt) {
            item.count = *count;
            parts.pop_back();
        }
        if (parts.empty() || parts.size() > 2 || !std::ranges::all_of(parts, is_valid_name))
            throw Error(fmt::format("\"{:.80}\" is not of the form NAME[:TYPE][:COUNT]", written));
        if (parts.size() == 2) item.type = parts[1];
        if (item.count > 0) items.push_back(std::move(item));
    }
    return items;
}

std::string gres_items_text(const std::vector<GresItem>& items) {
    std::vector<std::string> texts;
    std::ranges::transform(items, std::back_inserter(texts), &GresItem::text);
    return join(texts, ",");
}

}  // namespace gemello
