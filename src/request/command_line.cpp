#include "request/command_line.h"

#include <fmt/core.h>
#include <getopt.h>

#include <algorithm>

#include "base/table.h"
#include "base/text.h"

namespace gemello {
namespace {

/// `getopt_long` returns this plus the position for a long option, which no letter can be.
constexpr int first_long_code = 256;

bool is_optional(const OptionSyntax& option) {
    return option.value.starts_with('[') && option.value.find(']') == option.value.size() - 1;
}

/// The C library's own words, which it would print rather than return.
std::string complaint(std::span<const OptionSyntax> table, int code, std::string_view word) {
    if (optopt >= first_long_code) {
        return fmt::format("option '--{}' {} an argument", table[optopt - first_long_code].name,
                           code == ':' ? "requires" : "doesn't allow");
    }
    if (optopt != 0) {
        return fmt::format("{} -- '{}'", code == ':' ? "option requires an argument" : "invalid option",
                           static_cast<char>(optopt));
    }
    const std::string_view start = word.substr(2, word.find('=') - 2);
    std::string candidates;
    for (const OptionSyntax& option : table) {
        if (std::string_view(option.name).starts_with(start)) candidates += fmt::format(" '--{}'", option.name);
    }
    if (candidates.empty()) return fmt::format("unrecognized option '{}'", word);
    return fmt::format("option '{}' is ambiguous; possibilities:{}", word, candidates);
}

}  // namespace

std::string SlurmError::render(std::string_view program) const {
    if (style == Style::silent) return preamble;
    if (style == Style::bare) return fmt::format("{}{}\n", preamble, what());
    if (style == Style::usage)
        return fmt::format("{0}{1}: {2}\nTry \"{1} --help\" for more information\n", preamble, program, what());
    std::string text = preamble;
    for (const std::string_view part : split(what(), '\n')) {
        text += fmt::format("{}: {}: {}\n", program, style == Style::fatal ? "fatal" : "error", part);
    }
    return text;
}

SlurmError bare_error(const std::string& text) {
    return SlurmError(text, 1, SlurmError::Style::bare);
}

SlurmError fatal_error(const std::string& text) {
    return SlurmError(text, 1, SlurmError::Style::fatal);
}

ParsedWords parse_words(std::span<const OptionSyntax> table, std::span<const std::string> words, bool options_first) {
    std::string letters = options_first ? "+:" : "-:";
    std::vector<option> names;
    for (const OptionSyntax& syntax : table) {
        const int colons = syntax.value.empty()  ? no_argument
                           : is_optional(syntax) ? optional_argument
                                                 : required_argument;
        names.push_back({syntax.name, colons, nullptr, first_long_code + static_cast<int>(names.size())});
        if (syntax.letter != 0) (letters += syntax.letter).append(colons, ':');
    }
    names.push_back({});
    std::vector<char*> argv{const_cast<char*>("")};
    for (const std::string& word : words) argv.push_back(const_cast<char*>(word.c_str()));

    ParsedWords parsed;
    optind = 0;
    for (;;) {
        const std::size_t word = std::max(optind, 1) - 1;
        const int code =
            getopt_long(static_cast<int>(argv.size()), argv.data(), letters.c_str(), names.data(), nullptr);
        if (code == -1) break;
        if (code == '?' || code == ':') {
            parsed.error = complaint(table, code, words[word]);
            parsed.error_word = word;
            return parsed;
        }
        if (code == 1) {
            parsed.operands.emplace_back(optarg);
            continue;
        }
        const std::size_t position = code >= first_long_code
                                         ? code - first_long_code
                                         : std::ranges::find(table, code, &OptionSyntax::letter) - table.begin();
        parsed.options.push_back({position, optarg != nullptr ? optarg : "", word});
    }
    parsed.operands.insert(parsed.operands.end(), argv.begin() + optind, argv.end());
    return parsed;
}

std::string describe_options(std::span<const OptionSyntax> table) {
    std::vector<TableRow> rows;
    for (const OptionSyntax& option : table) {
        std::string form = option.letter != 0 ? fmt::format("-{}, --", option.letter) : "    --";
        form += option.name;
        if (is_optional(option)) {
            form += fmt::format("[={}", option.value.substr(1));
        } else if (!option.value.empty()) {
            form += fmt::format("={}", option.value);
        }
        rows.push_back({form, std::string(option.help)});
    }
    return format_table(rows, "", "  ");
}

SlurmError unsupported(std::string_view what) {
    return SlurmError(fmt::format("{} is not supported by the gemello twin", what));
}

}  // namespace gemello
