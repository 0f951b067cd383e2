#include "machine/section.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "base/units.h"

namespace gemello {
namespace {

constexpr std::size_t max_text_bytes = 1000;

/// `512 GiB` as `512GB`, which is how Slurm spells the same amount.
std::string slurm_spelling(std::string_view written) {
    std::string text = to_upper(trim(written));
    if (text.ends_with("IB")) text.erase(text.size() - 2, 1);
    const std::size_t blank = text.find(' ');
    if (blank != std::string::npos && text[blank + 1] >= 'A') text.erase(blank, 1);
    return text;
}

}  // namespace

bool is_valid_name(std::string_view name) {
    std::string plain(name);
    std::ranges::replace_if(
        plain, [](char c) { return c == '+' || c == '@'; }, '.');
    return name.size() <= max_name_bytes && is_plain_name(plain);
}

bool is_valid_feature(std::string_view name) {
    const auto is_allowed = [](char c) {
        return c > ' ' && c <= '~' && std::string_view(R"(,&|()[]*"'\#)").find(c) == std::string_view::npos;
    };
    return !name.empty() && name.size() <= max_name_bytes && std::ranges::all_of(name, is_allowed);
}

std::optional<std::string_view> Section::scalar(std::string_view key) {
    allow(key);
    const Value* found = table_->find(key);
    if (found == nullptr) return std::nullopt;
    if (found->kind == Value::Kind::scalar) return found->text;
    throw error(key, fmt::format("must be one value, not a {}", found->kind == Value::Kind::list ? "list" : "table"));
}

void Section::text(std::string_view key, std::string& value) {
    const auto written = scalar(key);
    if (!written) return;
    if (written->size() > max_text_bytes || std::ranges::any_of(*written, [](unsigned char c) { return c < ' '; })) {
        throw error(key, fmt::format("must be one line of at most {} bytes", with_commas(max_text_bytes)));
    }
    value = *written;
}

void Section::name(std::string_view key, std::string& value) {
    if (const auto written = scalar(key)) {
        check_name(key, *written);
        value = *written;
    }
}

void Section::flag(std::string_view key, bool& value) {
    const auto written = scalar(key);
    if (!written) return;
    value = equal_ignoring_case(*written, "true") || equal_ignoring_case(*written, "yes");
    if (!value && !equal_ignoring_case(*written, "false") && !equal_ignoring_case(*written, "no")) {
        throw bad(key, *written, "true or false");
    }
}

void Section::real(std::string_view key, double& value, double most) {
    const auto written = scalar(key);
    if (!written) return;
    const auto number = parse_number<double>(*written);
    if (!number || !(*number >= 0 && *number <= most))
        throw bad(key, *written, fmt::format("a number from 0 to 1e{:.0f}", std::log10(most)));
    value = *number;
}

void Section::duration(std::string_view key, Seconds& value, Seconds least, Seconds most) {
    const auto written = scalar(key);
    if (!written) return;
    const auto length = parse_duration(to_lower(trim(*written)));
    if (!length) throw bad(key, *written, R"(a duration with its unit, such as "30m", "48h" or "1-12:00:00")");
    if (*length < least) throw error(key, fmt::format("must be at least {}s", least.count()));
    if (*length > most) throw error(key, fmt::format("must be at most {}", format_duration(most)));
    value = *length;
}

void Section::memory(std::string_view key, std::int64_t& mib) {
    const auto written = scalar(key);
    if (!written) return;
    const auto amount = parse_memory_mib(slurm_spelling(*written));
    if (!amount) throw bad(key, *written, R"(a whole amount of memory up to 1024P, such as "512G" or "3850M")");
    mib = *amount;
}

void Section::count(std::string_view key, std::int64_t& value) {
    const auto written = scalar(key);
    if (!written) return;
    const auto amount = parse_count(slurm_spelling(*written));
    if (!amount) throw bad(key, *written, R"(a whole number from 0 to 1024P, such as 4 or "3T")");
    value = *amount;
}

std::vector<std::string> Section::words(std::string_view key) {
    allow(key);
    const Value* found = table_->find(key);
    return found == nullptr ? std::vector<std::string>() : found->words();
}

std::vector<std::string> Section::names(std::string_view key) {
    std::vector<std::string> result = words(key);
    absl::flat_hash_set<std::string_view, std::hash<std::string_view>> seen;
    for (const std::string& word : result) {
        check_name(key, word);
        if (!seen.insert(word).second) throw error(key, fmt::format("\"{}\" is listed twice", word));
    }
    return result;
}

std::vector<std::int64_t> Section::integers(std::string_view key, std::int64_t least, std::int64_t most) {
    std::vector<std::int64_t> result;
    for (const std::string& word : words(key)) result.push_back(to_integer(key, word, least, most));
    return result;
}

Section Section::table(std::string_view key) {
    static const Value absent;
    allow(key);
    const Value* found = table_->find(key);
    if (found != nullptr && found->kind != Value::Kind::table) {
        throw error(key, fmt::format("must be a table, such as [{}] or {} = {{ ... }}", dotted(path_, key), key));
    }
    return {found != nullptr ? *found : absent, dotted(path_, key)};
}

std::vector<Section> Section::entries(std::string_view noun, std::string_view given) const {
    std::vector<Section> result;
    for (const Value& item : table_->items) {
        const std::string path = dotted(path_, item.key);
        if (item.implied && item.key != given) {
            throw error(item.key, fmt::format("{}\nTo add one, give it whole: --set '{}={{KEY=VALUE, ...}}'",
                                              unknown(noun, item.key, table_->keys()), path));
        }
        if (item.kind != Value::Kind::table) {
            const std::vector<std::string> remarks{"source", "assumed", "site_only"};
            if (nearest(item.key, remarks)) throw error(item.key, unknown("key", item.key, remarks));
            throw error(item.key, fmt::format("each {} is a table of its own, such as [{}.NAME]", noun, path_));
        }
        check_name(item.key, item.key);
        result.emplace_back(item, path);
    }
    return result;
}

void Section::finish(std::initializer_list<std::string_view> required) const {
    std::vector<std::string_view> sorted = known_;
    std::ranges::sort(sorted);
    for (const Value& item : table_->items) {
        if (std::ranges::binary_search(sorted, std::string_view(item.key))) continue;
        const std::vector<std::string> known(known_.begin(), known_.end());
        std::vector<std::string> likely = known;
        likely.insert(likely.end(), {"source", "assumed", "site_only"});
        // Of keys that are equally near, one that the table lacks is the more likely.
        std::stable_partition(likely.begin(), likely.end(), [this](const std::string& key) { return !has(key); });
        const std::string cause = unknown("key", item.key, nearest(item.key, likely) ? likely : known);
        throw item.place.error(path_.empty() ? cause : fmt::format("{}: {}", path_, cause));
    }
    for (const std::string_view key : required) {
        if (!has(key)) throw error(key, "is missing");
    }
}

Error Section::error(std::string_view key, std::string_view cause) const {
    const Value* found = table_->find(key);
    const std::string path = key.empty() ? path_ : dotted(path_, key.substr(0, max_name_bytes));
    return (found != nullptr ? found : table_)->place.error(fmt::format("{}: {}", path, cause));
}

Error Section::conflict(std::string_view key, std::string_view other, std::string_view cause) const {
    const Value* second = table_->find(other);
    return error(second != nullptr && (second->place.is_override || !has(key)) ? other : key, cause);
}

void Section::check_name(std::string_view key, std::string_view name) const {
    if (!is_valid_name(name))
        throw bad(key, name, "a name of letters, digits and _ - . + @ that starts with a letter, a digit or _");
}

Error Section::bad(std::string_view key, std::string_view written, std::string_view expected) const {
    return error(key, fmt::format("\"{:.80}\" is not {}", written, expected));
}

std::int64_t Section::to_integer(std::string_view key, std::string_view written, std::int64_t least,
                                 std::int64_t most) const {
    const auto number = parse_number(written);
    if (number && *number >= least && *number <= most) return *number;
    throw bad(key, written, fmt::format("a whole number from {} to {}", with_commas(least), with_commas(most)));
}

std::size_t Section::to_choice(std::string_view key, std::string_view written,
                               std::span<const std::string_view> choices) const {
    const auto found = std::ranges::find(choices, to_lower(written));
    if (found != choices.end()) return found - choices.begin();
    throw error(key, unknown("value", written, std::vector<std::string>(choices.begin(), choices.end())));
}

}  // namespace gemello
