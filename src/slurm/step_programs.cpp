#include "slurm/step_programs.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/fd.h"
#include "base/text.h"
#include "request/command_line.h"

namespace gemello {
namespace {

/// As in Slurm.
constexpr std::size_t longest_program_file = 60'000;

struct ProgramLine {
    int number = 0;
    std::vector<std::pair<std::int32_t, std::int32_t>> ranks;  ///< First and last. None stands for `*`.
    std::string command;
};

SlurmError bad_program_line(const std::string& file, int line, const std::string& cause) {
    return SlurmError(
        fmt::format("{}{}Line {} of configuration file {} invalid", cause, cause.empty() ? "" : "\n", line, file));
}

ProgramLine parse_program_line(const std::string& file, int number, std::string_view text) {
    const std::size_t blank = text.find_first_of(" \t");
    if (blank == std::string_view::npos) throw bad_program_line(file, number, "");
    ProgramLine line{number, {}, std::string(trim(text.substr(blank)))};
    if (text.substr(0, blank) == "*") return line;
    for (const std::string_view range : split(text.substr(0, blank), ',')) {
        const std::size_t dash = range.find('-');
        const auto first = parse_number<std::int32_t>(range.substr(0, dash));
        const auto last = parse_number<std::int32_t>(range.substr(dash + 1));
        if (!first || !last || *last < *first || *last == std::numeric_limits<std::int32_t>::max()) {
            throw bad_program_line(file, number, fmt::format("Invalid task range specification ({})", range));
        }
        line.ranks.emplace_back(*first, *last);
    }
    return line;
}

std::vector<ProgramLine> read_program_lines(const std::string& file) {
    const Fd input(open(file.c_str(), O_RDONLY | O_CLOEXEC));
    if (!input) throw SlurmError("Could not open multi_prog config file " + file);
    const std::string text = read_up_to(input.get(), longest_program_file + 1);
    if (text.size() > longest_program_file)
        throw SlurmError(fmt::format("Multi_prog config file {} is too large", file));
    std::vector<ProgramLine> lines;
    std::string joined;
    int number = 0;
    for (const std::string_view raw : split(text, '\n')) {
        ++number;
        joined += raw;
        if (joined.ends_with('\\')) {
            joined.pop_back();
            continue;
        }
        const std::string_view line = trim(joined);
        if (!line.empty() && !line.starts_with('#')) lines.push_back(parse_program_line(file, number, line));
        joined.clear();
    }
    return lines;
}

/// Only single quotes and backslashes are special.
std::vector<std::string> program_words(std::string_view text, std::int32_t rank, std::int32_t offset) {
    std::vector<std::string> words;
    bool quoted = false;
    bool between = true;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (!quoted && (text[at] == ' ' || text[at] == '\t')) {
            between = true;
            continue;
        }
        if (std::exchange(between, false)) words.emplace_back();
        const std::string_view pair = text.substr(at, 2);
        if (text[at] == '\'') {
            quoted = !quoted;
        } else if (!quoted && (pair == "%t" || pair == "%o")) {
            words.back() += std::to_string(text[++at] == 't' ? rank : offset);
        } else {
            if (!quoted && text[at] == '\\' && pair.size() == 2) ++at;
            words.back() += text[at];
        }
    }
    return words;
}

}  // namespace

std::int32_t count_program_tasks(const std::string& file) {
    std::int32_t tasks = 0;
    for (const ProgramLine& line : read_program_lines(file)) {
        if (line.ranks.empty()) return 0;
        for (const auto& [first, last] : line.ranks) tasks = std::max(tasks, last + 1);
    }
    return tasks;
}

std::vector<std::vector<std::string>> read_programs(std::span<const std::string> operands, std::int32_t tasks) {
    const std::string& file = operands.front();
    std::vector<std::vector<std::string>> commands(tasks);
    for (const ProgramLine& line : read_program_lines(file)) {
        for (std::int32_t rank = 0; line.ranks.empty() && rank < tasks; ++rank) {
            if (commands[rank].empty()) commands[rank] = program_words(line.command, rank, rank);
        }
        std::int32_t offset = 0;
        for (const auto& [first, last] : line.ranks) {
            if (last >= tasks)
                throw bad_program_line(file, line.number, fmt::format("Invalid task id, {} >= ntasks", last));
            for (std::int32_t rank = first; rank <= last; ++rank) {
                if (!commands[rank].empty())
                    throw bad_program_line(file, line.number, fmt::format("Duplicate record for task {}", rank));
                commands[rank] = program_words(line.command, rank, offset++);
            }
        }
    }
    for (std::int32_t rank = 0; rank < tasks; ++rank) {
        if (commands[rank].empty())
            throw SlurmError(fmt::format("Configuration file {} invalid, no record for task id {}", file, rank));
        commands[rank].insert(commands[rank].end(), operands.begin() + 1, operands.end());
    }
    return commands;
}

}  // namespace gemello
