#include "machine/footnotes.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace gemello {

Footnotes::Footnotes(std::span<const Figure> figures) {
    for (const Figure& figure : figures) {
        const std::string& work = figure.source.work;
        by_key_.emplace(figure.key, &figure);
        if (work == assumed_source) {
            any_assumed_ = true;
        } else if (work == override_source) {
            any_overridden_ = true;
        } else if (!work.empty() && numbers_.emplace(work, works_.size() + 1).second) {
            works_.emplace_back(work);
        }
    }
}

std::vector<const Figure*> Footnotes::under(std::string_view key) const {
    if (const auto exact = by_key_.find(key); exact != by_key_.end()) return {exact->second};
    const std::string prefix = std::string(key) + '.';
    std::vector<const Figure*> found;
    for (auto at = by_key_.lower_bound(prefix); at != by_key_.end() && at->first.starts_with(prefix); ++at) {
        found.push_back(at->second);
    }
    return found;
}

std::string Footnotes::mark(std::string text, std::string_view table, std::string_view key) const {
    std::vector<const Figure*> figures = under(fmt::format("{}.{}", table, key));
    // A node type has the hardware of the one that it is `like`, and so its sources.
    for (std::string heir(table);
         figures.empty() && !key.starts_with("slurm") && by_key_.contains(dotted(heir, "like"));) {
        heir = dotted("node_types", by_key_.at(dotted(heir, "like"))->value);
        figures = under(fmt::format("{}.{}", heir, key));
    }
    const auto any_from = [&figures](std::string_view work) {
        return std::ranges::any_of(figures, [work](const Figure* figure) { return figure->source.work == work; });
    };
    if (text.empty()) return text;
    if (any_from(assumed_source)) text += '*';
    if (any_from(override_source)) text += '!';
    return text;
}

std::string Footnotes::references(std::string_view table) const {
    std::set<std::size_t> used;
    for (const Figure* figure : under(table)) {
        if (const auto number = numbers_.find(figure->source.work); number != numbers_.end())
            used.insert(number->second);
    }
    return used.empty() ? "" : fmt::format("[{}]", fmt::join(used, ","));
}

std::string Footnotes::cite(const Citation& source) const {
    const auto number = numbers_.find(source.work);
    return number == numbers_.end() ? source.work : fmt::format("[{}] {}", number->second, source.where);
}

std::string Footnotes::works() const {
    std::string text;
    for (const std::string_view work : works_) text += fmt::format("[{}] {}\n", numbers_.at(work), work);
    return text;
}

std::string Footnotes::legend() const {
    return works() + (any_assumed_ ? "*   assumed, not published; --sources gives the source of every figure\n" : "") +
           (any_overridden_ ? "!   changed by --set\n" : "");
}

}  // namespace gemello
