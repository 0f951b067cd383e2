#include "study/sweep_plan.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/fd.h"
#include "base/json_object.h"
#include "base/output_file.h"
#include "base/scramble.h"
#include "base/text.h"
#include "replay/report.h"
#include "replay/settings_file.h"

namespace gemello {
namespace {

namespace fs = std::filesystem;

std::string stamp_of(const fs::path& file) {
    std::error_code missing;
    return fmt::format("{} {}", fs::file_size(file, missing),
                       fs::last_write_time(file, missing).time_since_epoch().count());
}

std::uint64_t content_hash(const fs::path& path) {
    const Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) throw system_error("cannot read " + path.string());
    std::uint64_t hash = 0;
    for (std::string block; !(block = read_up_to(file.get(), 1 << 18)).empty();)
        hash = scramble(hash, std::hash<std::string>()(block));
    return hash;
}

/// 0 if the machine has no file of prices.
std::uint64_t prices_hash(const std::string& file) {
    if (file.empty()) return 0;
    if (std::error_code missing; file == "-" || fs::is_other(file, missing))
        throw Error(file, 0, "a sweep reads its prices many times, so they must be in a file, not a pipe");
    return content_hash(file);
}

bool is_made(const fs::path& run) {
    return read_json_file(run / "summary.json").contains("jobs_run");
}

Axis policy_axis(const std::string& list) {
    Axis axis{"policy", split_values(to_lower(list))};
    for (const std::string& name : axis.values) {
        if (std::ranges::count(policy_names(), name) == 0)
            throw Error(fmt::format("--policy {:.60} is none of {}", name, join(policy_names(), ", ")));
        if (std::ranges::count(axis.values, name) > 1) throw Error(fmt::format("--policy has {} twice", name));
    }
    return axis;
}

void check_trace_choice(const SweepOptions& options) {
    const TraceChoice& trace = options.replay.trace;
    const WorkloadOptions& workload = options.workload;
    if (trace.path.empty()) {
        if (trace.since.empty() && trace.time_format.empty() && trace.dumped.empty()) return;
        throw Error("--since, --time-format and --dumped are for a trace, and none is named");
    }
    if (workload.days > 0 || workload.load > 0 || workload.users > 0)
        throw Error("--days, --load and --users are for a generated workload, so they do not go with a trace");
    std::error_code missing;
    if (trace.path == "-" || fs::is_other(trace.path, missing))
        throw Error(trace.path, 0, "a sweep reads its trace many times, so it must be a file, not a pipe");
}

}  // namespace

std::string digest_of(std::string_view text) {
    return fmt::format("{:012x}", std::hash<std::string_view>()(text) >> 16);
}

SweepPlan::SweepPlan(const SweepOptions& options)
    : workload_(options.workload),
      axes_(read_axes(options.replay.machine.overrides)),
      seeds_(read_seeds(options.seeds)) {
    check_trace_choice(options);
    if (workload_.load == 0) workload_.load = WorkloadOptions().load;
    base_ = settings_for(options.replay);
    base_.machine.overrides.clear();
    axes_.insert(axes_.begin(), policy_axis(base_.policy));
    points_ = grid_points(axes_);
    if (size() > max_sweep_runs) throw Error(fmt::format("a sweep has at most {} runs", with_commas(max_sweep_runs)));
    std::map<std::string, std::uint64_t> hashes;
    for (std::size_t run = 0; run < size() / axes_.front().values.size(); run += seeds_.size()) {
        const std::string file = parse_machine(settings(run).machine).power.prices;
        if (!hashes.contains(file)) hashes[file] = prices_hash(file);
        prices_.push_back(hashes[file]);
    }

    std::uint64_t content = 0;
    if (std::string& path = base_.trace.path; !path.empty()) {
        path = fs::canonical(path);
        stamp_ = stamp_of(path);
        content = content_hash(path);
    }
    // Another build may schedule otherwise.
    inputs_ = digest_of(fmt::format("{} {} {}", content_hash("/proc/self/exe"), content, base_.machine.text));
}

SweepPlan::SweepPlan(const nlohmann::ordered_json& saved)
    : base_(settings_from(saved.at("base"))),
      workload_{.days = saved.at("days"), .load = saved.at("load"), .users = saved.at("users")},
      seeds_(saved.at("seeds").get<std::vector<std::int64_t>>()),
      inputs_(saved.at("inputs")),
      prices_(saved.at("prices").get<std::vector<std::uint64_t>>()),
      stamp_(saved.at("stamp")) {
    for (const auto& axis : saved.at("axes"))
        axes_.push_back({axis.at("key"), axis.at("values").get<std::vector<std::string>>()});
    points_ = grid_points(axes_);
}

nlohmann::ordered_json SweepPlan::saved() const {
    nlohmann::ordered_json json{{"base", settings_json(base_)},
                                {"days", workload_.days},
                                {"load", workload_.load},
                                {"users", workload_.users},
                                {"seeds", seeds_},
                                {"inputs", inputs_},
                                {"prices", prices_},
                                {"stamp", stamp_}};
    for (const Axis& axis : axes_) json["axes"].push_back({{"key", axis.key}, {"values", axis.values}});
    return json;
}

ReplaySettings SweepPlan::settings(std::size_t run) const {
    const std::vector<std::string>& point = points_.at(run / seeds_.size());
    ReplaySettings own = base_;
    own.policy = point.front();
    own.seed = seeds_[run % seeds_.size()];
    for (std::size_t axis = 1; axis < axes_.size(); ++axis)
        own.machine.overrides.push_back(axes_[axis].key + '=' + point[axis]);
    if (base_.trace.path.empty()) own.trace.path = "../../" + workload_name(own.seed);
    if (base_.trace.path.empty() || own.seed == 1) own.jitter = Seconds(0);
    return own;
}

