#include <fmt/core.h>

#include <algorithm>

#include "advise/report.h"
#include "base/ids.h"
#include "base/json.h"
#include "base/replace.h"
#include "base/text.h"

namespace gemello {
namespace {

bool starts_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) != 0x80;
}

std::size_t characters_in(std::string_view text) {
    return std::ranges::count_if(text, starts_character);
}

std::string painted(std::string_view text, std::string_view style, bool colour) {
    return colour ? fmt::format("\x1B[{}m{}\x1B[0m", style, text) : std::string(text);
}

/// The line of a span with a caret below; of a long line, the part around it.
std::string excerpt(const ScriptFile& script, Span span, std::string_view style, bool colour) {
    constexpr std::size_t margin = 80;
    if (!span.is_set()) return "";
    const int number = script.line_of(span);
    const Span line = script.line(number);
    const std::string& text = script.text();
    Span shown{span.begin - std::min(span.begin - line.begin, margin), std::min(line.end, span.begin + 2 * margin)};
    while (shown.begin > line.begin && !starts_character(text[shown.begin])) --shown.begin;
    while (shown.end < line.end && !starts_character(text[shown.end])) ++shown.end;
    const std::size_t width =
        characters_in(script[{span.begin, std::clamp(span.end, span.begin, std::max(shown.end, span.begin))}]);
    return fmt::format("{:5} | {}{}\n      | {}{}\n", number, printable(script[shown]),
                       shown.end < line.end ? "..." : "",
                       std::string(characters_in(script[{shown.begin, span.begin}]), ' '),
                       painted('^' + std::string(std::max<std::size_t>(width, 1) - 1, '~'), style, colour));
}

std::string location(const ScriptFile& script, Span span) {
    const std::string name = printable(script.name());
    return span.is_set() ? fmt::format("{}:{}:{}:", name, script.line_of(span), column_of(script, span)) : name + ':';
}

std::string github_text(std::string_view text) {
    return replaced(text, {{"%", "%25"}, {"\r", "%0D"}, {"\n", "%0A"}});
}

std::string github_property(std::string_view text) {
    return replaced(github_text(text), {{":", "%3A"}, {",", "%2C"}});
}

}  // namespace

std::string printable(std::string_view text) {
    // The library's writer replaces what is not UTF-8.
    const bool is_ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
    std::string plain = is_ascii ? std::string(text) : nlohmann::json::parse(json_text(text)).get<std::string>();
    for (char& letter : plain) {
        if (static_cast<unsigned char>(letter) < ' ' || letter == '\x7F') letter = letter == '\t' ? ' ' : '?';
    }
    return plain;
}

int column_of(const ScriptFile& script, Span span) {
    return span.is_set()
               ? 1 + static_cast<int>(characters_in(script[{script.line(script.line_of(span)).begin, span.begin}]))
               : 0;
}

std::string findings_text(const ScriptFile& script, std::span<const Finding> findings, bool colour) {
    constexpr std::array<std::string_view, 3> styles{"1;36", "1;35", "1;31"};
    constexpr std::size_t longest = 600;
    const auto brief = [](std::string_view text) {
        return text.size() > longest ? printable(text.substr(0, longest)) + "..." : printable(text);
    };
    std::string text;
    for (const Finding& finding : findings) {
        const std::string_view style = styles[index(finding.severity)];
        text += fmt::format("{} {} {} [{}]\n", painted(location(script, finding.span), "1", colour),
                            painted(fmt::format("{}:", severity_name(finding.severity)), style, colour),
                            brief(finding.message), type_of(finding.fault).code);
        text += excerpt(script, finding.span, style, colour);
        for (const Finding::Related& other : finding.related) {
            if (script.line_of(other.span) == script.line_of(finding.span)) continue;
            text += fmt::format("      = line {}: {}: {}\n", script.line_of(other.span), other.message,
                                brief(script[other.span].substr(0, script[other.span].find('\n'))));
        }
        for (const std::string& detail : finding.details) text += fmt::format("      = {}\n", brief(detail));
        text += fmt::format("      = {} {}\n", painted("fix:", "1;32", colour), brief(finding.fix));
    }
    return text;
}

std::string github_annotations(const ScriptFile& script, std::span<const Finding> findings) {
    std::string text;
    for (const Finding& finding : findings) {
        std::string message = finding.message;
        for (const std::string& detail : finding.details) message += '\n' + detail;
        text += fmt::format("::{} file={},{}title={}::{}\n",
                            finding.severity == Severity::note ? "notice" : severity_name(finding.severity),
                            github_property(script.name()),
                            finding.span.is_set() ? fmt::format("line={},col={},", script.line_of(finding.span),
                                                                column_of(script, finding.span))
                                                  : "",
                            type_of(finding.fault).code, github_text(message + "\nfix: " + finding.fix));
    }
    return text;
}

std::string github_error(const std::string& file, std::string_view message) {
    return fmt::format("::error file={}::{}\n", github_property(file), github_text(message));
}

}  // namespace gemello
