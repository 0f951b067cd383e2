#include "advise/shell_variables.h"

#include <algorithm>
#include <cctype>
#include <functional>

#include "base/text.h"

namespace gemello {
namespace {

ShellWord untold(std::string_view name = "?") {
    return {.text = std::string("$").append(name), .known = false};
}

/// What `${NAME:-otherwise}` gives without a value.
ShellWord default_value(std::string_view name, std::string_view otherwise) {
    if (otherwise.find_first_of("$`\"'\\") != otherwise.npos) return untold(name);
    return {.text = std::string(otherwise)};
}

/// As arithmetic reads it, in which a leading 0 makes it octal.
std::optional<std::int64_t> shell_number(std::string_view text) {
    const int base = text.substr(text.starts_with('-') ? 1 : 0).starts_with('0') ? 8 : 10;
    std::int32_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return number;
}

/// Sums, products and brackets of whole numbers and variables. Anything else has no result.
class Arithmetic {
public:
    using Number = std::optional<std::int64_t>;

    Arithmetic(std::string_view text, std::function<Number(std::string_view)> value_of)
        : text_(text), value_of_(std::move(value_of)) {}

    Number result() {
        constexpr std::size_t longest = 200;
        const Number value = text_.size() <= longest ? sum() : std::nullopt;
        return trim(text_).empty() ? value : std::nullopt;
    }

private:
    char take(std::string_view choices) {
        text_ = trim(text_);
        if (text_.empty() || choices.find(text_.front()) == choices.npos) return 0;
        return std::exchange(text_, text_.substr(1)).front();
    }

    static Number apply(Number left, char sign, Number right) {
        if (!left || !right || (*right == 0 && (sign == '/' || sign == '%'))) return std::nullopt;
        const std::int64_t value = sign == '+'   ? *left + *right
                                   : sign == '-' ? *left - *right
                                   : sign == '*' ? *left * *right
                                   : sign == '/' ? *left / *right
                                                 : *left % *right;
        return std::abs(value) <= INT32_MAX ? Number(value) : std::nullopt;
    }

    Number sum() {
        Number value = product();
        while (const char sign = take("+-")) value = apply(value, sign, product());
        return value;
    }

    Number product() {
        Number value = operand();
        while (const char sign = take("*/%")) value = apply(value, sign, operand());
        return value;
    }

    Number operand() {
        if (take("(") != 0) {
            const Number value = sum();
            return take(")") != 0 ? value : std::nullopt;
        }
        const bool braced = take("$") != 0 && take("{") != 0;
        const std::size_t name = name_length(text_);
        const std::string_view token = text_.substr(0, name > 0 ? name : text_.find_first_not_of("0123456789"));
        text_.remove_prefix(token.size());
        if (braced && take("}") == 0) return std::nullopt;
        return name > 0 ? value_of_(token) : shell_number(token);
    }

