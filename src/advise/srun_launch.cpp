#include <algorithm>
#include <bit>

#include "advise/launches.h"
#include "base/text.h"
#include "live/step_layout.h"
#include "request/gpu_binding.h"
#include "request/option_table.h"
#include "slurm/step_placement.h"

namespace gemello {
namespace {

/// Its options bear on nothing that is checked here.
bool is_cosmetic(std::string_view option) {
    return option.starts_with("container") ||
           is_among(option, {"output", "error", "input", "job-name", "export", "chdir", "mpi", "comment", "time",
                             "account", "prolog", "epilog", "task-prolog", "task-epilog", "partition", "qos"});
}

/// Asks of each `srun` what `srun` would ask of the controller.
class StepReader {
public:
    StepReader(const ShellScript& shell, const News& job) : shell_(shell), job_(job) {}

    void read(Launch& launch) {
        constexpr int most_steps = 100;
        try {
            auto options = ++steps_ <= most_steps ? options_of_step(launch) : std::nullopt;
            options ? lay_out(launch, std::move(*options)) : void(launch.means = Launch::Means::opaque);
        } catch (const SlurmError& error) {
            launch.means = Launch::Means::opaque;
            // What the twin lacks, the site may have.
            if (std::string_view(error.what()).find("gemello") == std::string_view::npos)
                launch.refusal = split(error.what(), '\n').at(0);
        }
    }

private:
    /// Nothing if they depend on what only a run can tell.
    std::optional<JobOptions> options_of_step(Launch& launch) const {
        const auto words = std::span(launch.command->words).subspan(launch.launcher + 1);
        std::vector<std::string> texts;
        for (const ShellWord& word : words) texts.push_back(word.text);
        const auto table = syntax_for(Submitter::srun, texts);
        const ParsedWords parsed = parse_words(table, texts, true);
        if (parsed.error && !words[parsed.error_word].known) return std::nullopt;
        if (parsed.error) throw SlurmError(*parsed.error);
        launch.program = launch.command->words.size() - parsed.operands.size();
        if (parsed.operands.empty() || std::ranges::count(texts, ":") > 0) return std::nullopt;
        if (may_be_options(launch.command->words[launch.program])) return std::nullopt;
        std::vector<GivenOption> given;
        for (const OptionUse& use : parsed.options) {
            const std::string_view name = table[use.option].name;
            if (is_cosmetic(name)) continue;
            if (use.value.find('$') != std::string::npos ||
                is_among(name, {"nodelist", "nodefile", "exclude", "multi-prog", "jobid", "bbf", "het-group", "x11"}))
                return std::nullopt;
            if (is_among(name, {"ntasks", "ntasks-per-node", "nodes"})) launch.count = words[use.word].span;
            if (name.ends_with("tasks-per-node"))
                launch.stated_tasks_per_node = parse_number<std::int32_t>(use.value).value_or(0);
            given.push_back({std::string(name), use.value});
        }
        std::vector<std::string> environment;
        for (const std::string& name : slurm_variables(*launch.command)) {
            const ShellSetting* setting = shell_.seen_by(*launch.command, name);
            if (setting != nullptr && !setting->value.known && setting->value.span.is_set()) return std::nullopt;
            if (setting != nullptr &&
                (!setting->value.span.is_set() || !is_among(name, {"SLURM_HOSTFILE", "SLURM_MPI_TYPE"})))
                environment.push_back(name + '=' + setting->value.text);
        }
        std::ranges::move(read_variables(Submitter::srun, environment), std::back_inserter(given));
        return resolve_options(Submitter::srun, std::move(given), Instant());
    }

    [[nodiscard]] std::vector<std::string> slurm_variables(const ShellCommand& command) const {
        std::vector<std::string> names;
        const auto add = [&](const std::string& name) {
            if (name.starts_with("SLURM_") || name.starts_with("SRUN_")) names.push_back(name);
        };
        for (const auto& [name, history] : shell_.settings) add(name);
        for (const ShellSetting& setting : command.own_settings) add(setting.name);
        return names;
    }

    void lay_out(Launch& launch, JobOptions options) {
        if (options.refusal) throw SlurmError(options.refusal->words);
        launch.counts_cpus = options.request.geometry.cpus_per_task > 0 || options.request.geometry.cpus_per_gpu > 0 ||
                             options.step.cpu_bind.find(':') != std::string::npos ||
                             options.step.cpu_bind.find("no") != std::string::npos;
        if (nodes_.empty()) nodes_ = held_nodes(job_.job, job_.topologies);
        // Nothing asks this client anything.
        static const StateFolder nowhere("/");
        StepPart part{std::move(options), Client(nowhere), job_};
        auto layout = lay_out_step(step_request(part, {}), nodes_, {});
        if (const auto* refused = std::get_if<Refused>(&layout)) throw SlurmError(refused->message);
        part.step = std::get<Step>(std::move(layout));
        launch.nodes = std::ssize(part.step.nodes);
        launch.tasks = 0;
        for (const NodePart& node : part.step.nodes) {
            launch.tasks += node.tasks;
            launch.gpus += std::popcount(node.gpu_devices);
        }
        const NodePart& fullest = *std::ranges::max_element(part.step.nodes, {}, &NodePart::tasks);
        launch.tasks_on_node = fullest.tasks;
        launch.cpus_on_node = fullest.cpus;
        launch.gpus_of_task = std::popcount(fullest.gpu_devices);
        launch.shares_out_gpus = gpu_binding_of(part.options).kind != GpuBinding::Kind::unset;
        const bool binds = launch.shares_out_gpus || cpu_binding_of(part.options).is_chosen();
        if (binds && launch.tasks <= most_bound_tasks) count_bound_gpus(launch, part);
    }

    static void count_bound_gpus(Launch& launch, const StepPart& part) {
        launch.gpus = launch.gpus_of_task = 0;
        for (const PlacedNode& node : place_tasks(part)) {
            std::uint64_t seen = 0;
            for (const TaskGpus& task : node.gpus) {
                seen |= task.devices;
                launch.gpus_of_task = std::max<std::int64_t>(launch.gpus_of_task, std::popcount(task.devices));
            }
            launch.gpus += std::popcount(seen);
        }
    }

    static constexpr std::int64_t most_bound_tasks = 4096;

    const ShellScript& shell_;
    const News& job_;
    std::vector<HeldNode> nodes_;
    int steps_ = 0;
};

}  // namespace

void read_sruns(const ShellScript& shell, const News& job, std::span<Launch> launches) {
    StepReader steps(shell, job);
    for (Launch& launch : launches) {
        if (launch.means == Launch::Means::srun) steps.read(launch);
    }
}

}  // namespace gemello
