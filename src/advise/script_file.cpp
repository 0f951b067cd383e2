#include "advise/script_file.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/fd.h"
#include "base/replace.h"
#include "base/text.h"
#include "request/batch_script.h"
#include "request/option_values.h"

namespace gemello {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Empty if it can be a script.
std::string_view unfitness(std::string_view bytes) {
    constexpr std::size_t sample = 512;
    const auto is_control = [](unsigned char byte) { return byte < ' ' && std::isspace(byte) == 0 && byte != '\x1B'; };
    if (bytes.size() > max_script_bytes) return "it is larger than Slurm's limit of 4 MiB for a script";
    if (trim(bytes).empty()) return "it is empty";
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "it is in UTF-16; save it as UTF-8";
    const bool garbled = !bytes.starts_with("#!") && std::ranges::any_of(bytes.substr(0, sample), is_control);
    return garbled || bytes.find('\0') != bytes.npos ? "it is a binary file, not a job script" : "";
}

}  // namespace

ScriptFile::ScriptFile(std::string name, std::string bytes) : name_(std::move(name)), bytes_(std::move(bytes)) {
    if (const std::string_view cause = unfitness(bytes_); !cause.empty()) throw Error(name_, 0, cause);
    text_.reserve(bytes_.size());
    starts_.push_back(0);
    for (const char letter : std::string_view(bytes_).substr(has_byte_order_mark() ? byte_order_mark.size() : 0)) {
        while (letter == '\n' && text_.ends_with('\r')) text_.pop_back();
        text_ += letter;
        if (letter == '\n') starts_.push_back(text_.size());
    }
    if (text_.ends_with('\n')) starts_.pop_back();
    while (first_command_ <= lines() && !ends_directives((*this)[line(first_command_)])) ++first_command_;
}

ScriptFile ScriptFile::read(const std::string& path) {
    const Fd file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) throw system_error("cannot read " + path);
    std::string bytes = read_up_to(file.get(), max_script_bytes + 1);
    if (bytes.empty() && std::filesystem::is_directory(path)) throw Error(path, 0, "it is a folder, not a job script");
    return {path == "-" ? "stdin" : path, std::move(bytes)};
}

bool ScriptFile::has_byte_order_mark() const {
    return bytes_.starts_with(byte_order_mark);
}

int ScriptFile::line_of(Span span) const {
    return span.is_set() ? static_cast<int>(std::ranges::upper_bound(starts_, span.begin) - starts_.begin()) : 0;
}

Span ScriptFile::line(int number) const {
    if (number < 1 || number > lines()) return {};
    return {starts_[number - 1],
            number < lines() ? starts_[number] - 1 : text_.size() - (text_.ends_with('\n') ? 1 : 0)};
}

std::string_view ScriptFile::operator[](Span span) const {
    return span.is_set() ? std::string_view(text_).substr(span.begin, span.end - span.begin) : "";
}

Span ScriptFile::span_of(const GivenOption& option) const {
    return option.end > 0 ? Span{option.begin, option.end} : line(option.line);
}

Span ScriptFile::place_for_directive() const {
    int after = first_command_ - 1;
    while (after > 1 && !(*this)[line(after)].starts_with(directive_marker)) --after;
    const std::size_t at = line(std::max(after, 1)).end;
    return {at, at};
}

std::string ScriptFile::interpreter() const {
    if (!text_.starts_with("#!")) return "bash";
    const std::string words = replaced(trim((*this)[line(1)].substr(2)), {{"\t", " "}});
    for (const std::string_view word : split(words, ' ')) {
        const std::string_view program = word.substr(word.rfind('/') + 1);
        if (!program.empty() && program != "env" && !program.starts_with('-')) return std::string(program);
    }
    return "";
}

bool ScriptFile::is_shell_script() const {
    return is_one_of(interpreter(), {"bash", "sh", "dash", "ksh", "zsh"});
}

TextEdit ScriptFile::line_removal(int number) const {
    return {{line(number).begin, std::min(line(number).end + 1, text_.size())}, ""};
}

TextEdit ScriptFile::removal(const GivenOption& option) const {
    const Span whole = line(option.line);
    if (option.end == 0) return line_removal(option.line);
    const std::string_view before = trim((*this)[{whole.begin, option.begin}]);
    const std::string_view after = trim((*this)[{option.end, whole.end}]);
    if (before == directive_marker && (after.empty() || after.starts_with('#'))) return line_removal(option.line);
    return {{whole.begin + before.size(), option.end}, ""};
}

std::string ScriptFile::edited(std::vector<TextEdit> edits) const {
    std::ranges::stable_sort(edits, {}, [](const TextEdit& edit) { return std::pair(edit.span.begin, edit.span.end); });
    std::string result;
    std::size_t done = 0;
    for (const TextEdit& edit : edits) {
        if (edit.span.begin < done) continue;
        result.append(text_, done, edit.span.begin - done).append(edit.text);
        done = edit.span.end;
    }
    return result.append(text_, done);
}

std::string spelt(const GivenOption& option) {
    if (option.value.empty()) return "--" + option.name;
    if (option.value.find_first_of(" \t\n#'\"\\") == std::string::npos)
        return fmt::format("--{}={}", option.name, option.value);
    return fmt::format("--{}=\"{}\"", option.name,
                       replaced(option.value, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", " "}}));
}

}  // namespace gemello
