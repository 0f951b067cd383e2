#include "live/environment.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/text.h"

namespace gemello {
namespace {

bool is_entry_of(std::string_view entry, std::string_view name) {
    return entry.size() > name.size() && entry[name.size()] == '=' && entry.starts_with(name);
}

/// Splits at the commas outside quotes.
std::vector<std::string> export_items(std::string_view specification) {
    std::vector<std::string> items(1);
    char quote = 0;
    for (const char letter : specification) {
        if (letter == quote) {
            quote = 0;
        } else if (quote == 0 && (letter == '"' || letter == '\'')) {
            quote = letter;
        } else if (quote == 0 && letter == ',') {
            items.emplace_back();
        } else {
            items.back() += letter;
        }
    }
    return items;
}

Environment select_exports(const Environment& all, std::string_view specification, bool assigns,
                           std::span<const char* const> always) {
    const auto items = export_items(specification);
    const bool everything =
        std::ranges::any_of(items, [](const auto& item) { return equal_ignoring_case(item, "ALL"); });
    Environment chosen;
    for (const std::string& entry : all.entries) {
        const auto is_this = [&](const char* name) { return is_entry_of(entry, name); };
        if (everything || entry.starts_with("SLURM_") || std::ranges::any_of(always, is_this))
            chosen.entries.push_back(entry);
    }
    for (const std::string& item : items) {
        const std::string name = item.substr(0, item.find('='));
        if (assigns && name != item) {
            chosen.put(item);
        } else if (const auto value = all.get(name)) {
            chosen.set(name, *value);
        }
    }
    return chosen;
}

}  // namespace

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

Environment Environment::current() {
    Environment environment;
    for (char** entry = environ; *entry != nullptr; ++entry) environment.entries.emplace_back(*entry);
    return environment;
}

void Environment::install() const {
    clearenv();
    for (const std::string& entry : entries) {
        const std::size_t equals = entry.find('=');
        if (equals != std::string::npos) setenv(entry.substr(0, equals).c_str(), &entry[equals + 1], 1);
    }
}

std::optional<std::string> Environment::get(std::string_view name) const {
    const auto found = std::ranges::find_if(entries, [&](const auto& entry) { return is_entry_of(entry, name); });
    return found == entries.end() ? std::nullopt : std::optional(found->substr(name.size() + 1));
}

void Environment::unset(std::string_view name) {
    std::erase_if(entries, [&](const std::string& entry) { return is_entry_of(entry, name); });
}

void Environment::put(std::string entry) {
    unset(std::string_view(entry).substr(0, entry.find('=')));
    entries.push_back(std::move(entry));
}

Environment exported(const Environment& all, std::string_view specification) {
    // Slurm gives a job that is passed no variables those of a fresh login.
    return select_exports(all, specification, true, std::array{"HOME", "USER", "LOGNAME", "SHELL"});
}

Environment exported_to_tasks(const Environment& all, std::string_view specification, bool assigns) {
    return select_exports(all, specification, assigns, {});
}

}  // namespace gemello
