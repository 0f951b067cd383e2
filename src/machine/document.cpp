#include "machine/document.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <sstream>

#include "base/text.h"

namespace gemello {
namespace {

constexpr std::size_t max_line_bytes = 1 << 20;
constexpr std::size_t max_values = 2'000'000;

Error too_deep(const Place& place) {
    return place.error(fmt::format("more than {} levels of nesting", max_nesting));
}

Place at_offset(Place place, std::string_view text, std::size_t offset) {
    place.line = 1 + std::ranges::count(text.substr(0, offset), '\n');
    return place;
}

void check_size(std::string_view text, const Place& place) {
    if (text.size() > max_machine_file_bytes) throw place.error("a machine file can have at most 16 MiB");
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find('\n', start), text.size());
        if (end - start > max_line_bytes) throw at_offset(place, text, start).error("a line can have at most 1 MiB");
        start = end + 1;
    }
}

/// The position of the last quote of the string that opens at `at`.
std::size_t end_of_string(std::string_view text, std::size_t at) {
    const char quote = text[at];
    const std::string triple(3, quote);
    const std::size_t width = text.substr(at, 3) == triple ? 3 : 1;
    for (at += width; at < text.size(); ++at) {
        if (quote == '"' && text[at] == '\\') {
            ++at;
        } else if (text.substr(at, width) == std::string_view(triple).substr(0, width)) {
            return width == 1 ? at : std::min(text.find_first_not_of(quote, at), text.size()) - 1;
        }
    }
    return text.size();
}

/// toml++ recurses once for each part of a dotted key, without a limit, and takes some 300 bytes for each value. So
/// both are bounded before it parses.
void check_structure(std::string_view text, const Place& place) {
    std::string brackets;
    std::size_t dots = 0;
    std::size_t values = 0;
    bool in_key = true;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '#') at = std::min(text.find('\n', at), text.size()) - 1;
        if (c == '"' || c == '\'') at = end_of_string(text, at);
        if (c == '[' || c == '{') brackets += c;
        if ((c == ']' || c == '}') && !brackets.empty()) brackets.pop_back();
        if (c == '.') ++dots;
        if (c == ',' || c == '=' || c == '\n') dots = 0;
        if (c == '=' || c == ',' || c == '{' || c == '\n')
            in_key = c != '=' && (brackets.empty() || brackets.back() == '{');
        if (c == '=' || c == '[' || (c == '.' && in_key) || (c == ',' && !in_key)) ++values;
        if (std::max(brackets.size(), dots) > max_nesting) throw too_deep(at_offset(place, text, at));
        if (values > max_values) {
            throw at_offset(place, text, at)
                .error(fmt::format("a file can have at most {} keys and items of lists", with_commas(max_values)));
        }
    }
}

std::string scalar_text(const toml::node& node) {
    if (const auto* text = node.as_string()) return text->get();
    if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
    if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
    if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
    std::ostringstream date_or_time;
    date_or_time << toml::node_view(node);
    return date_or_time.str();
}

Value convert(const toml::node& node, Place place, std::size_t depth) {
    if (depth > max_nesting) throw too_deep(place);
    Value value{.place = place};
    if (const auto* table = node.as_table()) {
        std::vector<std::pair<const toml::key*, const toml::node*>> members;
        for (const auto& [key, member] : *table) members.emplace_back(&key, &member);
        std::ranges::sort(members, std::less(), [](const auto& member) { return member.first->source().begin; });
        value.items.reserve(members.size());
        for (const auto& [key, member] : members) {
            place.line = key->source().begin.line;
            if (key->length() > max_name_bytes)
                throw place.error(fmt::format("a key can have at most {} bytes", max_name_bytes));
            value.items.emplace_back(convert(*member, place, depth + 1)).key = key->str();
        }
    } else if (const auto* array = node.as_array()) {
        value.kind = Value::Kind::list;
        value.items.reserve(array->size());
        for (const toml::node& item : *array) value.items.push_back(convert(item, place, depth + 1));
    } else {
        value.kind = Value::Kind::scalar;
        value.text = scalar_text(node);
    }
    return value;
}

Value parse_toml(std::string_view text, Place place) {
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
        throw place.error("the text is in UTF-16; save it as UTF-8");
    check_size(text, place);
    check_structure(text, place);
    try {
        return convert(toml::parse(text), place, 0);
    } catch (const toml::parse_error& error) {
        place.line = error.source().begin.line;
        throw place.error(fmt::format("not valid TOML: {}", error.description()));
    }
}

