#include "slurm/sreport_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "slurm/field_table.h"

namespace gemello {
namespace {

/// A width of 0 follows the largest time in the column.
struct ReportField {
    std::string_view name;
    std::string_view title;
    int width = 0;
};

constexpr ReportField report_fields[] = {
    {"Accounts", "Account", 15},
    {"Allocated", "Allocated"},
    {"Cluster", "Cluster", 9},
    {"Down", "Down"},
    {"Energy", "Energy"},
    {"Idle", "Idle"},
    {"Login", "Login", 9},
    {"Overcommitted", "Over Comm"},
    {"Planned", "Planned"},
    {"PlannedDown", "PLND Down"},
    {"Proper", "Proper Name", 15},
    {"Reported", "Reported"},
    {"TresName", "TRES Name", 14},
    {"TresCount", "TRES Count", 10},
    {"Used", "Used"},
};

struct ReportUnit {
    std::string_view name;
    std::string_view words;
    double seconds = 0;  ///< 0 shows only the percentage.
    bool percentage = false;

    [[nodiscard]] std::string text(ReportedTime time) const {
        const auto part = static_cast<double>(time.seconds);
        std::string share = fmt::format("{:.2f}%", time.whole > 0 ? 100 * part / time.whole : 0);
        if (seconds == 0) return share;
        return fmt::format("{:.0f}{}", part / seconds, percentage ? '(' + share + ')' : "");
    }
};

constexpr ReportUnit report_units[] = {
    {"Seconds", "Seconds", 1},
    {"Minutes", "Minutes", 60},
    {"Hours", "Hours", 3600},
    {"Percent", "Percentage of Total"},
    {"SecPer", "Seconds/Percentage of Total", 1, true},
    {"MinPer", "Minutes/Percentage of Total", 60, true},
    {"HourPer", "Hours/Percentage of Total", 3600, true},
};

ReportedTime time_of(const ReportLine& line, const ReportField& field) {
    const auto found = line.times.find(field.name);
    return found == line.times.end() ? ReportedTime{} : found->second;
}

int time_column_width(std::span<const ReportLine> lines, const ReportField& field, const ReportUnit& unit) {
    std::size_t digits = 8;
    for (const ReportLine& line : lines) digits = std::max(digits, std::to_string(time_of(line, field).seconds).size());
    return static_cast<int>(digits) + (unit.percentage ? 9 : 0);
}

}  // namespace

void print_report(const QueryOptions& options, std::string_view title, std::string_view format,
                  std::span<const ReportLine> lines, bool as_tree) {
    const std::string unit_name = options.value("time").value_or("Minutes");
    const ReportUnit* unit = find_abbreviated(report_units, unit_name);
    if (unit == nullptr) throw bare_error("unknown time format " + unit_name);
    std::vector<const ReportField*> fields;
    std::vector<Heading> headings;
    for (const FormatItem& item : format_items(format)) {
        const bool older_name = item.name.size() > 2 && abbreviates(item.name, "Reserved");
        const ReportField* field =
            fields.emplace_back(find_abbreviated(report_fields, older_name ? "Planned" : item.name));
        if (field == nullptr) throw bare_error(fmt::format(" Unknown field '{}'", item.name));
        const int width = field->width != 0 ? field->width : time_column_width(lines, *field, *unit);
        headings.push_back(item.heading(field->title, as_tree && field->name == "Accounts" ? -20 : width));
    }
    if (!options.has("noheader")) {
        print(fmt::format("{0:-<80}\n{1}\nUsage reported in {2}{3}\n{0:-<80}\n", "", title,
                          unit->seconds == 0    ? ""
                          : options.has("tres") ? "TRES "
                                                : "CPU ",
                          unit->words));
    }
    const FieldTable table(options, std::move(headings));
    table.header();
    for (const ReportLine& line : lines) {
        std::vector<std::string> cells;
        cells.reserve(fields.size());
        for (const ReportField* field : fields)
            cells.push_back(field->width != 0 ? line.texts.text(field->name) : unit->text(time_of(line, *field)));
        table.row(cells);
    }
}

}  // namespace gemello
