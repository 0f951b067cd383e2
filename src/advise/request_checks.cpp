#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "advise/homes.h"
#include "advise/review.h"
#include "base/text.h"
#include "request/notation.h"

namespace gemello {
namespace {

namespace fs = std::filesystem;

void check_memory_unit(Review& review, const Trial& trial) {
    // More than this is as likely to be meant in MiB.
    constexpr std::int64_t most_for_a_node = 499;
    constexpr std::int64_t most_for_a_cpu = 64;
    const GivenOption* option = trial.first_of({"mem", "mem-per-cpu", "mem-per-gpu"});
    const std::int64_t size = option != nullptr ? parse_number(option->value).value_or(0) : 0;
    if (size <= 0 || size > (option->name == "mem-per-cpu" ? most_for_a_cpu : most_for_a_node)) return;
    review.findings.add(Fault::memory_without_unit, review.span_of(option),
                        fmt::format("without a unit, this is {0} MiB, not {0} GiB", size),
                        fmt::format("write --{0}={1}G, or {1}M if you mean that", option->name, size));
}

void check_time_form(Review& review, const Trial& trial) {
    const GivenOption* option = trial.options.find("time");
    if (option == nullptr) {
        if (!trial.run || trial.run->time_limit >= forever) return;
        const Span span = review.span_of(trial.options.find("partition"));
        review.findings.add(Fault::default_time, span.is_set() ? span : review.script.line(1),
                            fmt::format("without --time, the job is killed after {}", in_words(trial.run->time_limit)),
                            "add --time=HOURS:MINUTES:SECONDS");
        return;
    }
    const auto parts = split(option->value, ':');
    if (parts.size() != 2) return;
    const std::int64_t minutes = parse_number<std::int32_t>(parts[0]).value_or(-1);
    const std::int64_t seconds = parse_number<std::int32_t>(parts[1]).value_or(-1);
    if (minutes < 0 || seconds < 0 || minutes + seconds == 0 || (seconds == 0 && minutes % 5 == 0)) return;
    // Whoever names a QOS for short jobs means minutes.
    const auto qos = review.machine().qos.find(trial.options.request.qos);
    if (seconds == 0 && qos && review.machine().qos[*qos].limits.max_wall < std::chrono::hours(1)) return;
    const Seconds read(minutes * 60 + seconds);
    review.findings.add(
        Fault::time_in_minutes, review.span_of(option),
        fmt::format("Slurm reads this as {}, not as hours and minutes", in_words(read)),
        fmt::format("write --time={}:00, or {} if you mean that", option->value, format_duration(read)));
}

void check_gpu_partition(Review& review, const Trial& trial) {
    if (!trial.run || trial.wants_gpus()) return;
    const Machine& machine = review.machine();
    const Partition& partition = machine.partitions[trial.run->partition];
    if (!is_kept_for_gpus(machine, partition)) return;
    std::string fix = "add --gres=gpu:1";
    const auto homes = homes_for(review.examiner, trial);
    const auto other =
        std::ranges::find_if(homes, [&](const Home& home) { return home.partition != trial.run->partition; });
    if (other != homes.end()) fix += ", or use --partition=" + machine.partitions[other->partition].name;
    const Span span = review.span_of(trial.options.find("partition"));
    review.findings.add(
        Fault::no_gpu_requested, span,
        fmt::format("the job is in the GPU partition {}, and asks for no GPU, so it will see none", partition.name),
        fix);
}

/// Whether it is below a top folder of the site's, such as `/scratch`, which this computer has no part of.
bool is_the_sites(const Machine& machine, const fs::path& folder) {
    const auto top = [](const std::string& path) { return path.substr(0, path.find('/', 1)); };
    return std::ranges::any_of(machine.areas, [&](const Area& area) { return top(area.path) == top(folder); });
}

void report_missing(Review& review, const GivenOption& option, const fs::path& folder, std::string_view consequence) {
    std::error_code ignored;
    if (folder.empty() || fs::is_directory(folder, ignored) ||
        review.findings.within(review.span_of(&option)) != nullptr)
        return;
    if (folder.is_absolute() && is_the_sites(review.machine(), folder)) return;
    const fs::path beside = fs::path(review.script.name()).parent_path();
    const bool elsewhere = folder.is_relative() && fs::is_directory(beside / folder, ignored);
    review.findings
        .add(Fault::missing_folder, review.span_of(&option),
             fmt::format("the folder {} does not exist here, so {}", folder.string(), consequence),
             elsewhere ? "submit from " + beside.string()
                       : fmt::format("run mkdir -p {} before sbatch; in the script it is too late", folder.string()))
        .only_a_note_if(elsewhere || (folder.is_absolute() && review.machine().areas.empty()));
}

void check_folders(Review& review, const Trial& trial) {
    const JobOptions& options = trial.options;
    if (const GivenOption* option = options.find("chdir"))
        report_missing(review, *option, option->value, "the job would run in /tmp");
    const std::string name =
        options.request.name.empty() ? fs::path(review.script.name()).filename().string() : options.request.name;
    const bool is_array = !options.request.array.tasks.empty();
    for (const GivenOption* option : {options.find("output"), options.find("error")}) {
        if (option == nullptr) continue;
        const auto folder_of_job = [&](std::uint32_t id) {
            const FileNameFacts facts{
                .job = JobId{id},
                .array = JobId{id},
                .array_task = is_array ? std::optional(options.request.array.tasks.front()) : std::nullopt,
                .user = options.request.user,
                .name = name};
            return (fs::path(options.launch.directory) / expand_file_pattern(option->value, facts)).parent_path();
        };
        if (folder_of_job(1) == folder_of_job(2)) {
            report_missing(review, *option, folder_of_job(1), "the job would fail at once, and write nothing");
        } else {
            review.findings.add(Fault::missing_folder, review.span_of(option),
                                "a folder that is named after the job's id cannot exist when the job starts",
                                "put the id in the file's name, not in its folder's");
        }
    }
}

void check_holds(Review& review, const Trial& trial) {
    if (const GivenOption* option = trial.options.find("test-only"))
        review.findings
            .add(Fault::never_starts, review.span_of(option), "with --test-only, sbatch submits nothing",
                 "leave it out")
            .only_a_note_if(option->line == 0);
    if (const GivenOption* option = trial.options.find("hold"))
        review.findings
            .add(Fault::never_starts, review.span_of(option), "the job waits until it is released",
                 "run scontrol release JOB")
            .only_a_note_if(true);
}

}  // namespace

void check_request(Review& review, const Trial& trial) {
    check_memory_unit(review, trial);
    check_time_form(review, trial);
    if (review.components.size() == 1) check_gpu_partition(review, trial);
    check_folders(review, trial);
    check_holds(review, trial);
}

}  // namespace gemello
