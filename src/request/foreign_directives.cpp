#include "request/foreign_directives.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace gemello {
namespace {

using Translation = std::vector<GivenOption>;

template <class T>
void add_translated(Translation& given, std::string_view name, const T& value) {
    given.push_back({std::string(name), fmt::format("{}", value)});
}

/// `KEY=VALUE`.
struct Attribute {
    explicit Attribute(std::string_view text)
        : key(text.substr(0, text.find('='))), value(text.substr(std::min(key.size() + 1, text.size()))) {}

    [[nodiscard]] std::int64_t count() const { return parse_number<std::int32_t>(value).value_or(0); }

    std::string_view key;
    std::string_view value;
};

/// `2:ppn=4:gpus=1+node7`.
void pbs_nodes(std::string_view value, Translation& given) {
    std::int64_t nodes = 0;
    std::int64_t tasks_each = 0;
    std::vector<std::string> names;
    for (const std::string_view group : split(value, '+')) {
        for (const std::string_view part : split(group, ':')) {
            const Attribute attribute(part);
            if (attribute.key == "ppn") {
                tasks_each += attribute.count();
            } else if (attribute.key == "gpus") {
                add_translated(given, "gres", fmt::format("gpu:{}", attribute.value));
            } else if (const auto count = parse_number<std::int32_t>(part)) {
                nodes += *count;
            } else {
                names.emplace_back(part);
            }
        }
    }
    if (nodes > 0) add_translated(given, "nodes", nodes);
    // As with Slurm's own options, a count stops at the largest `int`.
    const auto bounded = [](std::int64_t count) { return std::clamp<std::int64_t>(count, 1, INT32_MAX); };
    if (tasks_each > 0) add_translated(given, "ntasks", bounded(bounded(nodes) * bounded(tasks_each)));
    if (!names.empty()) add_translated(given, "nodelist", join(names, ","));
}

/// Returns whether it is a resource that stands for one option as it is.
bool pbs_plain_resource(const Attribute& resource, Translation& given) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 8> plain{{{"walltime", "time"},
                                                                                  {"cput", "time"},
                                                                                  {"pcput", "time"},
                                                                                  {"mem", "mem"},
                                                                                  {"file", "tmp"},
                                                                                  {"nice", "nice"},
                                                                                  {"ncpus", "mincpus"},
                                                                                  {"proc", "constraint"}}};
    const auto* found = std::ranges::find(plain, resource.key, [](const auto& pair) { return pair.first; });
    if (found != plain.end()) add_translated(given, found->second, resource.value);
    return found != plain.end();
}

/// `select=2:ncpus=8:mpiprocs=4:mem=2gb`.
void pbs_chunks(std::string_view text, Translation& given) {
    std::int64_t cpus = 0;
    std::int64_t tasks = 0;
    for (const std::string_view part : split(text, ':')) {
        const Attribute attribute(part);
        pbs_plain_resource(attribute, given);
        if (attribute.key == "select") add_translated(given, "nodes", attribute.value);
        if (attribute.key == "ncpus") cpus = attribute.count();
        if (attribute.key == "mpiprocs") tasks = attribute.count();
    }
    if (tasks > 0) add_translated(given, "ntasks-per-node", tasks);
    if (tasks > 0 && cpus > tasks && cpus % tasks == 0) add_translated(given, "cpus-per-task", cpus / tasks);
}

void pbs_resources(std::string_view value, Translation& given) {
    for (const std::string_view item : split(value, ',')) {
        const Attribute resource(item);
        if (pbs_plain_resource(resource, given)) continue;
        if (resource.key == "nodes") pbs_nodes(resource.value, given);
        if (resource.key == "select") pbs_chunks(item, given);
        if (resource.key == "mpiprocs") add_translated(given, "ntasks-per-node", resource.value);
        if (resource.key == "naccelerators") add_translated(given, "gres", fmt::format("gpu:{}", resource.value));
    }
}

void pbs_mail(std::string_view value, Translation& given) {
    std::vector<std::string> types;
    for (const char letter : to_lower(value)) {
        constexpr std::array names{"FAIL", "BEGIN", "END", "NONE"};
        const std::size_t position = std::string_view("aben").find(letter);
        if (position < names.size()) types.emplace_back(names[position]);
    }
    add_translated(given, "mail-type", join(types, ","));
}

