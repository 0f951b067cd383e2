#include "web/exposition.h"

#include <fmt/format.h>

#include "advise/report.h"
#include "base/replace.h"

namespace gemello {

Exposition& Exposition::family(std::string name, std::string_view help) {
    name_ = std::move(name);
    fmt::format_to(std::back_inserter(text_), "# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help,
                   name_.ends_with("_total") ? "untyped" : "gauge");
    return *this;
}

Exposition& Exposition::sample(double value, Labels labels) {
    text_ += name_;
    for (char separator = '{'; const auto& [name, text] : labels) {
        fmt::format_to(std::back_inserter(text_), R"({}{}="{}")", std::exchange(separator, ','), name,
                       replaced(printable(text), {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}}));
    }
    fmt::format_to(std::back_inserter(text_), "{} {}\n", labels.size() > 0 ? "}" : "", value);
    return *this;
}

}  // namespace gemello
