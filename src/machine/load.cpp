#include "machine/load.h"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

#include "base/text.h"
#include "machine/built_in.h"
#include "machine/provenance.h"
#include "machine/read.h"

namespace gemello {
namespace {

constexpr std::string_view built_in_mark = " (built in)";
constexpr std::string_view flat_file = "the flat machine";

constexpr std::int64_t format_version = 1;

/// This comes before all else, as a newer file would otherwise be refused for its newer keys.
void check_format(const Value& document) {
    Section top(document, "");
    std::int64_t version = 0;
    top.integer("format", version, 1, max_setting);
    if (version > format_version) {
        throw top.error("format", fmt::format("{} needs a newer gemello; this one reads {}", version, format_version));
    }
}

/// Refuses a misspelt table before anything misses it.
void check_top(Section top) {
    for (const char* key : {"format",       "name",
                            "description",  "default_partition",
                            "sources",      "require_sources",
                            "node_types",   "partitions",
                            "qos",          "accounting",
                            "accounts",     "users",
                            "priority",     "scheduling",
                            "site",         "fabric",
                            "file_systems", "areas",
                            "modules",      "budgets",
                            "commands",     "login",
                            "preemption",   "licenses",
                            "switches",     "reservations",
                            "failures",     "require_partition",
                            "contention",   "measurements",
                            "power"}) {
        top.allow(key);
    }
    top.finish();
    if (!top.has("format")) {
        throw top.error("format", fmt::format("is missing; start the file with format = {}", format_version));
    }
    top.finish({"name"});
}

Machine read_nodes_and_fabric(Section top) {
    Machine machine;
    read_node_types(top.table("node_types"), machine);
    if (machine.node_types.empty()) throw top.error("node_types", "a machine needs a table [node_types.NAME]");
    read_fabric(top.table("fabric"), machine);
    return machine;
}

/// A machine with the nodes and the fabric of `base`.
Machine read_the_rest(Section top, Machine base) {
    Machine machine{.nodes = std::move(base.nodes),
                    .node_types = std::move(base.node_types),
                    .gres = std::move(base.gres),
                    .fabric = std::move(base.fabric)};
    top.name("name", machine.name);
    top.text("description", machine.description);
    read_storage(top.table("file_systems"), top.table("areas"), machine);
    check_ports(top.table("fabric"), machine);
    read_contention(top.table("contention"), machine);
    read_measurements(top.table("measurements"), machine);
    read_power(top.table("power"), machine);
    read_licenses(top.table("licenses"), machine);
    read_scheduling(top.table("scheduling"), top.table("priority"), machine);
    read_preemption(top.table("preemption"), machine);
    read_switches(top.table("switches"), top.table("scheduling"), machine);
    read_qos(top.table("qos"), machine);
    read_accounting(top.table("accounting"), top.table("accounts"), top.table("users"), machine);
    read_partitions(top.table("partitions"), machine);
    if (machine.partitions.empty()) throw top.error("partitions", "a machine needs a table [partitions.NAME]");
    if (const auto name = top.scalar("default_partition")) {
        machine.default_partition = resolve(top, "default_partition", "partition", *name, machine.partitions);
    }
    top.flag("require_partition", machine.require_partition);
    check_memberships(top.table("users"), machine);
    read_reservations(top.table("reservations"), machine);
    read_failures(top.table("failures"), machine);
    read_site(top.table("site"), machine);
    read_modules(top.table("modules"), machine.modules);
    read_budgets(top.table("budgets"), machine);
    read_commands(top.table("commands"), machine);
    read_login(top.table("login"), machine);
    return machine;
}

/// Drops the site's own keys. The nodes, which take longest to read, are read again only if they had some.
Machine make_strict(Value& document, Machine machine) {
    bool nodes_change = false;
    for (Value& table : document.items) {
        if (table.key == "site" || table.key == "budgets") table.site_only = true;
        if (table.key != "node_types" && table.key != "fabric") continue;
        nodes_change = table.site_only || erase_flagged(table, &Value::site_only) || nodes_change;
    }
    erase_flagged(document, &Value::site_only);
    const Section top(document, "");
    Machine plain = read_the_rest(top, nodes_change ? read_nodes_and_fabric(top) : std::move(machine));
    plain.site.binds_tasks = false;
    plain.power.accounting &= Section(top).table("power").has("accounting");
    return plain;
}

/// Leaves in `document` the figures that the machine was made of.
Machine read_source(const MachineSource& source, Value& document) {
    document = parse_document(source.file, source.text);
    for (const std::string& assignment : source.overrides) apply_override(document, assignment);
    check_format(document);
    const std::optional<Error> fault = trace_sources(document);
    erase_flagged(document, &Value::removed);
    const Section top(document, "");
    check_top(top);
    // The whole file is read even when strict, so that a mistake in a site's own keys is never passed over.
    Machine machine = read_the_rest(top, read_nodes_and_fabric(top));
    if (fault) throw Error(*fault);
    if (source.strict) return make_strict(document, std::move(machine));
    return machine;
}

}  // namespace

MachineSource find_machine(const MachineChoice& choice) {
    std::string name = choice.name;
    if (const char* variable = std::getenv("GEMELLO_MACHINE"); name.empty() && variable != nullptr) name = variable;
    std::vector<std::string> known;
    for (const BuiltInMachine& machine : built_in_machines()) {
        if (name.empty() || equal_ignoring_case(name, machine.name)) {
            return {fmt::format("{}{}", machine.name, built_in_mark), std::string(machine.text), choice.overrides,
                    choice.strict};
        }
        known.emplace_back(machine.name);
    }
    std::error_code ignored;
    if (name.find_first_of("./") == std::string::npos && !std::filesystem::exists(name, ignored)) {
        throw Error(
            fmt::format("{}{}", choice.name.empty() ? "GEMELLO_MACHINE: " : "", unknown("machine", name, known)));
    }
    return {name, read_document_file(name), choice.overrides, choice.strict};
}

std::string machine_argument(const MachineSource& source) {
    const std::string& file = source.file;
    return file == flat_file ? ""
                             : file.substr(0, file.ends_with(built_in_mark) ? file.rfind(built_in_mark) : file.npos);
}

Machine parse_machine(const MachineSource& source) {
    Value document;
    return read_source(source, document);
}

Machine load_machine(const MachineChoice& choice) {
    return parse_machine(find_machine(choice));
}

std::vector<Figure> list_figures(const MachineSource& source) {
    Value document;
    read_source(source, document);
    return collect_figures(document);
}

MachineSource flat_machine(NodeCount processors) {
    if (processors < 1 || processors > max_nodes) {
        throw Error(fmt::format("a flat machine has 1 to {} processors, not {}", with_commas(max_nodes),
                                with_commas(processors)));
    }
    constexpr std::string_view text = R"(format = 1
name = "flat"
node_types.processor = {{ nodes = "p[1-{}]", cores = 1, memory = 0 }}
partitions.all = {{ nodes = "ALL" }}
priority = {{ weight_age = 1000, weight_fair_share = 1000 }}
)";
    return {.file = std::string(flat_file), .text = fmt::format(text, processors)};
}

}  // namespace gemello
