#include "mpi/pmi_wire.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace gemello {
namespace {

constexpr std::size_t length_columns = 6;
constexpr std::size_t longest_line = std::size_t{1} << 20;

PmiMessage message_of(const std::vector<std::string>& pairs) {
    PmiMessage message;
    for (const std::string& pair : pairs) {
        const std::size_t equals = std::min(pair.find('='), pair.size());
        message.fields.emplace_back(trim(pair.substr(0, equals)), pair.substr(std::min(equals + 1, pair.size())));
    }
    if (pairs.empty() || (message.fields.front().first != "cmd" && message.fields.front().first != "mcmd"))
        throw Error("a request does not begin with cmd=");
    message.command = message.fields.front().second;
    message.fields.erase(message.fields.begin());
    return message;
}

std::optional<PmiMessage> take_line(std::string_view& stream) {
    // Such a request has a line for each field.
    const bool of_lines = stream.starts_with("mcmd=");
    const std::string_view ending = of_lines ? "\nendcmd\n" : "\n";
    const std::size_t end = stream.find(ending);
    if (std::min(end, stream.size()) > longest_line) throw Error("a request is longer than 1 MiB");
    if (end == std::string_view::npos) return std::nullopt;
    std::vector<std::string> pairs;
    for (const std::string_view word : split(stream.substr(0, end), of_lines ? '\n' : ' ')) {
        // A value comes last, and may hold blanks.
        if (!of_lines && !pairs.empty() && pairs.back().starts_with("value=")) {
            (pairs.back() += ' ') += word;
        } else if (!word.empty()) {
            pairs.emplace_back(word);
        }
    }
    stream.remove_prefix(end + ending.size());
    return message_of(pairs);
}

std::optional<PmiMessage> take_counted(std::string_view& stream) {
    if (stream.size() < length_columns) return std::nullopt;
    const auto length = parse_number<std::size_t>(trim(stream.substr(0, length_columns)));
    if (!length) throw Error("a request does not begin with its length");
    if (stream.size() < length_columns + *length) return std::nullopt;
    const std::string_view body = stream.substr(length_columns, *length);
    std::vector<std::string> pairs;
    std::string pair;
    for (std::size_t at = 0; at < body.size(); ++at) {
        const bool escaped = body.substr(at, 2) == ";;";
        if (body[at] == ';' && !escaped) {
            pairs.push_back(std::exchange(pair, {}));
        } else {
            pair += body[at];
            if (escaped) ++at;
        }
    }
    stream.remove_prefix(length_columns + *length);
    return message_of(pairs);
}

}  // namespace

std::string PmiMessage::operator[](std::string_view name) const {
    const auto field = std::ranges::find_if(fields, [&](const auto& entry) { return entry.first == name; });
    return field == fields.end() ? "" : field->second;
}

std::optional<PmiMessage> take_pmi_message(std::string_view& stream, PmiVersion version) {
    return version == PmiVersion::one ? take_line(stream) : take_counted(stream);
}

std::string pmi_bytes(const PmiMessage& message, PmiVersion version) {
    std::string text = "cmd=" + message.command;
    if (version == PmiVersion::one) {
        for (const auto& [name, value] : message.fields) text += fmt::format(" {}={}", name, value);
        return text + '\n';
    }
    for (const auto& [name, value] : message.fields)
        text += fmt::format(";{}={}", name, absl::StrReplaceAll(value, {{";", ";;"}}));
    return fmt::format("{:<{}}{};", text.size() + 1, length_columns, text);
}

}  // namespace gemello
