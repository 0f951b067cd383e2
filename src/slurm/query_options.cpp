#include "slurm/query_options.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "live/client.h"

namespace gemello {

std::vector<std::string> list_items(std::string_view list) {
    std::vector<std::string> items;
    for (const std::string_view item : split(list, ',')) {
        if (!trim(item).empty()) items.emplace_back(trim(item));
    }
    return items;
}

std::string check_cluster(const std::vector<std::string>& names) {
    std::string cluster = Client::enclosing().ask<Status>(Describe{}).settings.name;
    for (const std::string& name : names) {
        if (name == "all" || equal_ignoring_case(name, cluster)) continue;
        throw SlurmError(
            fmt::format("No cluster '{0}' known by database.\n'{0}' can't be reached now, or it is an "
                        "invalid entry for --cluster.  Use 'sacctmgr list clusters' to see available clusters.",
                        name));
    }
    return cluster;
}

QueryOptions::QueryOptions(std::string_view usage, std::span<const QueryOption> table, Words words) : usage_(usage) {
    for (const QueryOption& option : table) {
        syntax_.push_back(option.syntax);
        const char* text = option.variable != nullptr ? std::getenv(option.variable) : nullptr;
        if (text == nullptr || *text == '\0') continue;
        const bool denied = equal_ignoring_case(text, "false") || equal_ignoring_case(text, "f");
        if (!denied || !option.syntax.value.empty()) values_[option.syntax.name] = {text, 1};
    }
    if (const char* names = std::getenv("SLURM_CLUSTERS"); names != nullptr && *names != '\0') {
        values_["clusters"] = {names, 1};
    }
    syntax_.insert(syntax_.end(), {{"clusters", 'M', "NAMES", "must name this machine"},
                                   {"local", 0, "", "no effect: the twin is in no federation"},
                                   {"help", 0, "", "show this text"},
                                   {"usage", 0, "", "as --help"},
                                   {"version", 'V', "", "show the version of Slurm that the twin follows"}});
    ParsedWords parsed = parse_words(syntax_, words, false);
    if (parsed.error) throw SlurmError(*parsed.error, 1, SlurmError::Style::usage);
    std::size_t order = 1;
    for (OptionUse& use : parsed.options) {
        const OptionSyntax& option = syntax_[use.option];
        if (option.help.empty()) throw unsupported(fmt::format("--{}", option.name));
        std::string earlier = stated(option.name) ? joined(option.name) + ',' : "";
        values_[option.name] = {std::move(use.value), ++order, std::move(earlier)};
    }
    operands = std::move(parsed.operands);
    if (has("clusters")) cluster_ = check_cluster(list("clusters"));
}

bool QueryOptions::answered_help() const {
    if (has("help") || has("usage")) {
        auto offered = syntax_;
        std::erase_if(offered, [](const OptionSyntax& option) { return option.help.empty(); });
        print(fmt::format("Usage: {}\n\n{}", usage_, describe_options(offered)));
        return true;
    }
    if (has("version")) print(fmt::format("slurm {}\n", slurm_version));
    return has("version");
}

std::optional<std::string> QueryOptions::value(std::string_view name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? std::nullopt : std::optional(found->second.text);
}

std::string QueryOptions::joined(std::string_view name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? "" : found->second.earlier + found->second.text;
}

std::vector<std::string> QueryOptions::list(std::string_view name) const {
    return list_items(value(name).value_or(""));
}

bool QueryOptions::admits(std::string_view name, std::string_view text) const {
    if (!has(name)) return true;
    const auto parts = split(text, ',');
    return std::ranges::any_of(list(name), [&](const std::string& wanted) {
        return std::ranges::any_of(parts, [&](std::string_view part) { return equal_ignoring_case(part, wanted); });
    });
}

std::string_view QueryOptions::later_of(std::string_view one, std::string_view other) const {
    const auto order = [&](std::string_view name) { return has(name) ? values_.at(name).order : 0; };
    if (!has(one) && !has(other)) return "";
    return order(one) >= order(other) ? one : other;
}

void QueryOptions::alias(std::string_view spelling, std::string_view name) {
    if (later_of(name, spelling) == spelling) values_[name] = values_.at(spelling);
}

void QueryOptions::refuse_operands() const {
    if (!operands.empty()) throw SlurmError("Unrecognized option: " + operands.front());
}

}  // namespace gemello
