#include "site/conf_reader.h"

#include <fmt/core.h>
#include <glob.h>

#include <algorithm>
#include <array>

#include "base/line_reader.h"
#include "base/replace.h"
#include "base/text.h"
#include "machine/document.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t max_site_file_bytes = 256 << 20;
constexpr std::size_t max_site_file_lines = 4'000'000;
constexpr std::size_t max_includes = 10'000;
constexpr std::string_view conf_blanks = " \t\r\v\f";

/// Where a `#` that has no `\` before it starts a comment.
std::size_t comment_start(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '#') return at;
        if (text[at] == '\\') ++at;
    }
    return text.size();
}

std::string_view cut_front(std::string_view& text, std::size_t size) {
    const std::string_view front = text.substr(0, size);
    text.remove_prefix(front.size());
    return front;
}

bool skip_blanks(std::string_view& text) {
    return !cut_front(text, text.find_first_not_of(conf_blanks)).empty();
}

std::string cut_value(std::string_view& text, bool may_be_empty, const Origin& origin) {
    const bool apart = skip_blanks(text);
    if (text.starts_with('"')) {
        const std::size_t close = text.find('"', 1);
        if (close == std::string_view::npos) throw origin.error("a quote is not closed");
        return std::string(cut_front(text, close + 1).substr(1, close - 1));
    }
    const std::size_t end = text.find_first_of(conf_blanks);
    // In `Nodes= State=UP`, the next word is the next setting.
    if (apart && may_be_empty && text.find('=') < end) return "";
    return std::string(cut_front(text, end));
}

std::vector<SiteSetting> settings_in(std::string_view text, const Origin& origin) {
    std::vector<SiteSetting> settings;
    for (skip_blanks(text); !text.empty(); skip_blanks(text)) {
        const std::string_view key = cut_front(text, text.find_first_of("= \t"));
        const bool apart = skip_blanks(text);
        if (!is_plain_name(key) || cut_front(text, 1) != "=")
            throw origin.error(fmt::format("\"{:.60}\" is not a setting of the form Key=Value", printable_ascii(key)));
        const std::string value = cut_value(text, !apart && !settings.empty(), origin);
        settings.push_back({std::string(key), replaced(value, {{"\\#", "#"}}), origin});
    }
    return settings;
}

std::vector<fs::path> files_matching(const fs::path& folder, const fs::path& pattern) {
    const std::string literal = replaced(folder.string(), {{"*", "\\*"}, {"?", "\\?"}, {"[", "\\["}, {"\\", "\\\\"}});
    glob_t found{};
    std::vector<fs::path> files;
    if (glob((literal / pattern).c_str(), 0, nullptr, &found) == 0)
        files.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    std::error_code ignored;
    std::erase_if(files, [&](const fs::path& file) { return !fs::is_regular_file(file, ignored); });
    for (fs::path& file : files) file = file.lexically_normal();
    return files;
}

/// With today's spelling of each key, on top of the defaults.
SiteRecord record_of(std::vector<SiteSetting> settings, const SiteRecord& defaults = {}) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 3> old_keys{
        {{"Procs", "CPUs"}, {"Feature", "Features"}, {"Shared", "OverSubscribe"}}};
    SiteRecord record{settings.front(), defaults.settings};
    for (SiteSetting& setting : std::span(settings).subspan(1)) {
        for (const auto& [old, key] : old_keys) {
            if (setting.is(old)) setting.key = key;
        }
        record.set(std::move(setting));
    }
    return record;
}

}  // namespace

std::vector<SiteLine> read_site_lines(const fs::path& path, std::size_t most) {
    LineReader reader(path);
    std::vector<SiteLine> lines;
    std::size_t bytes = 0;
    bool continued = false;
    while (const auto line = reader.next()) {
        bytes += line->size() + 1;
        if (bytes > max_site_file_bytes)
            throw reader.error("a file of a site's configuration can have at most 256 MiB");
        const std::string_view bare = line->substr(0, comment_start(*line));
        if (!continued) {
            if (trim(bare).empty()) continue;
            if (lines.size() == most) break;
            if (lines.size() == max_site_file_lines)
                throw reader.error("a file of a site's configuration can have at most 4,000,000 lines of settings");
            lines.push_back({"", {path.string(), reader.line()}});
        }
        continued = trim(bare).ends_with('\\');
        lines.back().text += continued ? bare.substr(0, bare.rfind('\\')) : *line;
        if (lines.back().text.size() > max_line_bytes) throw reader.error("a line can have at most 1 MiB");
    }
    return lines;
}

