#include "advise/shell_script.h"

#include <algorithm>

#include "base/text.h"

namespace gemello {

bool is_among(std::string_view word, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, word) != choices.end();
}

std::optional<std::int64_t> ShellWord::number() const {
    return known ? parse_number<std::int32_t>(text) : std::nullopt;
}

std::optional<std::size_t> ShellCommand::find(std::initializer_list<std::string_view> names, std::size_t first) const {
    for (std::size_t at = first; at < words.size(); ++at) {
        if (!words[at].text.starts_with('-') && is_among(words[at].base_name(), names)) return at;
    }
    return std::nullopt;
}

bool ShellCommand::has_option(std::initializer_list<std::string_view> names) const {
    return std::ranges::any_of(words, [&](const ShellWord& word) {
        return is_among(std::string_view(word.text).substr(0, word.text.find('=')), names);
    });
}

const ShellSetting* ShellScript::seen_by(const ShellCommand& command, std::string_view name) const {
    const auto own = std::ranges::find(command.own_settings, name, &ShellSetting::name);
    if (own != command.own_settings.end()) return &*own;
    const auto history = settings.find(name);
    if (history == settings.end()) return nullptr;
    const auto later = std::ranges::upper_bound(history->second, command.position, {}, &ShellSetting::since);
    return later != history->second.begin() && (later - 1)->exported ? &*(later - 1) : nullptr;
}

bool may_be_options(const ShellWord& word) {
    return !word.known && word.text.starts_with('$') && word.text.find('/') == std::string::npos;
}

bool is_utility(std::string_view program) {
    return is_among(
        program,
        {"[",        "[[",      ":",        "alias",    "awk",    "basename",   "break",   "cat",      "cd",
         "chmod",    "command", "continue", "cut",      "date",   "deactivate", "declare", "df",       "dirname",
         "du",       "echo",    "exit",     "export",   "expr",   "false",      "find",    "free",     "getent",
         "git",      "grep",    "head",     "hostname", "id",     "kill",       "ldd",     "let",      "ln",
         "local",    "ls",      "lscpu",    "mkdir",    "mktemp", "ml",         "module",  "nproc",    "nvidia-smi",
         "paste",    "popd",    "printenv", "printf",   "pushd",  "pwd",        "read",    "readlink", "readonly",
         "realpath", "return",  "rm",       "rmdir",    "sacct",  "sbatch",     "scancel", "scontrol", "sed",
         "seq",      "set",     "shift",    "shopt",    "sinfo",  "sleep",      "sort",    "squeue",   "sstat",
         "tail",     "tee",     "test",     "touch",    "tr",     "trap",       "true",    "type",     "ulimit",
         "umask",    "uname",   "uniq",     "unset",    "wait",   "wc",         "which",   "whoami"});
}

bool moves_files(std::string_view program) {
    return is_among(program, {"cp", "mv", "rsync", "scp", "tar", "zip", "unzip", "gzip", "gunzip", "pigz", "bzip2",
                              "xz", "zstd", "md5sum", "sha256sum", "wget", "curl"});
}

std::optional<ShellWord> option_value(const ShellCommand& command, std::initializer_list<std::string_view> names,
                                      std::size_t first, std::size_t end) {
    for (std::size_t at = first; at < std::min(end, command.words.size()); ++at) {
        const ShellWord& word = command.words[at];
        const std::size_t equals = word.text.find('=');
        if (!is_among(std::string_view(word.text).substr(0, equals), names)) continue;
        if (equals != std::string::npos) return ShellWord{word.span, word.text.substr(equals + 1), word.known};
        if (at + 1 == command.words.size()) break;
        return ShellWord{
            {word.span.begin, command.words[at + 1].span.end}, command.words[at + 1].text, command.words[at + 1].known};
    }
    return std::nullopt;
}

}  // namespace gemello
