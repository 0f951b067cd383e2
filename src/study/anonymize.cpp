#include "study/anonymize.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/json.h"
#include "base/json_object.h"
#include "base/text.h"
#include "machine/document.h"
#include "machine/provenance.h"
#include "trace/anonymous_trace.h"

namespace gemello {
namespace {

/// JSON's strings are TOML's too.
std::string toml_string(const std::string& text) {
    return compact_json(text);
}

std::string toml_key(const std::string& key) {
    return is_plain_name(key) && key.find('.') == std::string::npos ? key : toml_string(key);
}

std::string toml_value(const Value& value) {
    if (value.kind == Value::Kind::scalar) {
        const auto number = parse_number(value.text);
        const bool bare =
            value.text == "true" || value.text == "false" || (number && std::to_string(*number) == value.text);
        return bare ? value.text : toml_string(value.text);
    }
    const bool table = value.kind == Value::Kind::table;
    std::vector<std::string> items;
    items.reserve(value.items.size());
    for (const Value& item : value.items) items.push_back((table ? toml_key(item.key) + " = " : "") + toml_value(item));
    return table ? "{ " + join(items, ", ") + " }" : '[' + join(items, ", ") + ']';
}

/// The tables at the top get headings, and all below them are written in line.
std::string toml_text(const Value& document) {
    std::string head;
    std::string tables;
    for (const Value& top : document.items) {
        if (top.kind != Value::Kind::table) {
            head += fmt::format("{} = {}\n", toml_key(top.key), toml_value(top));
            continue;
        }
        tables += fmt::format("\n[{}]\n", toml_key(top.key));
        for (const Value& item : top.items) tables += fmt::format("{} = {}\n", toml_key(item.key), toml_value(item));
    }
    return head + tables;
}

/// Gives a machine file the pseudonyms, and leaves out all that a replay does not read and that could hold a name.
class MachineMask {
public:
    MachineMask(const Machine& machine, Pseudonyms& names) : machine_(machine), names_(names) {}

    [[nodiscard]] std::string apply(const MachineSource& source) {
        Value document = parse_document(source.file, source.text);
        for (const std::string& assignment : source.overrides) apply_override(document, assignment);
        static_cast<void>(trace_sources(document));
        erase_flagged(document, &Value::removed);
        drop(document, {"description", "sources", "require_sources", "file_systems", "areas", "modules", "budgets",
                        "commands", "login", "measurements"});
        drop(table(document, "contention"), {"area"});
        drop(table(document, "power"), {"prices"});
        drop(table(document, "site"), {"default_account_notice", "account_refusal"});
        rename_accounts(table(document, "accounts"));
        set(table(document, "accounting"), "default_account", names_.account(machine_.accounting.default_account));
        for (Value& user : table(document, "users").items) {
            user.key = names_.users(user.key);
            for (Value& membership : user.items) membership.key = names_.account(membership.key);
        }
        for (Value& partition : table(document, "partitions").items) {
            for (const char* key : {"allow_accounts", "deny_accounts"}) rename_list(partition, key, false);
        }
        for (Value& reservation : table(document, "reservations").items) {
            reservation.key = names_.reservations(reservation.key);
            rename_list(reservation, "users", true);
            rename_list(reservation, "accounts", false);
        }
        if (Value* outages = table(document, "failures").find("outages")) {
            for (Value& outage : outages->items) drop(outage, {"reason"});
        }
        std::erase_if(document.items,
                      [](const Value& item) { return item.kind == Value::Kind::table && item.items.empty(); });
        return toml_text(document);
    }

private:
    static Value& table(Value& parent, const std::string& key) {
        Value* found = parent.find(key);
        return found != nullptr ? *found : parent.items.emplace_back(Value{.key = key});
    }

    static void set(Value& parent, const std::string& key, std::string text) {
        table(parent, key) = {Value::Kind::scalar, key, std::move(text)};
    }

    static void drop(Value& parent, std::initializer_list<std::string_view> keys) {
        std::erase_if(parent.items, [&](const Value& item) { return std::ranges::count(keys, item.key) > 0; });
    }

