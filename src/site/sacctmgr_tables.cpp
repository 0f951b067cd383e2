#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "site/accounting_keys.h"
#include "site/sacctmgr_reader.h"

namespace gemello {
namespace {

/// The first character of a line of titles that could part them; a blank if none does.
char title_delimiter(std::string_view line) {
    const std::size_t at = trim(line).find_first_of("|;,\t");
    return at == std::string_view::npos ? ' ' : trim(line)[at];
}

std::vector<std::string> table_titles(std::string_view line) {
    std::vector<std::string> titles;
    for (const std::string_view title : split(trim(line), title_delimiter(line)))
        titles.push_back(accounting_key(trim(title)));
    return titles;
}

bool has_title(const std::vector<std::string>& titles, std::string_view wanted) {
    return std::ranges::any_of(titles, [wanted](const std::string& title) { return is_listed(title, wanted); });
}

}  // namespace

bool AccountingTableReader::recognises(std::string_view line) {
    const bool has_names = std::ranges::any_of(
        std::array{"name", "user", "account"},
        [lower = to_lower(line)](const char* word) { return lower.find(word) != std::string::npos; });
    if (!has_names || line.find_first_of("=$0123456789") != std::string_view::npos) return false;
    const std::vector<std::string> titles = table_titles(line);
    if (has_title(titles, "JobID* Submit Elapsed State ST Start show list") || has_title(titles, "sacctmgr sshare"))
        return false;
    const bool has_policy =
        has_title(titles, "Priority Fairshare RawUsage QOS DefaultAccount Flags Max* Grp* UsageFactor Preempt*");
    return has_policy && (has_title(titles, "Name") || has_title(titles, "User") || has_title(titles, "Account"));
}

bool AccountingTableReader::read(const SiteLine& line) {
    if (recognises(line.text)) {
        delimiter_ = title_delimiter(line.text);
        if (delimiter_ == ' ') config_.padded_tables.push_back(line.origin);
        config_.has_tables |= delimiter_ != ' ';
        columns_ = delimiter_ == ' ' ? std::vector<std::string>() : table_titles(line.text);
        lineage_.clear();
        return true;
    }
    if (line.text.find(delimiter_) == std::string::npos) columns_.clear();
    if (columns_.empty()) return false;
    const std::vector<std::string_view> cells = split(line.text, delimiter_);
    if (std::ranges::all_of(cells, [](std::string_view cell) { return trim(cell).empty(); })) return true;
    // Blanks at the end of a line may have been trimmed, and tabs with them.
    if (cells.size() != columns_.size() && delimiter_ != '\t') {
        throw line.origin.error(fmt::format("this row has {}, but its table has {}",
                                            counted(std::ssize(cells), "value"),
                                            counted(std::ssize(columns_), "column")));
    }
    add_row(cells, line.origin);
    return true;
}

void AccountingTableReader::add_row(const std::vector<std::string_view>& cells, const Origin& origin) {
    const bool is_usage = has_title(columns_, "RawUsage");
    SacctmgrEdit edit{is_usage ? SacctmgrEdit::Verb::note_usage : SacctmgrEdit::Verb::add, SacctmgrEdit::Entity::qos,
                      origin};
    std::string_view account;
    std::string_view user;
    for (std::size_t at = 0; at < std::min(cells.size(), columns_.size()); ++at) {
        const std::string& key = columns_[at];
        const std::string_view value = trim(cells[at]);
        if (key == "Account") account = cells[at];
        if (key == "User") user = value;
        if (value.empty() || is_listed(key, "Account User ")) continue;
        // sshare has its own figures beside the shares, one of which is also called FairShare.
        const bool is_shares =
            key == "Fairshare" && parse_number<double>(value).has_value() == parse_number(value).has_value();
        if (!is_usage || is_shares || is_listed(key, "RawUsage Partition Cluster"))
            add_to_edit(edit, {key, std::string(value), origin});
    }
    if (has_title(columns_, "Account User")) return add_association(std::move(edit), account, user);
    config_.accounting.push_back(std::move(edit));
}

void AccountingTableReader::add_association(SacctmgrEdit edit, std::string_view account, std::string_view user) {
    const Origin origin = edit.origin;
    const std::string name(trim(account));
    if (!user.empty()) {
        edit.entity = SacctmgrEdit::Entity::user;
        edit.where.set({"Name", std::string(user), origin});
        if (!name.empty()) edit.where.set({"Account", name, origin});
        if (name.empty()) edit.verb = SacctmgrEdit::Verb::modify;
        std::erase_if(edit.settings, [](const SiteSetting& each) { return each.is("Parent"); });
    } else {
        if (name.empty()) throw origin.error("this row names neither an account nor a user");
        edit.entity = SacctmgrEdit::Entity::account;
        edit.where.set({"Name", name, origin});
        const std::size_t depth = account.find_first_not_of(' ');
        lineage_.resize(std::min(depth, lineage_.size()));
        if (!lineage_.empty()) edit.settings.push_back({"Parent", lineage_.back(), origin});
        lineage_.push_back(name);
    }
    config_.accounting.push_back(std::move(edit));
}

}  // namespace gemello
