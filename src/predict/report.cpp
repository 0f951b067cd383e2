#include <fmt/core.h>

#include "base/json.h"
#include "base/si.h"
#include "base/table.h"
#include "predict/prediction.h"

namespace gemello {

std::string prediction_report(const Machine& machine, const Prediction& prediction, bool json) {
    const std::string_view basis = prediction.is_calibrated() ? "calibrated" : "predicted";
    if (json) {
        auto terms = nlohmann::ordered_json::array();
        for (const Prediction::Term& term : prediction.terms)
            terms.push_back({{"name", term.name}, {"value", term.value}, {"unit", term.unit}, {"limits", term.limits}});
        return json_text(
            {{"machine", machine.name},
             {"subject", prediction.subject},
             {"value", prediction.value},
             {"unit", prediction.unit},
             {"basis", basis},
             {"measured", prediction.measured ? nlohmann::ordered_json(prediction.measured->value) : nullptr},
             {"terms", terms},
             {"notes", prediction.notes}});
    }
    std::vector<TableRow> rows;
    rows.reserve(prediction.terms.size());
    for (const Prediction::Term& term : prediction.terms)
        rows.push_back({term.name, with_prefix(term.value, term.unit), term.limits ? "the limit" : ""});
    const std::string published =
        prediction.measured ? "; published: " + with_prefix(prediction.measured->value, prediction.unit) : "";
    std::string text =
        fmt::format("{}: {}\n{} ({}{})\n{}", machine.name, prediction.subject,
                    with_prefix(prediction.value, prediction.unit), basis, published, format_table(rows, "lr", "  "));
    for (const std::string& note : prediction.notes) text += note + '\n';
    return text;
}

}  // namespace gemello
