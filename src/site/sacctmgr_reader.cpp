#include "site/sacctmgr_reader.h"

#include <algorithm>

#include "base/replace.h"
#include "base/text.h"
#include "site/accounting_keys.h"

namespace gemello {
namespace {

using EditVerb = SacctmgrEdit::Verb;
using EditEntity = SacctmgrEdit::Entity;

/// The parts of a line between `separators` that are not in quotes, without the quotes, and up to a comment.
std::vector<std::string> unquoted_parts(std::string_view text, std::string_view separators) {
    std::vector<std::string> parts(1);
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (quote != 0) {
            if (c == quote) quote = 0;
            if (quote != 0) parts.back() += c;
        } else if (c == '"' || c == '\'') {
            quote = c;
        } else if (c == '#' && (at == 0 || text[at - 1] == ' ' || text[at - 1] == '\t')) {
            break;
        } else if (separators.find(c) != std::string_view::npos) {
            parts.emplace_back();
        } else {
            parts.back() += c;
        }
    }
    std::erase(parts, "");
    return parts;
}

/// A word without `=` is a name.
SiteSetting accounting_setting(std::string_view word, const Origin& origin) {
    const std::size_t equals = word.find('=');
    if (equals == std::string_view::npos) return {"Name", std::string(word), origin};
    std::string_view key = trim(word.substr(0, equals));
    const char operation = key.ends_with('+') || key.ends_with('-') ? key.back() : '=';
    if (operation != '=') key.remove_suffix(1);
    return {accounting_key(key), std::string(trim(word.substr(equals + 1))), origin, operation};
}

std::optional<EditEntity> entity_named(std::string_view word) {
    if (abbreviates(word, "clusters", 2)) return EditEntity::cluster;
    if (abbreviates(word, "accounts") || equal_ignoring_case(word, "acct")) return EditEntity::account;
    if (abbreviates(word, "users")) return EditEntity::user;
    if (abbreviates(word, "qos")) return EditEntity::qos;
    return std::nullopt;
}

std::optional<EditVerb> verb_named(std::string_view word) {
    if (is_listed(word, "add create")) return EditVerb::add;
    if (abbreviates(word, "modify", 3) || equal_ignoring_case(word, "update")) return EditVerb::modify;
    if (abbreviates(word, "delete", 3) || abbreviates(word, "remove", 3)) return EditVerb::remove;
    return std::nullopt;
}

/// The words of a command, without the program's name and its options.
std::vector<std::string> command_words(std::string_view line) {
    std::vector<std::string> words = unquoted_parts(trim(line), " \t");
    const auto program = std::ranges::find_if(
        words, [](const std::string& word) { return word == "sacctmgr" || word.ends_with("/sacctmgr"); });
    if (program != words.end()) words.erase(words.begin(), program + 1);
    std::erase_if(words, [](const std::string& word) { return word.starts_with('-'); });
    const auto end = std::ranges::find_if(
        words, [](const std::string& word) { return word.find_first_of("|&;<>") == 0 || word.starts_with("2>"); });
    words.erase(end, words.end());
    return words;
}

/// The title of a line of a dump, such as `Account`, and what follows its dash.
std::optional<std::pair<std::string_view, std::string_view>> dumped_parts(std::string_view line) {
    line = trim(line);
    if (const std::string_view log = "sacctmgr: "; line.starts_with(log)) line.remove_prefix(log.size());
    const std::size_t dash = line.find(" - ");
    if (dash == std::string_view::npos ||
        !is_listed(line.substr(0, dash), "Cluster Machine Parent Account Project User QOS"))
        return std::nullopt;
    return std::pair(line.substr(0, dash), trim(line.substr(dash + 3)));
}

void add_condition(SacctmgrEdit& edit, SiteSetting setting) {
    const bool is_own = (setting.is("Account") && edit.entity == EditEntity::account) ||
                        (setting.is("User") && edit.entity == EditEntity::user) ||
                        (setting.is("Cluster") && edit.entity == EditEntity::cluster) ||
                        (setting.is("QOS") && edit.entity == EditEntity::qos);
    if (is_own) setting.key = "Name";
    if (const SiteSetting* earlier = edit.where.find(setting.key)) setting.value = earlier->value + ',' + setting.value;
    edit.where.set(std::move(setting));
}

}  // namespace

void add_to_edit(SacctmgrEdit& edit, SiteSetting setting) {
    if (is_listed(setting.key, "Name Account User Partition Cluster")) return add_condition(edit, std::move(setting));
    edit.settings.push_back(std::move(setting));
}

bool SacctmgrReader::recognises(std::string_view line) {
    const std::vector<std::string> words = command_words(line);
    return dumped_parts(line) || (words.size() > 2 && verb_named(words[0]) && entity_named(words[1]));
}

bool SacctmgrReader::read(const SiteLine& line) {
    return read_dumped(line) || read_command(line);
}

bool SacctmgrReader::read_dumped(const SiteLine& line) {
    const auto dumped = dumped_parts(line.text);
    if (!dumped) return false;
    std::vector<std::string> parts;
    for (const std::string& part : unquoted_parts(dumped->second, ":")) {
        // Times, and types of gres, have colons of their own.
        const bool in_gres = !parts.empty() && parts.back().find("gres/", parts.back().rfind('=')) != std::string::npos;
        if (parts.empty() || (part.find('=') != std::string::npos && !in_gres)) {
            parts.push_back(part);
        } else {
            (parts.back() += ':') += part;
        }
    }
    if (parts.empty()) throw line.origin.error("a name is missing after the dash");
    const std::string name(trim(parts.front()));
    const std::string_view title = dumped->first;
    if (equal_ignoring_case(title, "Parent")) {
        parent_ = name;
        return true;
    }
    const EditEntity entity =
        entity_named(title).value_or(is_listed(title, "Machine") ? EditEntity::cluster : EditEntity::account);
    SacctmgrEdit edit{EditVerb::add, entity, line.origin};
    add_to_edit(edit, {"Name", name, line.origin});
    if (entity == EditEntity::cluster) {
        cluster_ = name;
    } else if (entity != EditEntity::qos) {
        if (!cluster_.empty()) add_to_edit(edit, {"Cluster", cluster_, line.origin});
        add_to_edit(edit, {entity == EditEntity::user ? "Account" : "Parent", parent_, line.origin});
    }
    for (const std::string& part : std::span(parts).subspan(1))
        add_to_edit(edit, accounting_setting(part, line.origin));
    config_.accounting.push_back(std::move(edit));
    return true;
}

bool SacctmgrReader::read_command(const SiteLine& line) {
    const std::vector<std::string> words = command_words(replaced(line.text, {{"${USER}", "$USER"}}));
    if (!words.empty() && is_listed(words[0], "list show exit quit")) return true;
    const auto verb = words.size() > 2 ? verb_named(words[0]) : std::nullopt;
    const auto entity = verb ? entity_named(words[1]) : std::nullopt;
    if (!entity) return false;
    SacctmgrEdit edit{*verb, *entity, line.origin};
    bool setting = false;
    for (const std::string& word : std::span(words).subspan(2)) {
        if (is_listed(word, "set where")) {
            setting = equal_ignoring_case(word, "set");
        } else if (*verb == EditVerb::add) {
            add_to_edit(edit, accounting_setting(word, line.origin));
        } else if (setting) {
            edit.settings.push_back(accounting_setting(word, line.origin));
        } else {
            add_condition(edit, accounting_setting(word, line.origin));
        }
    }
    config_.accounting.push_back(std::move(edit));
    has_read_commands_ = true;
    return true;
}

}  // namespace gemello
