#include "site/site_setting.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/hostlist.h"
#include "base/text.h"
#include "base/units.h"

namespace gemello {

bool SiteSetting::is(std::string_view name) const {
    return equal_ignoring_case(key, name);
}

bool SiteSetting::says(std::string_view word) const {
    return equal_ignoring_case(value, word);
}

std::string SiteSetting::text() const {
    return fmt::format("{}{}={}", key, operation == '=' ? "" : std::string(1, operation), value);
}

Error SiteSetting::bad(std::string_view expected) const {
    return origin.error(fmt::format("{}: \"{:.80}\" is not {}", key, value, expected));
}

bool SiteSetting::is_unlimited() const {
    return is_listed(value, "unlimited infinite -1");
}

bool SiteSetting::flag() const {
    if (!is_listed(value, "yes up true 1 no down false 0")) throw bad("YES or NO");
    return is_listed(value, "yes up true 1");
}

std::int64_t SiteSetting::number() const {
    const bool has_other_unit = value.find_first_not_of("0123456789kK") != std::string::npos;
    const auto count = parse_count(value);
    if (!count || has_other_unit) throw bad("a whole number");
    return *count;
}

double SiteSetting::weight(bool of_memory) const {
    const std::size_t unit_at = value.find_last_of("0123456789.") + 1;
    const auto number = parse_number<double>(std::string_view(value).substr(0, unit_at));
    const auto unit = parse_count('1' + value.substr(unit_at));
    if (!number || !unit || !(*number >= 0)) throw bad("a number that is not negative");
    return *number / static_cast<double>(*unit) * (of_memory && unit_at < value.size() ? 1 << 20 : 1);
}

Seconds SiteSetting::duration() const {
    if (is_unlimited()) return forever;
    const auto length = parse_slurm_duration(value);
    if (!length) throw bad("a time, such as 30, 12:00:00 or 7-0");
    return *length;
}

Seconds SiteSetting::whole_minutes() const {
    return std::min<Seconds>(std::chrono::ceil<std::chrono::minutes>(duration()), forever);
}

std::vector<std::string> SiteSetting::list() const {
    std::vector<std::string> items;
    std::set<std::string_view> seen;
    for (const std::string_view part : split(value, ',')) {
        const std::string_view item = trim(part);
        if (!item.empty() && seen.insert(item).second) items.emplace_back(item);
    }
    return items;
}

std::vector<std::string> SiteSetting::names() const {
    return SiteSetting{key, to_lower(value)}.list();
}

std::vector<std::string> SiteSetting::hosts() const {
    try {
        return expand_hostlist(value);
    } catch (const Error& error) {
        throw origin.error(fmt::format("{}: {}", key, error.what()));
    }
}

void SiteRecord::set(SiteSetting setting) {
    constexpr std::size_t most_keys = 1000;
    take(setting.key);
    if (settings.size() >= most_keys)
        throw setting.origin.error(fmt::format("more than {} different keys", with_commas(most_keys)));
    settings.push_back(std::move(setting));
}

const SiteSetting* SiteRecord::find(std::string_view key) const {
    const auto found = std::ranges::find_if(settings, [key](const SiteSetting& each) { return each.is(key); });
    return found == settings.end() ? nullptr : &*found;
}

std::optional<SiteSetting> SiteRecord::take(std::string_view key) {
    const SiteSetting* found = find(key);
    if (found == nullptr) return std::nullopt;
    SiteSetting taken = *found;
    settings.erase(settings.begin() + (found - settings.data()));
    return taken;
}

SiteRecord SiteRecord::take_items(std::string_view key) {
    SiteRecord items{take(key).value_or(SiteSetting())};
    for (const std::string& item : items.head.list()) {
        const std::size_t equals = std::min(item.find('='), item.size());
        items.set({item.substr(0, equals), item.substr(std::min(equals + 1, item.size())), items.head.origin});
    }
    return items;
}

bool is_listed(std::string_view word, std::string_view words) {
    return std::ranges::any_of(split(words, ' '), [word](std::string_view each) {
        if (!each.ends_with('*')) return equal_ignoring_case(word, each);
        return equal_ignoring_case(word.substr(0, each.size() - 1), each.substr(0, each.size() - 1));
    });
}

}  // namespace gemello