Value parse_override_value(std::string_view text, const Place& place) {
    // The shell has often taken the quotes out of a list.
    if (text.starts_with('[') && text.ends_with(']') && text.find_first_of("\"'") == std::string_view::npos) {
        return {.kind = Value::Kind::scalar, .text = std::string(text.substr(1, text.size() - 2)), .place = place};
    }
    if (text.find_first_of("[{\"'") == 0) return parse_toml(fmt::format("value = {}", text), place).items.front();
    return {.kind = Value::Kind::scalar, .text = std::string(text), .place = place, .removed = text.empty()};
}

/// The parts of a dotted key. A part in double quotes can have dots.
std::vector<std::string> split_key(std::string_view key, const Place& place) {
    std::vector<std::string> parts(1);
    bool quoted = false;
    for (const char c : key) {
        if (c == '"') {
            quoted = !quoted;
        } else if (c == '.' && !quoted) {
            parts.emplace_back();
        } else {
            parts.back() += c;
        }
    }
    if (parts.size() > max_nesting) throw too_deep(place);
    if (quoted || std::ranges::any_of(parts, &std::string::empty)) {
        throw place.error("the key must be names joined by dots, such as priority.weight_age");
    }
    return parts;
}

}  // namespace

Error Place::error(std::string_view cause) const {
    return is_override ? Error(fmt::format("--set {:.200}", origin), 0, cause) : Error(origin, line, cause);
}

const Value* Value::find(std::string_view name) const {
    // A large table is read in its own order, so the search starts where the last one ended.
    for (std::size_t passed = 0; passed < items.size(); ++passed, ++last_found) {
        if (last_found >= items.size()) last_found = 0;
        if (items[last_found].key == name) return &items[last_found];
    }
    return nullptr;
}

Value* Value::find(std::string_view name) {
    return const_cast<Value*>(std::as_const(*this).find(name));
}

std::vector<std::string> Value::keys() const {
    std::vector<std::string> names;
    for (const Value& item : items) {
        if (!item.implied) names.push_back(item.key);
    }
    return names;
}

std::vector<std::string> Value::words() const {
    std::vector<std::string> result;
    for (const std::string_view word : split(trim(text), ',')) result.emplace_back(trim(word));
    for (const Value& item : items) {
        if (kind == Kind::table || item.kind != Kind::scalar) {
            throw place.error(fmt::format("{:.80} must be a list of names or numbers", key));
        }
        result.push_back(item.text);
    }
    return result;
}

std::string read_document_file(const std::string& path) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
    std::string text;
    std::array<char, 1 << 16> block{};
    while (file && text.size() <= max_machine_file_bytes) {
        const std::size_t size = std::fread(block.data(), 1, block.size(), file.get());
        if (size == 0) break;
        text.append(block.data(), size);
    }
    if (!file || std::ferror(file.get()) != 0) throw system_error(fmt::format("cannot read {}", path));
    return text;
}

Value parse_document(std::string_view file, std::string_view text) {
    return parse_toml(text, {.origin = file});
}

void apply_override(Value& document, std::string_view assignment) {
    const Place place{.origin = assignment, .is_override = true};
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) throw place.error("write it as KEY=VALUE");
    Value value = parse_override_value(trim(assignment.substr(equals + 1)), place);
    Value* target = &document;
    for (const std::string& part : split_key(trim(assignment.substr(0, equals)), place)) {
        if (target->kind != Value::Kind::table) throw place.error(fmt::format("{} has no keys in it", target->key));
        Value* next = target->find(part);
        if (next == nullptr && value.removed) throw place.error(unknown("key", part, target->keys()));
        target =
            next != nullptr ? next : &target->items.emplace_back(Value{.key = part, .place = place, .implied = true});
    }
    value.key = target->key;
    value.implied = target->implied && value.kind != Value::Kind::table;
    *target = std::move(value);
}

bool erase_flagged(Value& table, bool Value::*flag) {
    bool any = std::erase_if(table.items, [flag](const Value& item) { return item.*flag; }) > 0;
    for (Value& item : table.items) any = erase_flagged(item, flag) || any;
    return any;
}

std::string dotted(std::string_view path, std::string_view key) {
    std::string result(path);
    if (!path.empty()) result += '.';
    return key.find('.') == std::string_view::npos ? result.append(key) : fmt::format("{}\"{}\"", result, key);
}

std::string unknown(std::string_view noun, std::string_view word, std::span<const std::string> known) {
    constexpr std::size_t most_listed = 24;
    std::string cause = fmt::format("unknown {} \"{:.80}\"", noun, legible(word));
    if (const auto meant = nearest(word, known)) return fmt::format("{}; did you mean \"{}\"?", cause, *meant);
    if (known.empty() || known.size() > most_listed) return cause;
    return fmt::format("{} (known: {})", cause, join(known, ", "));
}

}  // namespace gemello