void pbs_attribute(std::string_view value, Translation& given) {
    if (const Attribute attribute(value); attribute.key == "depend")
        add_translated(given, "dependency", attribute.value);
}

void pbs_variables(std::string_view value, Translation& given) {
    add_translated(given, "export", fmt::format("ALL,{}", value));
}

/// `MIN[,MAX]`.
void lsf_tasks(std::string_view value, Translation& given) {
    add_translated(given, "ntasks", value.substr(value.find(',') + 1));
}

void lsf_memory(std::string_view value, Translation& given) {
    add_translated(given, "mem-per-cpu", fmt::format("{}{}", value, parse_number(value) ? "K" : ""));
}

// clang-format off
constexpr ForeignDialect::Option lsf_options[] = {
    {{"cwd", 'c', "X"}, "chdir"},
    {{"error_file", 'e', "X"}, "error"},
    {{"job_name", 'J', "X"}, "job-name"},
    {{"hostname", 'm', "X"}, "nodelist"},
    {{"memory_limit", 'M', "X"}, "", lsf_memory},
    {{"num_procs", 'n', "X"}, "", lsf_tasks},
    {{"output_file", 'o', "X"}, "output"},
    {{"queue_name", 'q', "X"}, "partition"},
    {{"time", 'W', "X"}, "time"},
    {{"exclusive", 'x', ""}, "exclusive"},
};

constexpr ForeignDialect::Option pbs_options[] = {
    {{"start_time", 'a', "X"}, "begin"},
    {{"account", 'A', "X"}, "account"},
    {{"checkpoint", 'c', "X"}},
    {{"working_dir", 'C', "X"}},
    {{"error", 'e', "X"}, "error"},
    {{"hold", 'h', ""}, "hold"},
    {{"interactive", 'I', ""}},
    {{"join", 'j', "X"}},
    {{"job_array", 'J', "X"}, "array"},
    {{"keep", 'k', "X"}},
    {{"resource_list", 'l', "X"}, "", pbs_resources},
    {{"mail_options", 'm', "X"}, "", pbs_mail},
    {{"mail_user_list", 'M', "X"}, "mail-user"},
    {{"job_name", 'N', "X"}, "job-name"},
    {{"out", 'o', "X"}, "output"},
    {{"priority", 'p', "X"}, "nice"},
    {{"destination", 'q', "X"}, "partition"},
    {{"rerunable", 'r', "X"}},
    {{"script_path", 'S', "X"}},
    {{"array", 't', "X"}, "array"},
    {{"running_user", 'u', "X"}},
    {{"variable_list", 'v', "X"}, "", pbs_variables},
    {{"all_env", 'V', ""}},
    {{"attributes", 'W', "X"}, "", pbs_attribute},
    {{"no_std", 'z', ""}},
};
// clang-format on

}  // namespace

std::vector<GivenOption> ForeignDialect::translate(std::span<const std::string> words,
                                                   std::span<const int> lines) const {
    std::vector<OptionSyntax> table;
    for (const Option& option : options) table.push_back(option.syntax);
    std::vector<std::string> plain(words.begin(), words.end());
    // LSF has long options with one dash.
    std::ranges::replace(plain, std::string("-cwd"), std::string("--cwd"));
    const ParsedWords parsed = parse_words(table, plain, true);
    if (parsed.error || !parsed.operands.empty()) {
        SlurmError error(parsed.error ? "Unrecognized command line parameter ?"
                                      : "Invalid argument: " + parsed.operands.front());
        if (parsed.error) error.preamble = fmt::format("sbatch: {}\n", *parsed.error);
        error.line = lines[parsed.error ? parsed.error_word : words.size() - parsed.operands.size()];
        throw SlurmError(error);
    }
    Translation given;
    for (const OptionUse& use : parsed.options) {
        const Option& option = options[use.option];
        const std::size_t first = given.size();
        if (option.convert != nullptr) option.convert(use.value, given);
        if (!option.slurm_name.empty()) add_translated(given, option.slurm_name, use.value);
        for (GivenOption& added : std::span(given).subspan(first)) {
            added.origin = GivenOption::Origin::script;
            added.line = lines[use.word];
        }
    }
    return given;
}

std::span<const ForeignDialect> foreign_dialects() {
    static constexpr std::array<ForeignDialect, 2> dialects{{{"#BSUB", lsf_options}, {"#PBS", pbs_options}}};
    return dialects;
}

}  // namespace gemello
