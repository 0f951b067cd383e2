#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "advise/review.h"
#include "base/replace.h"
#include "base/text.h"
#include "base/units.h"
#include "request/batch_script.h"
#include "request/option_table.h"

namespace gemello {
namespace {

/// Other batch systems' words, and natural guesses.
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> guessed_names{{{"memory", "mem"},
                                                                                       {"walltime", "time"},
                                                                                       {"time-limit", "time"},
                                                                                       {"queue", "partition"},
                                                                                       {"project", "account"},
                                                                                       {"name", "job-name"},
                                                                                       {"tasks", "ntasks"},
                                                                                       {"email", "mail-user"},
                                                                                       {"workdir", "chdir"},
                                                                                       {"ncpus", "cpus-per-task"}}};

bool is_readable(std::string_view words) {
    try {
        static_cast<void>(read_directives(fmt::format("{} {}", directive_marker, words)));
        return true;
    } catch (const SlurmError&) {
        return false;
    }
}

/// `1.5G`, `64GiB` or `64 GB` as Slurm spells it; `2h` likewise. Empty if it is neither.
std::string respelt(std::string_view option, std::string_view value) {
    const std::string compact =
        replaced(to_lower(value), {{" ", ""}, {"ib", ""}, {"hours", "h"}, {"hour", "h"}, {"min", "m"}, {"days", "d"}});
    if (option.starts_with("time")) {
        const auto duration = parse_duration(compact);
        return duration ? format_duration(*duration) : "";
    }
    const std::size_t unit = compact.find_first_of("mgt");
    if (!option.starts_with("mem") || unit == std::string::npos) return "";
    const auto number = parse_number<double>(compact.substr(0, unit));
    const auto each = parse_memory_mib("1" + compact.substr(unit));
    return number && each && *number > 0 && *number < 1e9
               ? format_memory_mib(std::llround(*number * static_cast<double>(*each)))
               : "";
}

Finding& explain_unknown_option(Review& review, Span word, const std::string& words) {
    const std::string_view written = review.script[word];
    const std::string_view name = written.substr(2, written.find('=') - 2);
    std::vector<std::string> names;
    for (const OptionSyntax& option : syntax_for(Submitter::sbatch, {})) names.emplace_back(option.name);
    const auto* guessed = std::ranges::find(guessed_names, name, &std::pair<std::string_view, std::string_view>::first);
    const bool ambiguous = words.find("is ambiguous") != std::string::npos;
    const auto meant =
        guessed != guessed_names.end() ? std::string(guessed->second) : nearest(name, names).value_or("");
    const Span span{word.begin, word.begin + 2 + name.size()};
    if (ambiguous) {
        std::erase_if(names, [&](const std::string& other) { return !other.starts_with(name); });
        for (std::string& other : names) other.insert(0, "--");
        return review.findings.add(Fault::unknown_option, span,
                                   fmt::format("--{} is the start of several options", name),
                                   "write " + choice_of(names));
    }
    const auto of_srun = options_of(Submitter::srun);
    if (std::ranges::any_of(of_srun, [&](const JobOption* option) { return option->syntax.name == name; })) {
        return review.findings.add(Fault::unknown_option, span,
                                   fmt::format("--{} is an option of srun, not of sbatch", name),
                                   "move it to the srun line");
    }
    Finding& finding = review.findings.add(
        Fault::unknown_option, span, fmt::format("sbatch has no option --{:.80}", name),
        meant.empty() ? "see sbatch --help" : fmt::format("write --{}{}", meant, written.substr(2 + name.size())));
    const std::string dashed = replaced(to_lower(name), {{"_", "-"}});
    const std::size_t distance = edit_distance(dashed.substr(0, 80), meant);
    const auto is_as_near = [&](const std::string& other) {
        return edit_distance(dashed.substr(0, 80), other) <= distance;
    };
    if (!meant.empty() && distance <= (name.size() > 6 ? 2 : 1) && std::ranges::count_if(names, is_as_near) == 1)
        finding.edits = {{span, "--" + meant}};
    return finding;
}

}  // namespace

Finding& explain_directive_error(Review& review, int line, const std::string& words) {
    const ScriptFile& script = review.script;
    const Span whole = script.line(line);
    const std::size_t start = std::min(script[whole].find_first_of(" \t-"), script[whole].size());
    std::vector<DirectiveWord> found;
    try {
        found = directive_words(script[whole].substr(start));
    } catch (const SlurmError&) {
        return review.findings.add(Fault::bad_value, whole, "a quote is never closed, or a word starts with a colon",
                                   "close the quote, or take out the stray character");
    }
    const auto place = [&](const DirectiveWord& word) {
        return Span{whole.begin + start + word.begin, whole.begin + start + word.end};
    };
    for (const DirectiveWord& word : found) {
        const bool is_named = words.find(fmt::format("option '{}'", word.text)) != std::string::npos;
        if (is_named && script[place(word)].starts_with("--") && words.find("an argument") == std::string::npos)
            return explain_unknown_option(review, place(word), words);
    }
    const Span span = found.empty() ? whole : Span{place(found.front()).begin, place(found.back()).end};
    Finding& finding =
        review.findings.add(Fault::bad_value, span, "sbatch cannot read this: " + words, "see sbatch --help");
    const std::string_view written = script[span];
    std::string mended = replaced(written, {{" = ", "="}, {"= ", "="}, {" =", "="}});
    const std::size_t gap = mended.find_first_of("= ");
    const std::string name = mended.substr(0, gap);
    const auto table = syntax_for(Submitter::sbatch, {});
    const auto option = std::ranges::find_if(table, [&](const OptionSyntax& one) {
        return name == fmt::format("--{}", one.name) || name == std::string{'-', one.letter};
    });
    if (option != table.end() && gap != std::string::npos) {
        if (!option->help.empty())
            finding.fix = fmt::format("write --{}={}: {}", option->name, option->value, option->help);
        if (name == "--mail-type")
            finding.fix = "choose from NONE, BEGIN, END, FAIL, REQUEUE, TIME_LIMIT, ARRAY_TASKS and ALL";
        if (name.size() == 2) mended[gap] = ' ';
        if (const std::string value = respelt(option->name, mended.substr(gap + 1));
            !value.empty() && !is_readable(mended))
            mended.replace(gap + 1, std::string::npos, value);
    }
    if (words.starts_with("Invalid directive"))
        finding.fix = "put # before a comment, and quotes round a value with blanks";
    if (mended == written || !is_readable(mended)) return finding;
    finding.fix = "write " + mended;
    finding.edits = {{span, mended}};
    return finding;
}

}  // namespace gemello
