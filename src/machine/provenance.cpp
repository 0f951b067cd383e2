#include "machine/provenance.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "machine/section.h"

namespace gemello {
namespace {

constexpr std::string_view from_prefix = "from_";

/// A table is never a note, so a partition or a user can have one of these names.
bool is_note(const Value& value) {
    return value.kind != Value::Kind::table && (value.key == "source" || value.key == assumed_source ||
                                                value.key == "site_only" || value.key.starts_with(from_prefix));
}

/// The keys at the top that say what the file is, rather than what the machine is like.
bool is_heading(std::string_view key) {
    return key == "format" || key == "name" || key == "description";
}

/// The file's `sources` table, and what is asked of its figures.
class Tracer {
public:
    explicit Tracer(const Value& document) {
        Section top(document, "");
        top.flag("require_sources", required_);
        Section table = top.table("sources");
        for (const Value& item : table.value().items) {
            names_.push_back(item.key);
            table.text(item.key, citations_.emplace_back());
        }
    }

    void trace(Value& table, const std::string& path) const {
        for (const Value& item : table.items) {
            if (is_note(item) && !item.removed) apply(item, table, path);
        }
        std::erase_if(table.items, is_note);
        for (Value& item : table.items) {
            if (item.source.empty()) item.source = table.source;
            if (item.kind == Value::Kind::table) {
                trace(item, dotted(path, item.key));
            } else if (item.place.is_override) {
                item.source = override_source;
            } else if (required_ && item.source.empty() && !(path.empty() && is_heading(item.key))) {
                throw item.place.error(dotted(path, item.key) +
                                       " has no source: give its table a source, or list it in assumed");
            }
        }
    }

private:
    /// `paper, table 2` is the citation of `paper`, followed by `, table 2`.
    [[nodiscard]] std::string cite(std::string_view reference, const Value& note, const std::string& path) const {
        const std::string_view name = reference.substr(0, reference.find(','));
        const auto found = std::ranges::find(names_, name);
        if (found != names_.end())
            return citations_[found - names_.begin()] + std::string(reference.substr(name.size()));
        if (reference == assumed_source || (names_.empty() && note.key == "source")) return std::string(reference);
        throw note.place.error(fmt::format("{}: {}", dotted(path, note.key), unknown("source", name, names_)));
    }

    void apply(const Value& note, Value& table, const std::string& path) const {
        if (note.key == "source") {
            std::string reference;
            Section(table, path).text("source", reference);
            table.source = cite(reference, note, path);
        } else if (note.key == "site_only" && (note.text == "true" || note.text == "false")) {
            table.site_only = note.text == "true";
        } else {
            for (const std::string& key : note.words()) mark(note, table, key, path);
        }
    }

    void mark(const Value& note, Value& table, const std::string& key, const std::string& path) const {
        Value* target = table.find(key);
        if (target == nullptr) {
            // If the key itself is misspelt, this is the first that is seen of it.
            const auto keys = table.keys();
            const auto other = nearest(key, keys);
            throw note.place.error(
                fmt::format("{} lists \"{:.80}\", which the table does not have{}", dotted(path, note.key), key,
                            other ? fmt::format("; line {} has \"{}\"", table.find(*other)->place.line, *other) : ""));
        }
        if (note.key == "site_only") {
            target->site_only = true;
        } else {
            target->source =
                cite(note.key == assumed_source ? note.key : note.key.substr(from_prefix.size()), note, path);
        }
    }

    bool required_ = false;
    std::vector<std::string> names_;
    std::vector<std::string> citations_;
};

void collect(const Value& table, const std::string& path, std::vector<Figure>& figures) {
    for (const Value& item : table.items) {
        if (item.kind == Value::Kind::table) {
            collect(item, dotted(path, item.key), figures);
        } else if (!path.empty() || !is_heading(item.key)) {
            const std::string text = item.kind == Value::Kind::list ? join(item.words(), ",") : item.text;
            figures.push_back({dotted(path, item.key), text, item.source});
        }
    }
}

}  // namespace

void trace_sources(Value& document) {
    const Tracer tracer(document);
    std::erase_if(document.items,
                  [](const Value& item) { return item.key == "sources" || item.key == "require_sources"; });
    tracer.trace(document, "");
}

std::string summarize_sources(const Value& table) {
    std::vector<std::string> parts;
    if (!table.source.empty()) parts.push_back(table.source);
    std::vector<Figure> figures = collect_figures(table);
    std::erase_if(figures, [&](const Figure& figure) { return figure.source == table.source; });
    std::ranges::stable_sort(figures, {}, &Figure::source);
    for (std::size_t at = 0; at < figures.size(); ++at) {
        if (at > 0 && figures[at].source == figures[at - 1].source) {
            parts.back() += ", " + figures[at].key;
        } else {
            parts.push_back(fmt::format("{}: {}", figures[at].source, figures[at].key));
        }
    }
    return join(parts, "; ");
}

std::vector<Figure> collect_figures(const Value& document) {
    std::vector<Figure> figures;
    collect(document, "", figures);
    return figures;
}

}  // namespace gemello
