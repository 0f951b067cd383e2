#include <algorithm>
#include <cctype>

#include "advise/shell_variables.h"
#include "base/text.h"

namespace gemello {
namespace {

/// The script is malformed, or past a limit.
struct Unreadable {
    std::string_view limit;
};

/// A word before it is cut at the blanks that unquoted variables have brought, which `field_break` marks.
struct RawWord : ShellWord {
    bool quoted = false;
};

constexpr char field_break = '\0';

/// Reads bash's grammar loosely: it keeps track of the blocks that a command is in, and builds no tree.
class ShellReader {
public:
    ShellReader(std::string_view text, std::span<const std::string> environment)
        : text_(text), variables_(script_, environment) {}

    ShellScript read() && {
        try {
            read_commands(0);
        } catch (const Unreadable& cause) {
            script_.complete = false;
            script_.limit_passed = cause.limit;
            script_.end_of_reading = {at_ - std::min<std::size_t>(at_, 1), at_};
        }
        return std::move(script_);
    }

private:
    enum class Kind : std::uint8_t { group, subshell, branch, choice, loop, function, capture };

    struct OpenStatement : ShellStatement {
        bool piped = false;
        bool awaits_command = false;  ///< Right after `|`, a line's end does not end it.
    };

    struct Block {
        Kind kind{};
        std::size_t first_command = 0;
        bool guarded = false;
        OpenStatement statement;  ///< That it is part of.
    };

    /// The command being read, and its place in its list.
    struct Pending {
        std::vector<RawWord> words;
        std::vector<ShellWord> outputs;
        std::size_t list_start = 0;
        bool guarded = false;
        bool after_and = false;
        bool defines_function = false;
        OpenStatement statement;
    };

    struct HereDocument {
        std::string end;
        bool indented = false;
    };

    [[nodiscard]] char peek(std::size_t ahead = 0) const {
        return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
    }

    bool take(std::string_view token) {
        if (!text_.substr(at_).starts_with(token)) return false;
        at_ += token.size();
        return true;
    }

    void skip_blanks() {
        while (take(" ") || take("\t") || take("\\\n")) {
        }
    }

    /// Up to `closer`, which 0 leaves for the end of the text.
    void read_commands(char closer) {
        const std::size_t depth = blocks_.size();
        Pending pending{.list_start = script_.commands.size()};
        for (skip_blanks(); peek() != '\0'; skip_blanks()) {
            if (peek() == closer && (closer == '`' || blocks_.size() == depth)) break;
            if (peek() == '#') {
                read_comment();
                continue;
            }
            if (!pending.statement.span.is_set()) pending.statement.span.begin = at_;
            if (peek() != '\n') pending.statement.awaits_command = false;
            if (!read_redirection(pending) && !read_operator(pending)) {
                RawWord word = read_word();
                if (!pending.words.empty() || word.quoted || !read_keyword(word.text, pending)) {
                    pending.words.push_back(std::move(word));
                }
            }
        }
        end_statement(pending);
        if (peek() != closer || blocks_.size() != depth) throw Unreadable();
        if (closer != 0) ++at_;
    }

    void read_comment() {
        const std::size_t end = std::min(text_.find('\n', at_), text_.size());
        script_.comments.push_back({std::exchange(at_, end), end});
    }

    bool read_operator(Pending& pending) {
        if (take("&&")) {
            end_statement(pending);
            pending.after_and = true;
            pending.guarded |=
                !script_.commands.empty() && is_among(script_.commands.back().program(), {"[", "[[", "test"});
        } else if (take("||")) {
            end_statement(pending);
            pending.guarded = true;
        } else if (take("|&") || take("|")) {
            finish(pending);
            pending.statement.piped = pending.statement.awaits_command = true;
        } else if (take(";;&") || take(";;") || take(";&")) {
            end_list(pending);
            read_patterns();
        } else if (take("&")) {
            finish(pending);
            for (ShellCommand& command : std::span(script_.commands).subspan(pending.list_start))
                command.concurrent = true;
            end_list(pending);
        } else if (take(";")) {
            end_list(pending);
        } else if (take("\n")) {
            if (!pending.statement.awaits_command) end_list(pending);
            skip_here_documents();
        } else if (peek() == '(') {
            read_bracket(pending);
        } else if (take(")")) {
            end_statement(pending);
            close(pending);
        } else {
            return false;
        }
        return true;
    }

