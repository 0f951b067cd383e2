#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "machine/budget.h"
#include "machine/read.h"

namespace gemello {
namespace {

constexpr std::size_t max_command_bytes = 64 << 10;

Budget read_budget(Section& section, const Machine& machine) {
    Budget budget{.name = section.name()};
    budget.partitions = read_references(section, "partitions", "partition", machine.partitions);
    section.real("core_hours", budget.core_hours);
    section.integer("months", budget.months, 1, 1200);
    Section accounts = section.table("accounts");
    for (const Value& account : accounts.value().items) {
        accounts.check_name(account.key, account.key);
        // Slurm keeps account names in lower case.
        accounts.real(account.key, budget.accounts.emplace_back(to_lower(account.key), 0).second);
    }
    section.finish({"partitions", "core_hours"});
    for (const PartitionId partition : budget.partitions) {
        if (const Budget* other = budget_of(machine, partition)) {
            throw section.error("partitions", fmt::format("{} already draws on the budget {}",
                                                          machine.partitions[partition].name, other->name));
        }
    }
    return budget;
}

SiteCommand read_command(Section& section) {
    SiteCommand command{.name = section.name()};
    section.choice("kind", command.kind, command_kind_names);
    command.script = section.scalar("script").value_or("");
    section.finish();
    if (command.script.size() > max_command_bytes) throw section.error("script", "is longer than the limit of 64 KiB");
    if (command.kind == SiteCommand::Kind::script && !section.has("script"))
        throw section.error("", "a command needs a kind, or a script");
    if (command.kind != SiteCommand::Kind::script && section.has("script"))
        throw section.conflict("script", "kind", "a command has a kind or a script, not both");
    return command;
}

}  // namespace

void read_site(Section section, Machine& machine) {
    SiteRules& site = machine.site;
    site.route = read_references(section, "route", "partition", machine.partitions);
    section.integer("cores_kept_per_gpu", site.cores_kept_per_gpu, 0, 65'533);
    section.flag("whole_node_gets_all_memory", site.whole_node_gets_all_memory);
    section.text("default_account_notice", site.default_account_notice);
    section.text("account_refusal", site.account_refusal);
    site.mpi_default = section.names("mpi_default");
    site.binds_tasks = true;
    section.flag("binds_tasks", site.binds_tasks);
    section.flag("offline_nodes", site.offline_nodes);
    section.finish();
    const std::vector<std::string> bootstraps{"pmi2", "pmix"};
    for (const std::string& type : site.mpi_default) {
        if (std::ranges::count(bootstraps, type) == 0)
            throw section.error("mpi_default", unknown("MPI bootstrap", type, bootstraps));
    }
}

void read_budgets(const Section& budgets, Machine& machine) {
    for (Section& section : budgets.entries("budget")) machine.budgets.push_back(read_budget(section, machine));
}

void read_commands(const Section& commands, Machine& machine) {
    for (Section& section : commands.entries("command")) machine.commands.push_back(read_command(section));
}

void read_login(Section section, Machine& machine) {
    Login& login = machine.login;
    const auto first = std::ranges::find(machine.node_types, NodeRole::login, &NodeType::role);
    if (first != machine.node_types.end()) login.host = machine.nodes[first->nodes.first];
    section.name("host", login.host);
    section.duration("certificate_life", login.certificate_life, Seconds(1), std::chrono::days(3650));
    read_folder(section, "tmpdir", login.tmpdir, {});
    section.flag("sh_is_bash", login.sh_is_bash);
    section.finish();
    if (login.host.size() > max_host_name_bytes) throw section.error("host", "is longer than a host name's 64 bytes");
}

}  // namespace gemello
