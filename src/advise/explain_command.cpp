#include <fmt/core.h>

#include "advise/commands.h"
#include "advise/findings.h"
#include "base/error.h"
#include "base/json.h"
#include "base/table.h"
#include "base/text.h"

namespace gemello {
namespace {

nlohmann::ordered_json type_json(const FaultType& type) {
    return {{"code", type.code},
            {"severity", severity_name(type.severity)},
            {"summary", type.summary},
            {"explanation", type.explanation}};
}

std::string wrapped(std::string_view paragraph) {
    constexpr std::size_t width = 78;
    std::string text;
    for (const std::string_view word : split(paragraph, ' ')) {
        if (!text.empty()) text += text.size() - text.rfind('\n') + word.size() > width ? '\n' : ' ';
        text += word;
    }
    return text;
}

void list_types(bool json) {
    auto all = nlohmann::ordered_json::array();
    std::vector<TableRow> rows;
    for (const FaultType& type : fault_types()) {
        all.push_back(type_json(type));
        rows.push_back({std::string(type.code), std::string(severity_name(type.severity)), std::string(type.summary)});
    }
    json ? print_json({{"findings", all}}) : fmt::print("{}", format_table(rows));
}

}  // namespace

int run_explain(const std::string& code, bool json) {
    const FaultType* type = find_fault_type(code);
    if (code.empty()) {
        list_types(json);
    } else if (type == nullptr) {
        const std::string suggestion = code_suggestion(code);
        throw Error(fmt::format("no finding has the code {:.80}{}", code,
                                suggestion.empty() ? "; `gemello explain` lists them" : suggestion));
    } else if (json) {
        print_json(type_json(*type));
    } else {
        fmt::print("{} ({}): {}\n\n{}\n", type->code, severity_name(type->severity), type->summary,
                   wrapped(type->explanation));
        if (type->severity != Severity::error && type->fault != Fault::related)
            fmt::print("\nTo silence it: # gemello: ignore {}\n", type->code);
    }
    return 0;
}

}  // namespace gemello