    void read_bracket(Pending& pending) {
        if (peek(1) == '(') {
            static_cast<void>(balanced('(', ')'));
            return;
        }
        ++at_;
        skip_blanks();
        if (!take(")")) return open(Kind::subshell, pending);
        if (!pending.words.empty()) script_.functions.insert(pending.words.back().text);
        pending.words.clear();
        pending.defines_function = true;
    }

    bool read_keyword(std::string_view word, Pending& pending) {
        if (word == "{") {
            open(Kind::group, pending);
        } else if (word == "if") {
            open(Kind::branch, pending);
        } else if (word == "while" || word == "until") {
            open(Kind::loop, pending);
        } else if (word == "for" || word == "select") {
            read_loop_head();
            open(Kind::loop, pending);
        } else if (word == "case") {
            for (int words = 0; words < 2; ++words) static_cast<void>(next_word());
            open(Kind::choice, pending);
            read_patterns();
        } else if (word == "function") {
            script_.functions.insert(next_word().text);
            pending.defines_function = true;
        } else if (word == "[[") {
            const std::size_t end = text_.find(" ]]", at_);
            if (end == text_.npos) throw Unreadable();
            pending.words.push_back({{{at_ - 2, end + 3}, "[["}});
            at_ = end + 3;
        } else if (is_among(word, {"}", "fi", "done", "esac"})) {
            close(pending);
        } else {
            return is_among(word, {"then", "else", "elif", "do", "!"});
        }
        return true;
    }

    void read_loop_head() {
        skip_blanks();
        if (peek() == '(') return static_cast<void>(balanced('(', ')'));
        const RawWord name = read_word();
        variables_.forget(name.text, name.span);
        for (skip_blanks(); !ends_word(peek()) && peek() != '#'; skip_blanks()) static_cast<void>(read_word());
    }

    /// Those before a branch of `case`, unless `esac` comes.
    void read_patterns() {
        for (skip_blanks(); peek() != '\0' && !text_.substr(at_).starts_with("esac") && !take(")"); skip_blanks()) {
            if (peek() == '#') {
                read_comment();
            } else if (!take("\n") && !take("|") && !take("(")) {
                static_cast<void>(read_word());
            }
        }
    }

    void open(Kind kind, Pending& pending) {
        constexpr std::size_t deepest = 64;
        if (blocks_.size() == deepest) throw Unreadable{"64 levels of nesting"};
        if (std::exchange(pending.defines_function, false)) kind = Kind::function;
        const bool always =
            kind == Kind::group || kind == Kind::subshell || kind == Kind::loop || kind == Kind::capture;
        pending.statement.starts_with_block |= !pending.statement.piped;
        blocks_.push_back(
            {kind, script_.commands.size(), pending.guarded || !always, std::exchange(pending.statement, {})});
    }

    void close(Pending& pending) {
        if (blocks_.empty() || blocks_.back().kind == Kind::capture) throw Unreadable();
        pending.list_start = blocks_.back().first_command;
        pending.statement = blocks_.back().statement;
        blocks_.pop_back();
    }

    [[nodiscard]] bool is_in(Kind kind) const { return std::ranges::count(blocks_, kind, &Block::kind) > 0; }

    void end_statement(Pending& pending) {
        finish(pending);
        const OpenStatement statement = std::exchange(pending.statement, {});
        const bool is_empty = !statement.span.is_set() || is_among(text_.substr(statement.span.begin, 1), {"\n", ";"});
        if (is_empty || (statement.starts_with_block && !statement.piped)) return;
        script_.statements.push_back({{statement.span.begin, at_}, statement.starts_with_block});
    }

    void end_list(Pending& pending) {
        end_statement(pending);
        pending.list_start = script_.commands.size();
        pending.guarded = pending.after_and = false;
    }

