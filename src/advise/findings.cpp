#include "advise/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/ids.h"
#include "base/text.h"

namespace gemello {

std::string_view severity_name(Severity severity) {
    constexpr std::array<std::string_view, 3> names{"note", "warning", "error"};
    return names[index(severity)];
}

const FaultType& type_of(Fault fault) {
    return fault_types()[index(fault)];
}

const FaultType* find_fault_type(std::string_view code) {
    const auto found = std::ranges::find_if(
        fault_types(), [&](const FaultType& type) { return equal_ignoring_case(type.code, code); });
    return found == fault_types().end() ? nullptr : &*found;
}

std::string code_suggestion(std::string_view code) {
    std::vector<std::string> codes;
    for (const FaultType& type : fault_types()) codes.emplace_back(type.code);
    const auto meant = nearest(code, codes);
    return meant ? fmt::format("; did you mean {}?", *meant) : "";
}

Finding& Finding::only_a_note_if(bool doubtful) {
    if (doubtful) severity = Severity::note;
    return *this;
}

Finding& Finding::relate(Span other, std::string text) {
    if (other.is_set() && other != span && std::ranges::count(related, other, &Related::span) == 0)
        related.push_back({other, std::move(text)});
    return *this;
}

Finding& Findings::add(Fault fault, Span span, std::string message, std::string fix) {
    Finding finding{fault, std::min(type_of(fault).severity, Severity::warning), span, std::move(message),
                    std::move(fix)};
    const auto is_same = [&](const Finding& other) {
        return other.fault == fault && other.span == span && (span.is_set() || other.message == finding.message);
    };
    if (faults_.count(fault) >= most_of_a_kind || std::ranges::any_of(kept_, is_same))
        return dropped_ = std::move(finding);
    faults_.insert(fault);
    return kept_.emplace_back(std::move(finding));
}

Finding* Findings::within(Span span) {
    const auto found = std::ranges::find_if(kept_, [&](const Finding& finding) {
        return finding.severity != Severity::note && finding.span.begin >= span.begin && finding.span.begin < span.end;
    });
    return found == kept_.end() ? nullptr : &*found;
}

bool Findings::has(Fault fault) const {
    return faults_.contains(fault);
}

std::vector<Finding> Findings::sorted() && {
    std::vector<Finding> all(std::move_iterator(kept_.begin()), std::move_iterator(kept_.end()));
    std::ranges::stable_sort(all, {}, [](const Finding& finding) { return finding.span.begin; });
    return all;
}

std::string choice_of(std::span<const std::string> items, std::string_view last_word) {
    constexpr std::size_t most = 8;
    if (items.size() < 2) return join(items, "");
    if (items.size() > most)
        return fmt::format("{} {} {} more", join(items.first(most - 1), ", "), last_word, items.size() - most + 1);
    return fmt::format("{} {} {}", join(items.first(items.size() - 1), ", "), last_word, items.back());
}

}  // namespace gemello
