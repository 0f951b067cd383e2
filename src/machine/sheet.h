#pragma once

#include <fmt/core.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/table.h"
#include "base/text.h"
#include "machine/footnotes.h"
#include "machine/machine.h"

// The parts of `describe`'s readable sheet.

namespace gemello {

/// Puts the figures of one table of the machine file into words, with their footnote marks.
class Phrases {
public:
    Phrases(const Footnotes& notes, std::string table) : notes_(notes), table_(std::move(table)) {}

    [[nodiscard]] std::string text(std::string_view key, std::string words) const {
        return notes_.mark(std::move(words), table_, key);
    }

    /// `pattern` with the number in it; nothing for 0, which stands for a figure that is not given.
    [[nodiscard]] std::string number(std::string_view key, double value, std::string_view pattern) const {
        return value == 0 ? "" : text(key, fmt::format(fmt::runtime(pattern), fmt::format("{:.12g}", value)));
    }

    [[nodiscard]] std::string references() const { return notes_.references(table_); }

private:
    const Footnotes& notes_;
    std::string table_;
};

/// Joins the parts that are not empty.
[[nodiscard]] std::string listed(std::vector<std::string> parts, std::string_view separator = ", ");
/// A table under a title, without its rows that have only a label and its columns that have only a heading. Nothing
/// if no row is left.
[[nodiscard]] std::string titled(std::string_view title, TableRow headings, std::vector<TableRow> rows,
                                 std::string_view alignment = "");

[[nodiscard]] std::string nodes_sheet(const Machine& machine, const Footnotes& notes);
[[nodiscard]] std::string policy_sheet(const Machine& machine, const Footnotes& notes);
/// What users meet beside Slurm.
[[nodiscard]] std::string users_sheet(const Machine& machine, const Footnotes& notes);

}  // namespace gemello