    void finish(Pending& pending) {
        std::vector<ShellWord> outputs = std::exchange(pending.outputs, {});
        if (pending.words.empty() || exited_) return pending.words.clear();
        ShellCommand command{.outputs = std::move(outputs),
                             .position = script_.commands.size(),
                             .guarded = pending.guarded || std::ranges::any_of(blocks_, &Block::guarded),
                             .concurrent = is_in(Kind::function),
                             .captured = is_in(Kind::capture)};
        for (RawWord& word : std::exchange(pending.words, {})) add_word(command, std::move(word));
        // A subshell's variables end with it, and a loop's change as it goes round.
        const bool fleeting = is_in(Kind::subshell) || is_in(Kind::loop) || command.captured;
        if (++commands_ > ShellScript::most_commands) throw Unreadable{"20,000 commands"};
        if (command.words.empty()) {
            for (ShellSetting& setting : command.own_settings)
                variables_.assign(std::move(setting), command.guarded || fleeting);
            return;
        }
        const bool guarded = std::exchange(command.guarded, command.guarded || fleeting);
        variables_.follow(command);
        command.guarded = guarded;
        exited_ = command.program() == "exit" && blocks_.empty() && !pending.after_and && !guarded;
        script_.commands.push_back(std::move(command));
    }

    static void add_word(ShellCommand& command, RawWord word) {
        const bool leads = command.words.empty();
        if (auto setting = ShellVariables::assignment(word); setting && (leads || command.program() == "export")) {
            std::ranges::replace(leads ? setting->value.text : word.text, field_break, ' ');
            setting->exported = false;
            return leads ? command.own_settings.push_back(std::move(*setting))
                         : command.words.push_back(std::move(word));
        }
        if (word.text.empty() && word.quoted) command.words.push_back(word);
        for (const std::string_view field : split(word.text, field_break)) {
            const bool is_prefix =
                command.words.empty() && (field.starts_with('-') || is_among(field, {"time", "env", "exec", "nohup"}));
            if (field.empty() || is_prefix) continue;
            command.words.push_back({word.span, std::string(field), word.known || field.find('$') == field.npos});
        }
    }

    bool read_redirection(Pending& pending) {
        const std::size_t start = at_;
        while (std::isdigit(static_cast<unsigned char>(peek())) != 0) ++at_;
        if (peek() == '&' && peek(1) == '>') ++at_;
        if ((peek() != '<' && peek() != '>') || peek(1) == '(') {
            at_ = start;
            return false;
        }
        const bool writes = peek() == '>';
        const bool here = !take("<<<") && take("<<");
        const bool indented = here && take("-");
        while (!here && std::string_view("<>&|").find(peek()) != std::string_view::npos && peek(1) != '(') ++at_;
        RawWord target = next_word();
        if (writes) pending.outputs.push_back(target);
        if (here) here_documents_.push_back({std::move(target.text), indented});
        return true;
    }

    void skip_here_documents() {
        for (const HereDocument& document : std::exchange(here_documents_, {})) {
            for (bool ended = false; !ended && at_ < text_.size();) {
                const std::string_view line = text_.substr(at_, text_.find('\n', at_) - at_);
                at_ = std::min(at_ + line.size() + 1, text_.size());
                ended = (document.indented ? trim(line) : line) == document.end;
            }
        }
    }

    [[nodiscard]] bool ends_word(char letter) const {
        return letter == '\0' || std::string_view(" \t\n;&|<>()").find(letter) != std::string_view::npos ||
               (letter == '`' && in_backticks_);
    }

    RawWord next_word() {
        skip_blanks();
        return read_word();
    }

    RawWord read_word() {
        RawWord word{{{at_, at_}}};
        if (take("<(") || take(">(")) capture(word, ')');
        while (!ends_word(peek()) || read_pattern_or_array(word)) {
            if (ends_word(peek())) continue;
            if (take("'")) {
                read_single_quoted(word);
            } else if (take("\"")) {
                read_double_quoted(word);
            } else if (peek() == '~' && (word.text.empty() || word.text.ends_with('=')) &&
                       (peek(1) == '/' || ends_word(peek(1)))) {
                append(word, variables_.expand("HOME", {at_, at_ + 1}), true);
                ++at_;
            } else {
                read_piece(word, false);
            }
        }
        word.span.end = at_;
        if (word.span.end == word.span.begin) throw Unreadable();
        if (++words_ > 10 * ShellScript::most_commands) throw Unreadable{"200,000 words"};
        return word;
    }

