#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "request/job_options.h"

namespace gemello {

inline constexpr std::string_view directive_marker = "#SBATCH";

/// Bytes of a script's `text`. The default is no place in it.
struct Span {
    std::size_t begin = std::string::npos;
    std::size_t end = std::string::npos;

    [[nodiscard]] bool is_set() const { return begin != std::string::npos; }
    bool operator==(const Span&) const = default;
};

struct TextEdit {
    Span span;
    std::string text;
};

/// A job script, and the places in it.
class ScriptFile {
public:
    /// Throws `Error` if it is empty, binary or too large.
    ScriptFile(std::string name, std::string bytes);
    /// `-` is standard input. Throws `Error`.
    [[nodiscard]] static ScriptFile read(const std::string& path);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::string& bytes() const { return bytes_; }
    /// Without a byte-order mark, and with Unix line ends.
    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] bool has_byte_order_mark() const;

    [[nodiscard]] int lines() const { return static_cast<int>(starts_.size()); }
    /// From 1; 0 for no place.
    [[nodiscard]] int line_of(Span span) const;
    /// Without its end.
    [[nodiscard]] Span line(int number) const;
    [[nodiscard]] std::string_view operator[](Span span) const;
    /// No place if the script does not have it.
    [[nodiscard]] Span span_of(const GivenOption& option) const;
    /// The first line that `sbatch` takes for a command; past the last if there is none.
    [[nodiscard]] int first_command() const { return first_command_; }
    /// Where a new directive goes: after the last that `sbatch` reads, or else after the first line.
    [[nodiscard]] Span place_for_directive() const;
    /// The name of the program in its `#!` line, such as `bash`, which is also the default.
    [[nodiscard]] std::string interpreter() const;
    [[nodiscard]] bool is_shell_script() const;

    [[nodiscard]] TextEdit line_removal(int number) const;
    /// Takes out a directive's option, and its line if that has no other.
    [[nodiscard]] TextEdit removal(const GivenOption& option) const;
    /// Of edits that overlap, only the first is made.
    [[nodiscard]] std::string edited(std::vector<TextEdit> edits) const;

private:
    std::string name_;
    std::string bytes_;
    std::string text_;
    std::vector<std::size_t> starts_;
    int first_command_ = 1;
};

/// `--name=value`, quoted as a directive needs it.
[[nodiscard]] std::string spelt(const GivenOption& option);

/// As `diff -u` prints it; empty if they are the same.
[[nodiscard]] std::string unified_diff(const std::string& name, std::string_view before, std::string_view after);

}  // namespace gemello
