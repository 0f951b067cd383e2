#include "trace/particulars.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/ids.h"
#include "base/replace.h"
#include "base/text.h"
#include "request/notation.h"
#include "request/option_table.h"

namespace gemello {
namespace {

/// Spares most lines the cost of parsing.
bool may_bear_on_scheduling(std::string_view line) {
    constexpr std::array<std::string_view, 11> starts{" -a",       " -d",    " --ar", " --dep",   " --exclus", " --ni",
                                                      " --no-req", " --req", " --sw", " --cpu-f", " --gpu-f"};
    return std::ranges::any_of(starts, [&](std::string_view start) { return line.find(start) != line.npos; });
}

void take_option(std::string_view name, std::string_view value, Particulars& particulars) {
    if (name == "dependency") {
        read_dependency(value, particulars);
    } else if (name == "array") {
        const std::string_view throttle = value.substr(std::min(value.find('%'), value.size() - 1) + 1);
        particulars.throttle = std::max(parse_number<std::int32_t>(throttle).value_or(0), 0);
    } else if (name == "nice") {
        particulars.nice = value.empty() ? 100 : parse_number<std::int32_t>(value).value_or(0);
    } else if (name == "switches") {
        const std::size_t at = value.find('@');
        particulars.switches = std::max(parse_number<std::int32_t>(value.substr(0, at)).value_or(0), 0);
        if (at != value.npos) particulars.switch_wait = parse_slurm_duration(value.substr(at + 1));
    } else if (name == "exclusive") {
        particulars.exclusive = value.empty();
    } else if (name == "requeue" || name == "no-requeue") {
        particulars.requeue = name == "requeue";
    } else if (name == "cpu-freq") {
        particulars.clocks.cpu = parse_cpu_clock(value).value_or(0);
    } else if (name == "gpu-freq") {
        particulars.clocks.gpu = parse_gpu_clock(value).value_or(0);
    } else if (name == "begin" || name == "hold") {
        particulars.kept_back = true;
    }
}

}  // namespace

const char* fate_name(Particulars::Fate fate) {
    constexpr std::array names{"ran", "cancelled_before_start", "still_pending", "never_started"};
    return names[index(fate)];
}

void read_submit_line(std::string_view line, Particulars& particulars) {
    if (!may_bear_on_scheduling(line)) return;
    // Slurm joins the words without their quotes, so a value with a blank ends the options early.
    std::vector<std::string> words;
    for (const std::string_view word : split(line, ' ')) {
        if (!word.empty()) words.emplace_back(word);
    }
    const std::string program = words.front();
    words.erase(words.begin());
    const Submitter submitter = program.ends_with("srun")     ? Submitter::srun
                                : program.ends_with("salloc") ? Submitter::salloc
                                                              : Submitter::sbatch;
    const std::vector<OptionSyntax> table = syntax_for(submitter, words);
    for (const OptionUse& use : parse_words(table, words, true).options)
        take_option(table[use.option].name, use.value, particulars);
}

std::string write_submit_line(const Particulars& particulars) {
    std::string line = "sbatch";
    if (!particulars.dependency.empty()) line += " --dependency=" + particulars.dependency;
    if (particulars.throttle > 0) line += fmt::format(" --array=0%{}", particulars.throttle);
    if (particulars.nice != 0) line += fmt::format(" --nice={}", particulars.nice);
    if (particulars.switches > 0) {
        line += fmt::format(" --switches={}", particulars.switches);
        if (particulars.switch_wait) line += '@' + format_duration(*particulars.switch_wait);
    }
    if (particulars.exclusive) line += " --exclusive";
    if (particulars.requeue) line += *particulars.requeue ? " --requeue" : " --no-requeue";
    if (particulars.kept_back) line += " --hold";
    if (particulars.clocks.cpu != 0) line += " --cpu-freq=" + clock_spelling(particulars.clocks.cpu, 1000);
    if (particulars.clocks.gpu != 0) line += " --gpu-freq=" + clock_spelling(particulars.clocks.gpu, 1);
    return line;
}

void read_dependency(std::string_view text, Particulars& particulars) {
    std::string plain = replaced(text, {{"(unfulfilled)", ""}, {"(failed)", ""}});
    if (const auto parsed = parse_dependencies(plain); parsed && !parsed->empty())
        particulars.dependency = std::move(plain);
}

}  // namespace gemello
