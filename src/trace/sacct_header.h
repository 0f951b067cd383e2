#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gemello {

/// The columns of sacct that a replay knows.
enum class SacctColumn : std::uint8_t {
    job_id,
    job_id_raw,
    job_name,
    user,
    account,
    partition,
    qos,
    submit,
    eligible,
    start,
    end,
    elapsed,
    elapsed_raw,
    time_limit,
    time_limit_raw,
    state,
    nodes,
    alloc_nodes,
    req_nodes,
    cpus,
    alloc_cpus,
    req_cpus,
    alloc_tres,
    req_tres,
    req_mem,
    node_list,
    reservation,
    dependency,
    submit_line,
    nice,
    constraints,
    remark,          ///< Any that is not used, but may hold the delimiter.
    other_duration,  ///< Not used, but a landmark in a row of too many cells.
    other,
};

/// As sacct's header has it.
[[nodiscard]] std::string_view column_name(SacctColumn column);

/// In any letter case, and with or without spaces, underscores or quotes.
[[nodiscard]] SacctColumn column_named(std::string_view name);

/// Cuts a line that has no quoting. Even an empty one has a cell.
void split_at(std::string_view line, std::string_view delimiter, std::vector<std::string_view>& cells);

/// The line that names the columns.
struct SacctHeader {
    std::string delimiter = "|";
    bool quoting = false;  ///< Cells may be quoted, as in CSV. sacct itself quotes nothing.
    std::vector<SacctColumn> columns;
    std::size_t named = 0;  ///< Those after this many have no name, as after `--parsable`'s last delimiter.

    /// Null if `line` is no header.
    [[nodiscard]] static std::optional<SacctHeader> read(std::string_view line);
    [[nodiscard]] bool has(SacctColumn column) const;
    /// Which needed columns it lacks; empty if none.
    [[nodiscard]] std::string fault() const;
};

}  // namespace gemello