    std::string_view text_;
    std::function<Number(std::string_view)> value_of_;
};

}  // namespace

std::size_t name_length(std::string_view text) {
    if (text.empty() || std::isdigit(static_cast<unsigned char>(text.front())) != 0) return 0;
    const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    return std::ranges::find_if_not(text, is_letter) - text.begin();
}

ShellVariables::ShellVariables(ShellScript& script, std::span<const std::string> environment)
    : script_(script), in_job_(!environment.empty()) {
    for (const std::string& entry : environment) {
        const std::size_t equals = entry.find('=');
        const std::string value = entry.substr(equals + 1);
        assign({entry.substr(0, equals), {.text = value, .known = !value.starts_with('$')}, true}, false);
    }
}

std::optional<ShellSetting> ShellVariables::assignment(const ShellWord& word) {
    const std::size_t length = name_length(word.text);
    const std::string_view rest = std::string_view(word.text).substr(length);
    if (length == 0) return std::nullopt;
    ShellSetting setting{word.text.substr(0, length), untold()};
    if (rest.starts_with('=')) {
        setting.value = {.text = std::string(rest.substr(1)), .known = word.known};
    } else if (!rest.starts_with("+=") && !(rest.starts_with('[') && rest.find("]=") != rest.npos)) {
        return std::nullopt;
    }
    setting.value.span = word.span;
    return setting;
}

const ShellSetting* ShellVariables::current(std::string_view name) const {
    const auto history = script_.settings.find(name);
    return history == script_.settings.end() ? nullptr : &history->second.back();
}

void ShellVariables::assign(ShellSetting setting, bool guarded) {
    const ShellSetting* before = current(setting.name);
    setting.exported = setting.exported || exports_all_ || (before != nullptr && before->exported);
    setting.since = script_.commands.size();
    if (guarded) setting.value = {setting.value.span, untold(setting.name).text, false};
    auto& history = script_.settings[setting.name];
    history.push_back(std::move(setting));
}

void ShellVariables::forget(std::string_view name, Span where) {
    if (!name.empty() && name_length(name) == name.size()) assign({std::string(name), {where}}, true);
}

void ShellVariables::follow(const ShellCommand& command) {
    const std::string_view program = command.words.front().text;
    if (is_among(program, {"source", ".", "eval"}) && !command.find({"activate", "conda.sh"}))
        sourced_at_ = command.position;
    if (program == "set" && command.has_option({"-a", "allexport"})) exports_all_ = true;
    const bool declares = is_among(program, {"export", "declare", "typeset", "local", "readonly"});
    const bool exports = program == "export" || (declares && command.has_option({"-x"}));
    for (const ShellWord& word : std::span(command.words).subspan(1)) {
        if (is_among(program, {"unset", "read", "mapfile", "getopts", "let"}))
            forget(std::string_view(word.text).substr(0, name_length(word.text)), word.span);
        if (!declares) continue;
        auto setting = assignment(word);
        if (const ShellSetting* before = current(word.text); !setting && before != nullptr) setting = *before;
        if (!setting) continue;
        setting->exported = exports;
        assign(std::move(*setting), command.guarded);
    }
}

ShellWord ShellVariables::expand(std::string_view expression, Span where) {
    const std::string_view name = expression.substr(0, name_length(expression));
    const std::string_view rest = expression.substr(name.size());
    const ShellSetting* setting = current(name);
    const std::size_t sign = rest.starts_with(':') ? 1 : 0;
    const bool has_default = rest.substr(sign).starts_with('-') || rest.substr(sign).starts_with('=');
    if (name.empty() || !(rest.empty() || has_default || rest.substr(sign).starts_with('?'))) return untold();
    // With the colon, an empty value counts as none.
    if (setting != nullptr && setting->value.text.empty() && has_default && sign > 0)
        return setting->since <= sourced_at_ ? untold(name) : default_value(name, rest.substr(sign + 1));
    const bool is_doubtful =
        setting != nullptr && setting->value.span.is_set() && setting->value.number() && setting->since <= sourced_at_;
    if (setting != nullptr && !is_doubtful && setting->value.text.size() <= bytes_left_) {
        bytes_left_ -= setting->value.text.size();
        return setting->value;
    }
    const bool is_slurms = name.starts_with("SLURM");
    if (setting != nullptr || (is_slurms ? !in_job_ : sourced_at_.has_value())) return untold(name);
    if (is_slurms && rest.empty()) script_.unset_uses.push_back({where, std::string(name)});
    return has_default ? default_value(name, rest.substr(sign + 1)) : untold(name);
}

ShellWord ShellVariables::calculate(std::string_view expression) {
    const auto value_of = [this](std::string_view name) {
        const ShellSetting* setting = current(name);
        return setting != nullptr && setting->value.known ? shell_number(setting->value.text) : std::nullopt;
    };
    const auto value = Arithmetic(expression, value_of).result();
    return value ? ShellWord{.text = std::to_string(*value)} : untold();
}

}  // namespace gemello