bool ConfReader::is_open(const fs::path& path) const {
    std::error_code ignored;
    return std::ranges::any_of(open_, [&](const fs::path& other) { return fs::equivalent(path, other, ignored); });
}

/// A copy of a site's folder is elsewhere, so ever shorter ends of a path are tried in it, and the path itself last.
std::vector<fs::path> ConfReader::files_named(std::string pattern, const Origin& origin) const {
    if (const SiteSetting* name = config_.settings.find("ClusterName"))
        pattern = replaced(pattern, {{"%c", to_lower(name->value)}});
    const bool is_glob = pattern.find_first_of("*?[") != std::string::npos;
    const fs::path path = fs::path(pattern).relative_path();
    for (auto first = path.begin(); first != path.end(); ++first) {
        fs::path end;
        for (auto part = first; part != path.end(); ++part) end /= *part;
        std::vector<fs::path> files = files_matching(folder_, end);
        // Such an end as `*.conf` has lost the folder that it meant.
        if (is_glob && std::ranges::any_of(files, [&](const fs::path& file) { return is_open(file); })) continue;
        if (!files.empty()) return files;
    }
    std::vector<fs::path> files = files_matching(fs::path(origin.file).parent_path(), pattern);
    if (files.empty() && !is_glob)
        throw origin.error(
            fmt::format("Include: {} is not there; copy it into {}", printable_ascii(pattern), folder_.string()));
    if (files.empty()) config_.notes.assume(origin, fmt::format("Include {} matches no file", pattern));
    return files;
}

void ConfReader::read(const std::vector<SiteLine>& lines, const Statement& add) {
    if (lines.empty()) return;
    open_.emplace_back(lines.front().origin.file);
    for (const SiteLine& line : lines) {
        std::string_view text = trim(std::string_view(line.text).substr(0, comment_start(line.text)));
        if (!equal_ignoring_case(text.substr(0, text.find_first_of(conf_blanks)), "include")) {
            if (auto settings = settings_in(text, line.origin); !settings.empty()) add(std::move(settings));
            continue;
        }
        text.remove_prefix(std::string_view("include").size());
        for (const fs::path& file : files_named(cut_value(text, false, line.origin), line.origin)) {
            if (is_open(file)) throw line.origin.error(fmt::format("Include: {} includes itself", file.string()));
            if (open_.size() > max_nesting)
                throw line.origin.error(fmt::format("Include: more than {} levels of files", max_nesting));
            if (++includes_ > max_includes)
                throw line.origin.error(fmt::format("Include: more than {} files", with_commas(max_includes)));
            if (std::ranges::count(included_, file) == 0) included_.push_back(file);
            read(read_site_lines(file), add);
        }
    }
    open_.pop_back();
}

void ConfReader::add_statement(std::vector<SiteSetting> settings) {
    std::span<SiteSetting> rest = settings;
    const auto record = [&](const SiteRecord& defaults = {}) {
        return record_of({std::move_iterator(rest.begin()), std::move_iterator(rest.end())}, defaults);
    };
    const auto add_record = [&](std::vector<SiteRecord>& records, SiteRecord& defaults) {
        SiteRecord whole = record(defaults);
        (whole.head.says("DEFAULT") ? defaults : records.emplace_back()) = std::move(whole);
    };
    for (; !rest.empty(); rest = rest.subspan(1)) {
        const SiteSetting& first = rest.front();
        if (first.is("NodeName")) return add_record(config_.nodes, default_node_);
        if (first.is("PartitionName")) return add_record(config_.partitions, default_partition_);
        if (first.is("NodeSet")) return config_.node_sets.push_back(record());
        if (first.is("DownNodes")) return config_.down_nodes.push_back(record());
        if (first.is("FrontendName")) return config_.notes.harmless(first);
        if (first.is("SlurmctldHost")) {
            config_.notes.harmless(first);
        } else {
            config_.settings.set(first);
        }
    }
}

void ConfReader::read_slurm_conf(const std::vector<SiteLine>& lines) {
    read(lines, [this](std::vector<SiteSetting> settings) { add_statement(std::move(settings)); });
}

void ConfReader::read_gres_conf(const std::vector<SiteLine>& lines) {
    read(lines, [this](std::vector<SiteSetting> settings) { config_.gres.push_back({{}, std::move(settings)}); });
}

void ConfReader::read_topology_conf(const std::vector<SiteLine>& lines) {
    read(lines, [this](std::vector<SiteSetting> settings) {
        if (settings.front().is("SwitchName")) return config_.switches.push_back(record_of(std::move(settings)));
        config_.notes.unmodelled(settings.front(), "only a tree of switches is modelled");
    });
}

}  // namespace gemello
