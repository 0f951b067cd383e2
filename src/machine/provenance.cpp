#include "machine/provenance.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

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

    void trace(Value& table, const std::string& path) {
        for (const Value& item : table.items) {
            try {
                if (is_note(item) && !item.removed && !fault_) apply(item, table, path);
            } catch (const Error& error) {
                fault_ = error;
            }
        }
        std::erase_if(table.items, is_note);
        for (Value& item : table.items) {
            if (!item.source) item.source = table.source;
            if (item.kind == Value::Kind::table) {
                trace(item, dotted(path, item.key));
            } else if (item.place.is_override) {
                item.source = std::make_shared<Citation>(Citation{std::string(override_source)});
            } else if (required_ && !item.source && !fault_ && !(path.empty() && is_heading(item.key))) {
                fault_ = item.place.error(dotted(path, item.key) +
                                          " has no source: give its table a source, or list it in assumed");
            }
        }
    }

    [[nodiscard]] const std::optional<Error>& fault() const { return fault_; }

private:
    /// `paper, table 2` is the work that the file calls `paper`, at `table 2`.
    [[nodiscard]] std::shared_ptr<Citation> cite(std::string_view reference, const Value& note,
                                                 const std::string& path) const {
        const std::size_t comma = std::min(reference.find(','), reference.size());
        const std::string_view name = reference.substr(0, comma);
        const auto found = std::ranges::find(names_, name);
        if (found != names_.end()) {
            const std::string_view where = trim(reference.substr(std::min(comma + 1, reference.size())));
            return std::make_shared<Citation>(Citation{citations_[found - names_.begin()], std::string(where)});
        }
        if (reference == assumed_source || (names_.empty() && note.key == "source")) {
            return std::make_shared<Citation>(Citation{std::string(reference)});
        }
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
            throw note.place.error(fmt::format("{}: {}", dotted(path, note.key), unknown("key", key, table.keys())));
        }
        if (note.key == "site_only") {
            target->site_only = true;
        } else {
            target->source =
                cite(note.key == assumed_source ? note.key : note.key.substr(from_prefix.size()), note, path);
        }
    }

    bool required_ = false;
    std::optional<Error> fault_;
    std::vector<std::string> names_;
    std::vector<std::string> citations_;
};

void collect(const Value& table, const std::string& path, std::vector<Figure>& figures) {
    for (const Value& item : table.items) {
        if (item.kind == Value::Kind::table) {
            collect(item, dotted(path, item.key), figures);
        } else if (!path.empty() || !is_heading(item.key)) {
            const std::string text = item.kind == Value::Kind::list ? join(item.words(), ",") : item.text;
            figures.push_back({dotted(path, item.key), text, item.source ? *item.source : Citation()});
        }
    }
}

}  // namespace

std::optional<Error> trace_sources(Value& document) {
    Tracer tracer(document);
    std::erase_if(document.items,
                  [](const Value& item) { return item.key == "sources" || item.key == "require_sources"; });
    tracer.trace(document, "");
    return tracer.fault();
}

std::string summarize_sources(const Value& table) {
    const std::string own = table.source ? table.source->text() : "";
    std::map<std::string, std::vector<std::string>> exceptions;
    for (const Figure& figure : collect_figures(table)) {
        if (figure.source.text() != own) exceptions[figure.source.text()].push_back(figure.key);
    }
    std::vector<std::string> parts;
    if (!own.empty()) parts.push_back(own);
    for (const auto& [source, keys] : exceptions) parts.push_back(fmt::format("{}: {}", source, join(keys, ", ")));
    return join(parts, "; ");
}

std::vector<Figure> collect_figures(const Value& document) {
    std::vector<Figure> figures;
    collect(document, "", figures);
    return figures;
}

}  // namespace gemello
