#include "predict/validation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/json.h"
#include "base/si.h"
#include "base/table.h"
#include "base/text.h"

namespace gemello {
namespace {

std::string arguments_of(const Measurement& point) {
    std::string text = point.model;
    if (!point.application.empty()) text += ' ' + point.application;
    if (!point.node_type.empty()) text += " --node-type " + point.node_type;
    if (point.on_cpus) text += " --cpu";
    for (const auto& [option, number] : {std::pair("nodes", point.nodes),
                                         {"gpus", point.gpus},
                                         {"bytes", point.bytes},
                                         {"distance", point.distance}}) {
        if (number) text += fmt::format(" --{} {}", option, *number);
    }
    if (!point.precision.empty()) text += " --precision " + point.precision;
    if (point.model == "ior") text += point.read ? " --read" : " --write";
    return text;
}

/// The errors of the points that no figure was fitted to.
struct HeldOut {
    /// Peak rates are a maker's arithmetic, and would flatter the others.
    HeldOut(std::span<const ValidatedPoint> points, bool peaks) {
        std::vector<double> errors;
        for (const ValidatedPoint& point : points) {
            if (!point.published.fitted && (point.published.model == "peak") == peaks)
                errors.push_back(std::abs(point.error()));
        }
        std::ranges::sort(errors);
        count = std::ssize(errors);
        if (count == 0) return;
        median = (errors[(count - 1) / 2] + errors[count / 2]) / 2;
        worst = errors.back();
    }

    [[nodiscard]] nlohmann::ordered_json json() const {
        return {{"points", count}, {"median_error", median}, {"max_error", worst}};
    }
    [[nodiscard]] std::string sentence(std::string_view what) const {
        if (count == 0) return "";
        return fmt::format("{}: {}, with a median error of {:.1f}% and {:.1f}% at most.\n", what, count, 100 * median,
                           100 * worst);
    }

    std::int64_t count = 0;
    double median = 0;
    double worst = 0;
};

std::string validation_json(std::span<const ValidatedPoint> points) {
    auto rows = nlohmann::ordered_json::array();
    for (const ValidatedPoint& point : points) {
        const Measurement& known = point.published;
        rows.push_back({{"machine", point.machine},
                        {"name", known.name},
                        {"model", known.model},
                        {"arguments", point.arguments},
                        {"quantity", quantity_names[index(known.quantity)]},
                        {"measured", known.value},
                        {"value", point.value},
                        {"unit", point.unit},
                        {"error", point.error()},
                        {"fitted", known.fitted},
                        {"source", known.where.empty() ? known.work : known.work + ", " + known.where},
                        {"note", known.note}});
    }
    return json_text(
        {{"points", rows}, {"not_fitted", HeldOut(points, false).json()}, {"peaks", HeldOut(points, true).json()}});
}

/// From 1. It is added if it is new.
std::size_t number_in(std::vector<std::string>& list, const std::string& item) {
    const std::size_t position = std::ranges::find(list, item) - list.begin();
    if (position == list.size()) list.push_back(item);
    return position + 1;
}

std::string markdown_text(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        if (std::string_view("\\`*[]<>|").find(letter) != std::string_view::npos) escaped += '\\';
        escaped += letter;
    }
    return escaped;
}

}  // namespace

std::vector<ValidatedPoint> validate(const Machine& machine) {
    std::vector<ValidatedPoint> points;
    for (const Measurement& known : machine.measurements) {
        const auto text = [](std::optional<std::int64_t> number) { return number ? std::to_string(*number) : ""; };
        try {
            const Prediction prediction = predict(machine, {.model = known.model,
                                                            .nodes = text(known.nodes),
                                                            .gpus = known.gpus.value_or(0),
                                                            .node_type = known.node_type,
                                                            .bytes = text(known.bytes),
                                                            .distance = known.distance.value_or(0),
                                                            .read = known.read,
                                                            .on_cpus = known.on_cpus,
                                                            .precision = known.precision,
                                                            .file = known.application});
            const std::array<std::string, 3> units{prediction.unit, "W", "J"};
            points.push_back({machine.name, known, arguments_of(known), prediction.figure(known.quantity),
                              units[index(known.quantity)]});
        } catch (const Error& error) {
            throw Error(fmt::format("{}: measurements.{}: {}", machine.name, known.name, error.what()));
        }
    }
    return points;
}

std::string validation_report(std::span<const ValidatedPoint> points, ValidationFormat format) {
    if (format == ValidationFormat::json) return validation_json(points);
    if (points.empty()) return "The machine file has no [measurements].\n";
    const bool markdown = format == ValidationFormat::markdown;
    const auto plain = [&](const std::string& text) { return markdown ? markdown_text(text) : text; };
    std::vector<std::string> works;
    std::vector<std::string> notes;
    std::vector<TableRow> rows{{"machine", "predict", "published", "model", "error", "fitted", "source", "note"}};
    if (markdown) rows.push_back({"---", "---", "---:", "---:", "---:", "---", "---", "---"});
    for (const ValidatedPoint& point : points) {
        const Measurement& known = point.published;
        const auto figure = [&](double value) {
            return point.unit == "J" ? with_prefix(value / 3600, "Wh") : with_prefix(value, point.unit);
        };
        const double error = std::round(1000 * point.error()) / 10;
        const std::string source =
            known.work.empty() ? "" : fmt::format("[{}] {}", number_in(works, known.work), plain(known.where));
        rows.push_back({point.machine, markdown ? '`' + point.arguments + '`' : point.arguments, figure(known.value),
                        figure(point.value), error == 0 ? "0.0%" : fmt::format("{:+.1f}%", error),
                        known.fitted ? "yes" : "no", std::string(trim(source)),
                        known.note.empty() ? "" : fmt::format("({})", number_in(notes, known.note))});
    }
    std::string text = markdown ? "" : format_table(rows, "llrrr");
    for (const TableRow& row : markdown ? rows : std::vector<TableRow>()) text += "| " + join(row, " | ") + " |\n";
    const char* item = markdown ? "- " : "";
    text += '\n';
    for (const std::string& line : {HeldOut(points, false).sentence("Measurements that nothing was fitted to"),
                                    HeldOut(points, true).sentence("Peak rates, which are derived from the parts")})
        text += line.empty() ? "" : item + line;
    text += '\n';
    for (std::size_t at = 0; at < works.size(); ++at)
        text += fmt::format("{}[{}] {}\n", item, at + 1, plain(works[at]));
    for (std::size_t at = 0; at < notes.size(); ++at)
        text += fmt::format("{}({}) {}\n", item, at + 1, plain(notes[at]));
    return text;
}

}  // namespace gemello