    /// Brackets that belong to the word, as in `list=(a b)` or `!(*.o)`.
    bool read_pattern_or_array(RawWord& word) {
        if (peek() != '(' || word.text.empty() ||
            std::string_view("=!@+*?").find(word.text.back()) == std::string_view::npos)
            return false;
        static_cast<void>(balanced('(', ')'));
        append(word, {.text = "$?", .known = false}, true);
        return true;
    }

    void read_single_quoted(RawWord& word) {
        const std::size_t end = text_.find('\'', at_);
        if (end == text_.npos) throw Unreadable();
        word.text += text_.substr(at_, end - at_);
        word.quoted = true;
        at_ = end + 1;
    }

    void read_double_quoted(RawWord& word) {
        word.quoted = true;
        while (!take("\"")) {
            if (peek() == '\0') throw Unreadable();
            read_piece(word, true);
        }
    }

    /// A letter, an escape or an expansion.
    void read_piece(RawWord& word, bool quoted) {
        const std::size_t start = at_;
        if (take("\\\n")) return;
        if (peek() == '\\' && peek(1) != '\0') {
            word.text += peek(1);
            word.quoted = true;
            at_ += 2;
        } else if (take("`")) {
            capture(word, '`');
        } else if (peek() != '$') {
            word.text += text_[at_++];
        } else if (++at_; peek() == '(' && peek(1) == '(') {
            append(word, variables_.calculate(balanced('(', ')')), quoted);
        } else if (take("(")) {
            capture(word, ')');
        } else if (peek() == '{') {
            const std::string_view expression = balanced('{', '}');
            append(word, variables_.expand(expression, {start, at_}), quoted);
        } else if (!quoted && take("'")) {
            while (peek() != '\0' && !take("'")) at_ += peek() == '\\' && peek(1) != '\0' ? 2 : 1;
            append(word, {.text = "$?", .known = false}, true);
        } else {
            const std::string_view name = text_.substr(at_, name_length(text_.substr(at_)));
            at_ += name.empty() && (peek() == '#' || peek() == '$') ? 1 : name.size();
            append(word, variables_.expand(name, {start, at_}), quoted);
        }
    }

    static void append(RawWord& word, const ShellWord& part, bool quoted) {
        for (const char letter : part.text)
            word.text += !quoted && std::isspace(static_cast<unsigned char>(letter)) != 0 ? field_break : letter;
        word.known = word.known && part.known;
    }

    void capture(RawWord& word, char closer) {
        Pending outer;
        open(Kind::capture, outer);
        const bool was_in_backticks = std::exchange(in_backticks_, closer == '`');
        read_commands(closer);
        in_backticks_ = was_in_backticks;
        blocks_.pop_back();
        append(word, {.text = "$?", .known = false}, true);
    }

    /// What stands between the `opener` that comes next and its `closer`.
    std::string_view balanced(char opener, char closer) {
        const std::size_t start = at_;
        for (int depth = 0; peek() != '\0';) {
            const char letter = text_[at_++];
            depth += letter == opener ? 1 : letter == closer ? -1 : 0;
            if (depth == 0) return text_.substr(start + 1, at_ - start - 2);
        }
        throw Unreadable();
    }

    std::string_view text_;
    std::size_t at_ = 0;
    std::size_t words_ = 0;
    std::size_t commands_ = 0;  ///< With those that only set variables.
    ShellScript script_;
    ShellVariables variables_;
    std::vector<Block> blocks_;
    std::vector<HereDocument> here_documents_;
    bool in_backticks_ = false;
    bool exited_ = false;  ///< What follows is never run.
};

}  // namespace

ShellScript read_shell_script(std::string_view text, std::span<const std::string> environment) {
    return ShellReader(text, environment).read();
}

}  // namespace gemello
