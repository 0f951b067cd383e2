#include <fmt/core.h>

#include <algorithm>

#include "base/replace.h"
#include "base/text.h"
#include "cli/outline.h"

namespace gemello {
namespace {

struct ManualEntry {
    std::string term;
    std::string meaning;
};

/// A subcommand, or a topic that holds for all of them.
struct ManualSection {
    std::string title;
    std::string usage;
    std::string text;
    std::vector<ManualEntry> entries;
    std::string footer;
};

ManualEntry entry_of(const OptionOutline& option) {
    const std::string names = join(option.names, ", ");
    return {option.placeholder.empty() ? names : names + ' ' + option.placeholder, option.help};
}

std::string usage_of(const std::string& title, const CommandOutline& command) {
    std::string usage = title;
    for (const OptionOutline& option : command.options) {
        if (!option.is_positional()) continue;
        usage += option.required ? ' ' + option.names.front() : " [" + option.names.front() + ']';
    }
    for (const OptionOutline& option : command.options) {
        if (option.required && !option.is_positional()) usage += ' ' + entry_of(option).term;
    }
    return usage + " [OPTION...]";
}

void add_commands(std::vector<ManualSection>& sections, const std::string& title, const CommandOutline& command,
                  const std::vector<OptionOutline>& common) {
    for (const CommandOutline& inner : command.subcommands)
        add_commands(sections, title + ' ' + inner.name, inner, common);
    if (!command.subcommands.empty()) return;
    ManualSection section{
        title, usage_of(title, command), command.summary + '.', {}, std::string(trim(command.footer))};
    for (const OptionOutline& option : command.options) {
        if (std::ranges::count(common, option) == 0) section.entries.push_back(entry_of(option));
    }
    sections.push_back(std::move(section));
}

std::vector<ManualSection> manual_sections(const CommandOutline& program) {
    std::vector<OptionOutline> common = program.subcommands.front().options;
    for (const CommandOutline& command : program.subcommands) {
        std::erase_if(common, [&](const auto& option) { return std::ranges::count(command.options, option) == 0; });
    }
    std::vector<ManualSection> sections{
        {"Options", "", "Every subcommand takes these. gemello --version prints the version."},
        {"Exit status",
         "",
         "Slurm's commands keep Slurm's statuses, and shell exits with that of its command.",
         {{"0", "Done"}, {"1", "The answer is no, as for a rejected script"}, {"2", "Bad usage or bad input"}}},
        {"Environment",
         "",
         "These give defaults.",
         {{"GEMELLO_MACHINE", "The machine, where no option names one"},
          {"XDG_STATE_HOME", "Twins are kept in its folder gemello; by default ~/.local/state"}}}};
    for (const OptionOutline& option : common) sections.front().entries.push_back(entry_of(option));
    add_commands(sections, program.name, program, common);
    return sections;
}

std::string roff(std::string_view text) {
    // A line that starts with a full stop or an apostrophe would be a request.
    return "\\&" + replaced(text, {{"\\", "\\e"},
                                   {"-", "\\-"},
                                   {"'", "\\(aq"},
                                   {"`", "\\(ga"},
                                   {"~", "\\(ti"},
                                   {"|", "|\\:"},
                                   {"\n", "\n\\&"}});
}

std::string markdown(std::string_view text) {
    return replaced(text, {{"|", "\\|"}, {"$", "\\$"}});
}

}  // namespace

std::string man_page(const CommandOutline& program) {
    std::string page = fmt::format(
        ".TH GEMELLO 1 \"\" \"gemello " GEMELLO_VERSION
        "\"\n.ad l\n.nh\n.SH NAME\ngemello \\- {}\n.SH SYNOPSIS\n.B gemello\nSUBCOMMAND [OPTION...]\n"
        ".SH DESCRIPTION\nIt checks job scripts, runs them on a private Slurm cluster, and replays traces of jobs.\n"
        "Slurm's own commands, such as sbatch, are on PATH inside \\fBgemello shell\\fR, and each has its "
        "\\-\\-help.\n",
        program.summary);
    for (const ManualSection& section : manual_sections(program)) {
        page += fmt::format(".SH {}\n", roff(to_upper(section.title)));
        if (!section.usage.empty()) page += fmt::format("\\fB{}\\fR\n.PP\n", roff(section.usage));
        page += roff(section.text) + '\n';
        for (const auto& [term, meaning] : section.entries) {
            page += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(term), roff(meaning));
        }
        if (!section.footer.empty()) page += fmt::format(".PP\n{}\n", roff(section.footer));
    }
    return page + ".SH SEE ALSO\nThe manual and the examples, in share/doc/gemello beside the program's bin.\n";
}

std::string markdown_page(const CommandOutline& program) {
    std::string page =
        "# Commands\n\nThis is the output of `gemello --help-markdown`; `man gemello` has the same. "
        "[slurm.md](slurm.md) has Slurm's own commands.\n";
    for (const ManualSection& section : manual_sections(program)) {
        page += fmt::format("\n## {}\n\n", section.title);
        if (!section.usage.empty()) page += fmt::format("`{}`\n\n", section.usage);
        page += section.text + '\n';
        if (!section.entries.empty()) page += "\n| | |\n| --- | --- |\n";
        for (const auto& [term, meaning] : section.entries) {
            page += fmt::format("| `{}` | {} |\n", markdown(term), markdown(meaning));
        }
        if (!section.footer.empty()) page += fmt::format("\n```text\n{}\n```\n", section.footer);
    }
    return page;
}

}  // namespace gemello