    void rename_list(Value& parent, const std::string& key, bool users) {
        const Value* list = parent.find(key);
        if (list == nullptr) return;
        std::vector<std::string> words = list->words();
        for (std::string& word : words) {
            const std::string sign = word.starts_with('-') ? "-" : "";
            word.replace(sign.size(), word.npos,
                         users ? names_.users(word.substr(sign.size())) : names_.account(word.substr(sign.size())));
        }
        set(parent, key, join(words, ","));
    }

    /// An account adopts others by the start of their names, so each that the trace has is named in full instead.
    void rename_accounts(Value& accounts) {
        const std::map<std::string, std::size_t> traced(names_.accounts.numbers().begin(),
                                                        names_.accounts.numbers().end());
        for (Value& account : accounts.items) {
            account.key = names_.account(account.key);
            rename_list(account, "parent", false);
            const Value* adopts = account.find("adopts");
            if (adopts == nullptr) continue;
            std::vector<std::string> adopted;
            for (const std::string& start : adopts->words()) {
                for (const auto& entry : traced) {
                    if (entry.first.starts_with(to_lower(start))) adopted.push_back(names_.account(entry.first));
                }
            }
            adopted.empty() ? drop(account, {"adopts"}) : set(account, "adopts", join(adopted, ","));
        }
    }

    const Machine& machine_;
    Pseudonyms& names_;
};

/// Whether the machine has a rule for one of the trace's names.
bool knows_a_name(const Machine& machine, const Pseudonyms& names) {
    const auto is_user = [&](const std::string& name) {
        return names.users.has(name.substr(name.starts_with('-') ? 1 : 0));
    };
    const auto is_account = [&](const std::string& name) {
        return names.accounts.has(to_lower(name.substr(name.starts_with('-') ? 1 : 0)));
    };
    const auto adopts = [&](const std::string& start) {
        return std::ranges::any_of(names.accounts.numbers(),
                                   [&](const auto& entry) { return entry.first.starts_with(to_lower(start)); });
    };
    using std::ranges::any_of;
    return any_of(machine.accounting.memberships, is_user, &Membership::user) ||
           any_of(machine.accounting.accounts,
                  [&](const Account& account) { return is_account(account.name) || any_of(account.adopts, adopts); }) ||
           any_of(machine.partitions,
                  [&](const Partition& partition) {
                      return any_of(partition.allow_accounts, is_account) ||
                             any_of(partition.deny_accounts, is_account);
                  }) ||
           any_of(machine.reservations,
                  [&](const PlannedReservation& reservation) { return names.reservations.has(reservation.name); });
}

}  // namespace

ReplayResult anonymize(const AnonymizeOptions& options) {
    std::error_code missing;
    for (const std::string* out : {&options.out, &options.machine_out}) {
        for (const std::string* in : {&options.trace.path, &options.machine.name}) {
            if (std::filesystem::equivalent(*out, *in, missing))
                throw Error(*out, 0, "it is an input, which would be lost; name another file");
        }
    }
    const auto resolved = [&](const std::string& path) {
        return std::filesystem::weakly_canonical(std::filesystem::absolute(path, missing), missing);
    };
    const std::filesystem::path trace_out = resolved(options.out);
    if (options.out == options.machine_out || (!trace_out.empty() && trace_out == resolved(options.machine_out)))
        throw Error("--out and --machine-out name the same file");
    const MachineSource source = find_machine(options.machine);
    const Machine machine = parse_machine(source);
    Pseudonyms names;
    OutputFile out(options.out);
    const std::int64_t rows = write_anonymous_trace(options.trace.path, reading_for(options.trace).dates, names, out);
    std::string text = fmt::format("Wrote {} to {}.\n", counted(rows, "row"), options.out);
    const bool needs_machine = knows_a_name(machine, names);
    if (!options.machine_out.empty()) {
        write_whole(options.machine_out, MachineMask(machine, names).apply(source));
        text += fmt::format("Wrote {}, with the same pseudonyms, to {}.\n", machine.name, options.machine_out);
    } else if (needs_machine) {
        text += fmt::format(
            "{} knows some of its users, accounts or reservations by name. For the same schedule, write "
            "the machine too, with --machine-out FILE.toml.\n",
            machine.name);
    }
    out.commit();
    return {json_text({{"rows", rows}, {"machine_knows_names", needs_machine}}), text};
}

}  // namespace gemello
