#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "advise/script_file.h"

namespace gemello {

/// An error is what `sbatch` refuses, and nothing else.
enum class Severity : std::uint8_t { note, warning, error };

[[nodiscard]] std::string_view severity_name(Severity severity);

enum class Fault : std::uint8_t {
    missing_shebang,
    windows_line_ends,
    unknown_option,
    bad_value,
    conflicting_options,
    unknown_name,
    not_allowed,
    over_limit,
    no_such_node,
    refused,
    never_starts,
    bad_interpreter,
    late_directive,
    misspelt_directive,
    typographic_character,
    variable_in_directive,
    single_dash,
    sbatch_warning,
    missing_folder,
    memory_without_unit,
    time_in_minutes,
    no_gpu_requested,
    unused_gpus,
    idle_nodes,
    too_many_threads,
    mpirun_mismatch,
    torchrun_mismatch,
    step_refused,
    srun_cpus_per_task,
    unset_variable,
    raised_bill,
    over_budget,
    unknown_module,
    unversioned_module,
    module_needs_profile,
    home_io,
    needs_internet,
    rehearsal_failed,
    faster_qos,
    cheaper_partition,
    default_time,
    overridden_directive,
    partly_checked,
    unknown_code,
    related,
};

/// A row of the table from which `gemello explain` and the manual come.
struct FaultType {
    Fault fault;
    std::string_view code;  ///< Users' files name it, so it never changes.
    Severity severity;      ///< The usual one.
    std::string_view summary;
    std::string_view explanation;
};

[[nodiscard]] std::span<const FaultType> fault_types();
[[nodiscard]] const FaultType& type_of(Fault fault);
/// In any letter case. Null if there is none.
[[nodiscard]] const FaultType* find_fault_type(std::string_view code);
/// `; did you mean CODE?`, or nothing.
[[nodiscard]] std::string code_suggestion(std::string_view code);

struct Finding {
    /// Another place that has a part in it.
    struct Related {
        Span span;
        std::string message;
    };

    Fault fault{};
    Severity severity{};
    Span span;
    std::string message;
    std::string fix;
    std::vector<TextEdit> edits;  ///< Only where the script can have meant nothing else.
    std::vector<std::string> details;
    std::vector<Related> related;

    Finding& only_a_note_if(bool doubtful);
    Finding& relate(Span other, std::string text);
};

/// Collects one finding of a kind for each place, and no more of a kind than anyone would read.
class Findings {
public:
    static constexpr std::size_t most_of_a_kind = 100;

    /// It is no error yet: that is for the one who rejects the script.
    /// What it returns lasts as long as the collection, even if it was not kept.
    Finding& add(Fault fault, Span span, std::string message, std::string fix);
    /// The first that is no note and starts within `span`; null if there is none.
    [[nodiscard]] Finding* within(Span span);
    [[nodiscard]] bool has(Fault fault) const;
    /// In the order of the script.
    [[nodiscard]] std::vector<Finding> sorted() &&;

private:
    std::deque<Finding> kept_;
    std::multiset<Fault> faults_;
    Finding dropped_;
};

/// `a`, `a or b`, `a, b or c`; a long list is cut short.
[[nodiscard]] std::string choice_of(std::span<const std::string> items, std::string_view last_word = "or");

}  // namespace gemello
