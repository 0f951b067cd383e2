#include "advise/remedies.h"

#include <fmt/core.h>

#include <algorithm>

#include "advise/shell_script.h"
#include "base/text.h"
#include "base/units.h"

namespace gemello {
namespace {

bool bears_on(const Trial& trial, const GivenOption& option, const Obstacle& obstacle) {
    return option.name != "gres" || obstacle.gres != "gpu" || trial.gpu_option() == &option || !trial.wants_gpus();
}

/// Without it, the job would be another job, or would get a default that is no better.
bool is_essential(const GivenOption& option, std::string_view gres) {
    const auto gpu_options = options_for(Tres::gpu);
    return is_among(option.name, {"partition", "account", "array", "time"}) ||
           (gres == "gpu" && std::ranges::count(gpu_options, option.name) > 0);
}

std::optional<Remedy> leave_out(Examiner& examiner, const Trial& trial, const GivenOption& option,
                                std::string_view gres, const TrialTest& passes) {
    const auto dial = Dial::of(option, gres);
    const auto rest = dial ? dial->off() : std::nullopt;
    const auto& given = trial.options.given;
    auto tried = examiner.examine_given(rest ? with_option(given, *rest) : without_option(given, option.name));
    if (!tried || !passes(*tried)) return std::nullopt;
    return Remedy{option, rest, std::move(*tried), rest ? std::string(gres) : ""};
}

}  // namespace

std::optional<Dial> Dial::of(const GivenOption& option, std::string_view gres) {
    Dial dial;
    dial.option_ = option;
    std::string_view value = option.value;
    std::optional<std::int64_t> amount;
    if (option.name == "time") {
        dial.unit_ = Unit::minutes;
        if (const auto limit = parse_slurm_duration(value))
            amount = (*limit > Seconds(0) ? *limit : forever).count() / 60;
    } else if (is_among(option.name, {"mem", "mem-per-cpu", "mem-per-gpu"})) {
        dial.unit_ = Unit::mebibytes;
        amount = parse_memory_mib(value);
        if (amount == 0) amount = std::int64_t{1} << 26;
    } else if (option.name == "gres") {
        dial.unit_ = gres == "gpu" ? Unit::count : Unit::bytes;
        for (const std::string_view item : split(option.value, ',')) {
            if (item.substr(0, item.find(':')) != gres) {
                dial.other_items_.emplace_back(item);
                continue;
            }
            const auto count = parse_count(item.substr(item.rfind(':') + 1));
            dial.before_ = count ? std::string(item.substr(0, item.rfind(':') + 1)) : fmt::format("{}:", item);
            amount = count.value_or(1);
        }
    } else if (option.name.starts_with("ntasks") || option.name.starts_with("gpus") ||
               option.name.find("-per-") != std::string::npos || is_among(option.name, {"nodes", "mincpus"})) {
        const std::size_t start = value.find_last_of(option.name == "nodes" ? '-' : ':') + 1;
        if (option.name != "nodes") dial.before_ = value.substr(0, start);
        amount = parse_count(value.substr(start));
    }
    if (!amount) return std::nullopt;
    dial.amount_ = *amount;
    return dial;
}

GivenOption Dial::at(std::int64_t amount) const {
    std::vector<std::string> items = other_items_;
    items.push_back(before_ + (unit_ == Unit::minutes     ? format_duration(std::chrono::minutes(amount))
                               : unit_ == Unit::mebibytes ? format_memory_mib(amount)
                               : unit_ == Unit::bytes     ? format_count(amount)
                                                          : std::to_string(amount)));
    if (unit_ == Unit::count) std::rotate(items.begin(), items.end() - 1, items.end());
    GivenOption option = option_;
    option.value = join(items, ",");
    return option;
}

std::optional<GivenOption> Dial::off() const {
    GivenOption option = option_;
    option.value = join(other_items_, ",");
    return other_items_.empty() ? std::nullopt : std::optional(option);
}

std::vector<GivenOption> with_option(std::vector<GivenOption> given, GivenOption option) {
    const auto old = std::ranges::find(given, option.name, &GivenOption::name);
    old == given.end() ? given.push_back(std::move(option)) : void(old->value = std::move(option.value));
    return given;
}

std::vector<GivenOption> without_option(std::vector<GivenOption> given, std::string_view name) {
    std::erase_if(given, [&](const GivenOption& option) { return option.name == name; });
    return given;
}

std::string Remedy::advice() const {
    return to && gres.empty() ? "use " + spelt(*to) : to ? "leave out " + gres : "leave out --" + from.name;
}

std::optional<Remedy> turn_down(Examiner& examiner, const Trial& trial, const GivenOption& option,
                                std::string_view gres, const TrialTest& passes) {
    const auto dial = Dial::of(option, gres);
    if (!dial) return std::nullopt;
    std::optional<Remedy> best;
    // A size of bytes moves in whole GiB, and a job's totals stay at or above its nodes.
    const std::int64_t step =
        option.name == "gres" && dial->amount() > std::int64_t{1} << 30 ? std::int64_t{1} << 30 : 1;
    const auto works = [&](std::int64_t steps) {
        const GivenOption changed = dial->at(steps * step);
        auto tried = examiner.examine_given(with_option(trial.options.given, changed));
        if (!tried || !passes(*tried)) return false;
        best = Remedy{option, changed, std::move(*tried)};
        return true;
    };
    std::int64_t good =
        is_among(option.name, {"gpus", "ntasks"}) ? std::max(trial.options.request.geometry.min_nodes, 1) : 1;
    std::int64_t bad = divide_rounding_up(dial->amount(), step);
    if (good >= bad || !works(good)) return std::nullopt;
    while (bad - good > 1) {
        const std::int64_t middle = good + (bad - good) / 2;
        (works(middle) ? good : bad) = middle;
    }
    return best;
}

std::vector<Remedy> remedies_for(Examiner& examiner, const Trial& trial, const Obstacle& obstacle) {
    if (obstacle.is_minimum) return {};
    const TrialTest starts = &Trial::starts;
    const TrialTest gets_past = [&](const Trial& tried) {
        return tried.starts() || find_obstacle(examiner, tried).cause != obstacle.cause;
    };
    std::vector<const GivenOption*> suspects;
    for (const std::string_view name : obstacle.options) {
        const GivenOption* option = trial.options.find(name);
        if (option != nullptr && bears_on(trial, *option, obstacle) && std::ranges::count(suspects, option) == 0)
            suspects.push_back(option);
    }
    std::vector<Remedy> remedies;
    for (const TrialTest& passes : {starts, gets_past}) {
        for (const GivenOption* option : suspects) {
            auto remedy = turn_down(examiner, trial, *option, obstacle.gres, passes);
            if (!remedy && !is_essential(*option, obstacle.gres))
                remedy = leave_out(examiner, trial, *option, obstacle.gres, passes);
            if (remedy) remedies.push_back(std::move(*remedy));
        }
        if (!remedies.empty()) break;
    }
    return remedies;
}

}  // namespace gemello