/// All points get the same workload, so it is made for the machine without the settings that vary.
MachineSource SweepPlan::fixed_machine() const {
    MachineSource source = base_.machine;
    for (const Axis& axis : std::span(axes_).subspan(1)) {
        if (axis.values.size() == 1) source.overrides.push_back(axis.key + '=' + axis.values.front());
    }
    return source;
}

std::string SweepPlan::workload_name(std::int64_t seed) const {
    const std::string recipe = fmt::format("{} {} {} {} {}", inputs_, workload_.days, workload_.load, workload_.users,
                                           join(fixed_machine().overrides, "\n"));
    return fmt::format("workloads/{}-{}.sacct", digest_of(recipe), seed);
}

fs::path SweepPlan::folder(std::size_t run) const {
    ReplaySettings own = settings(run);
    // These are in `inputs_` by their content.
    own.machine.file = own.machine.text = "";
    if (!base_.trace.path.empty()) own.trace.path.clear();
    return fs::path("runs") /
           digest_of(fmt::format("{} {} {}", inputs_, prices_of(run), compact_json(settings_json(own))));
}

PageOrigin SweepPlan::origin() const {
    std::vector<std::string> words = input_words(base_);
    words.insert(words.begin(), "sweep");
    words.insert(words.end(), {"--policy", join(axes_.front().values, ",")});
    for (const Axis& axis : std::span(axes_).subspan(1))
        words.insert(words.end(), {"--set", axis.key + '=' + join(axis.values, ",")});
    const bool in_a_row = std::ranges::is_sorted(seeds_) && seeds_.back() - seeds_.front() + 1 == std::ssize(seeds_);
    words.insert(words.end(), {"--seeds", in_a_row ? fmt::format("{}-{}", seeds_.front(), seeds_.back())
                                                   : fmt::format("{}", fmt::join(seeds_, ","))});
    if (!base_.trace.path.empty()) {
        words.insert(words.end(), {"--jitter", fmt::format("{}s", base_.jitter.count())});
    } else {
        words.insert(words.end(), {"--load", fmt::format("{}", workload_.load)});
        for (const auto& [option, value] : {std::pair("--days", workload_.days), {"--users", workload_.users}}) {
            if (value > 0) words.insert(words.end(), {option, std::to_string(value)});
        }
    }
    words.insert(words.end(), {"--out", "DIR"});
    return {std::move(words)};
}

std::string SweepPlan::point_name(std::size_t point) const {
    std::vector<std::string> settings;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
        if (axes_[axis].values.size() > 1 || (axis == 0 && points_.size() == 1))
            settings.push_back(axes_[axis].key + '=' + points_[point][axis]);
    }
    return join(settings, ", ");
}

std::string SweepPlan::title(std::size_t run) const {
    return fmt::format("{}seed {}", points_.size() > 1 ? point_name(run / seeds_.size()) + ", " : "",
                       seeds_[run % seeds_.size()]);
}

std::vector<std::size_t> SweepPlan::missing(const fs::path& out) const {
    std::vector<std::size_t> runs;
    for (std::size_t run = 0; run < size(); ++run) {
        if (!is_made(out / folder(run))) runs.push_back(run);
    }
    return runs;
}

bool SweepPlan::make(std::size_t run, const fs::path& out) const {
    try {
        write_run(run, out);
        return true;
    } catch (const std::exception& error) {
        fmt::print(stderr, "gemello: {}: {}\n", title(run), error.what());
        return false;
    }
}

void SweepPlan::write_run(std::size_t run, const fs::path& out) const {
    const ReplaySettings own = settings(run);
    const fs::path whole = out / folder(run);
    // Slurm may have requeued the task.
    if (is_made(whole)) return;
    const fs::path draft = whole.string() + ".part";
    fs::remove_all(draft);
    make_folder(draft);
    if (const fs::path workload = out / workload_name(own.seed); base_.trace.path.empty() && !fs::exists(workload)) {
        WorkloadOptions options = workload_;
        options.seed = own.seed;
        OutputFile file(draft / "workload");
        generate_workload(parse_machine(fixed_machine()), options, [&](std::string_view text) { file.write(text); });
        file.commit();
        make_folder(workload.parent_path());
        // Another run may be reading its own copy, which has the same bytes.
        std::error_code refused;
        fs::create_hard_link(draft / "workload", workload, refused);
        fs::exists(workload) ? void(fs::remove(draft / "workload")) : fs::rename(draft / "workload", workload);
    }
    replay_quietly(own, draft);
    if (!base_.trace.path.empty() && stamp_of(base_.trace.path) != stamp_)
        throw Error(base_.trace.path, 0, "it has changed since the sweep began");
    if (prices_of(run) != 0) {
        if (const std::string file = parse_machine(own.machine).power.prices; prices_hash(file) != prices_of(run))
            throw Error(file, 0, "it has changed since the sweep began");
    }
    fs::remove_all(whole);
    fs::rename(draft, whole);
}

void remove_drafts(const fs::path& out) {
    std::error_code none;
    std::vector<fs::path> drafts;
    for (const auto& entry : fs::directory_iterator(out / "runs", none)) {
        if (entry.path().extension() == ".part" && entry.path().stem().string().size() == digest_of("").size())
            drafts.push_back(entry.path());
    }
    for (const fs::path& draft : drafts) fs::remove_all(draft, none);
}

}  // namespace gemello
