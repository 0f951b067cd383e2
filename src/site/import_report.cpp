#include "site/import_report.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/hostlist.h"
#include "base/json.h"
#include "base/table.h"
#include "base/text.h"

namespace gemello {
namespace {

constexpr std::array<std::string_view, 3> note_headings{
    "Assumed, or passed over as Slurm would:", "Not modelled, and can change which jobs run, when or where:",
    "Not modelled, and no matter for scheduling:"};

std::int64_t user_count(const Machine& machine) {
    std::set<std::string_view> users;
    for (const Membership& member : machine.accounting.memberships) users.insert(member.user);
    return std::ssize(users);
}

/// Notes that are said together.
struct NoteRow {
    const ImportNote* first = nullptr;
    std::vector<std::string> lines;
    bool values_differ = false;

    [[nodiscard]] std::string place() const {
        if (first->origin.line == 0) return first->origin.file;
        const std::string list = compress_hostlist(lines);
        const std::string bare = lines.size() > 1 ? list.substr(1, list.size() - 2) : list;
        return fmt::format("{}:{}", first->origin.file,
                           bare.size() > 24 ? fmt::format("{} and {} more", lines.front(), lines.size() - 1) : bare);
    }

    [[nodiscard]] std::string text() const {
        const std::string setting =
            values_differ ? first->setting.substr(0, first->setting.find('=')) + "=..." : first->setting;
        if (setting.empty()) return first->remark;
        return fmt::format("{:.300}{}", setting, first->remark.empty() ? "" : "  (" + first->remark + ')');
    }
};

std::vector<TableRow> note_rows(std::span<const ImportNote> notes, ImportNote::Kind kind) {
    std::vector<NoteRow> rows;
    std::map<std::array<std::string, 3>, std::size_t> places;
    for (const ImportNote& note : notes) {
        if (note.kind != kind) continue;
        // These come once for each account or node, each time with a value of its own.
        const std::string key = note.setting.substr(0, note.setting.find('='));
        const bool by_key = is_listed(key, "Description Organization Comment NodeAddr NodeHostname Port File");
        const auto place =
            places.try_emplace({note.origin.file, by_key ? key : note.setting, note.remark}, rows.size()).first;
        if (place->second == rows.size()) rows.push_back({&note});
        NoteRow& row = rows[place->second];
        row.lines.push_back(std::to_string(note.origin.line));
        row.values_differ |= note.setting != row.first->setting;
    }
    std::vector<TableRow> table;
    table.reserve(rows.size());
    for (const NoteRow& row : rows) table.push_back({printable_ascii(row.place()), printable_ascii(row.text())});
    return table;
}

}  // namespace

std::string import_summary(const ImportedSite& site, const std::string& out) {
    const Machine& machine = site.machine;
    std::vector<TableRow> rows;
    for (const bool read : {true, false}) {
        for (const SeenFile& file : site.files) {
            if (file.read == read)
                rows.push_back({read ? "read" : "not read", printable_ascii(file.path), printable_ascii(file.what)});
        }
    }
    return fmt::format("{}: {}, with {}, {}, {}, {} and {}\n\n{}", out, machine.name,
                       counted(machine.nodes.size(), "node"), counted(std::ssize(machine.partitions), "partition"),
                       counted(std::ssize(machine.qos), "QOS", ""),
                       counted(std::ssize(machine.accounting.accounts), "account"),
                       counted(user_count(machine), "user"), format_table(rows, "", "  "));
}

std::string import_notes_text(std::span<const ImportNote> notes) {
    std::string text;
    for (std::size_t kind = 0; kind < note_headings.size(); ++kind) {
        const std::vector<TableRow> rows = note_rows(notes, static_cast<ImportNote::Kind>(kind));
        if (!rows.empty()) text += fmt::format("\n{}\n{}", note_headings[kind], format_table(rows, "", "  "));
    }
    return text;
}

std::string import_json(const ImportedSite& site, const std::string& out) {
    using Json = nlohmann::ordered_json;
    const Machine& machine = site.machine;
    Json json{{"name", machine.name},          {"out", out},
              {"nodes", machine.nodes.size()}, {"partitions", machine.partitions.size()},
              {"qos", machine.qos.size()},     {"accounts", machine.accounting.accounts.size()},
              {"users", user_count(machine)}};
    for (const char* list : {"files", "assumed", "not_modelled"}) json[list] = Json::array();
    for (const SeenFile& file : site.files)
        json["files"].push_back({{"path", file.path}, {"read", file.read}, {"what", file.what}});
    const auto or_null = [](const auto& value, bool present) { return present ? Json(value) : Json(); };
    for (const ImportNote& note : site.notes) {
        Json item{{"file", or_null(note.origin.file, !note.origin.file.empty())},
                  {"line", or_null(note.origin.line, note.origin.line > 0)}};
        const bool assumed = note.kind == ImportNote::Kind::assumption;
        if (!assumed)
            item.update({{"setting", note.setting}, {"affects_scheduling", note.kind == ImportNote::Kind::scheduling}});
        item["remark"] = or_null(note.remark, !note.remark.empty());
        json[assumed ? "assumed" : "not_modelled"].push_back(std::move(item));
    }
    return json_text(json);
}

}  // namespace gemello
