#include "site/draft.h"

#include <fmt/core.h>

#include <utility>

#include "base/replace.h"
#include "base/text.h"
#include "base/units.h"
#include "machine/load.h"
#include "site/import_notes.h"

namespace gemello {
namespace {

std::string toml_string(std::string_view text) {
    return string_literal(printable_ascii(text));
}

}  // namespace

std::string toml_key(std::string_view name) {
    return is_plain_name(name) && name.find('.') == std::string_view::npos ? std::string(name) : toml_string(name);
}

void Draft::add_line(std::string line) {
    lines_.emplace_back(std::move(line), origin_);
}

void Draft::section(std::string_view name) {
    waiting_section_ = name;
    origin_ = {};
}

void Draft::entry(std::initializer_list<std::string_view> path, const Origin& origin) {
    std::vector<std::string> keys;
    for (const std::string_view name : path) keys.push_back(toml_key(name));
    waiting_section_.clear();
    origin_ = origin;
    add_line("");
    add_line(fmt::format("[{}]", join(keys, ".")));
}

Draft& Draft::from(const SiteSetting& setting) {
    origin_ = setting.origin;
    return *this;
}

void Draft::put(std::string_view key, std::string_view value) {
    if (!waiting_section_.empty()) entry({std::string(waiting_section_)}, Origin(origin_));
    add_line(fmt::format("{} = {}", key, value));
}

void Draft::text(std::string_view key, std::string_view value) {
    put(key, toml_string(value));
}

void Draft::number(std::string_view key, std::int64_t value) {
    put(key, std::to_string(value));
}

void Draft::real(std::string_view key, double value) {
    put(key, fmt::format("{}", value));
}

void Draft::flag(std::string_view key, bool value) {
    put(key, value ? "true" : "false");
}

void Draft::duration(std::string_view key, Seconds value) {
    if (value >= forever) return text(key, "unlimited");
    std::string written;
    std::int64_t left = value.count();
    for (const auto& [unit, size] : {std::pair('d', 86'400), {'h', 3600}, {'m', 60}, {'s', 1}}) {
        if (left >= size) written += fmt::format("{}{}", left / size, unit);
        left %= size;
    }
    text(key, written.empty() ? "0s" : written);
}

void Draft::memory(std::string_view key, std::int64_t mib) {
    text(key, format_memory_mib(mib));
}

void Draft::list(std::string_view key, std::span<const std::string> values) {
    std::vector<std::string> quoted;
    for (const std::string& value : values) quoted.push_back(toml_string(value));
    if (!quoted.empty()) put(key, fmt::format("[{}]", join(quoted, ", ")));
}

void Draft::append(const Draft& other) {
    lines_.insert(lines_.end(), other.lines_.begin(), other.lines_.end());
}

std::string Draft::toml() const {
    std::string text;
    for (const auto& line : lines_) (text += line.first) += '\n';
    return text;
}

Machine Draft::machine(const std::string& site) const {
    try {
        return parse_machine({.file = "draft", .text = toml()});
    } catch (const Error& error) {
        // It reads `draft:LINE: CAUSE`, or `draft: CAUSE`.
        const std::string_view message = error.what();
        const std::size_t end = message.find(": ");
        const std::string_view place = message.substr(0, end);
        const std::size_t line = parse_number<std::size_t>(place.substr(place.find(':') + 1)).value_or(0);
        const Origin origin = line > 0 && line <= lines_.size() ? lines_[line - 1].second : Origin();
        throw(origin.file.empty() ? Origin{site} : origin).error(message.substr(end + 2));
    }
}

}  // namespace gemello
