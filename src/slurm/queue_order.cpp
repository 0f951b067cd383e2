#include "slurm/queue_order.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/text.h"

namespace gemello {
namespace {

/// Jobs with no start time come last either way, and Slurm's comparison turns their order round.
void sort_by_start(QueueRows& rows, bool descending) {
    const auto unknown = std::stable_partition(rows.begin(), rows.end(),
                                               [](const QueueRow& row) { return row.expected_start().has_value(); });
    std::reverse(unknown, rows.end());
    // An array's waiting tasks are one job to it.
    for (auto first = unknown; first != rows.end();) {
        const auto end =
            std::find_if(first, rows.end(), [&](const QueueRow& row) { return row.shown_id() != first->shown_id(); });
        std::reverse(std::exchange(first, end), end);
    }
    sort_by(rows, false, [&](const QueueRow& row) {
        const auto start = row.expected_start();
        return start ? start->time_since_epoch().count() * (descending ? -1 : 1) : INT64_MAX;
    });
}

/// For the keys that are not sorted by their text.
std::optional<std::int64_t> queue_rank(const QueueRow& row, char letter) {
    const Geometry& geometry = row.request().geometry;
    switch (letter) {
        case 'C': return row.cpus();
        case 'd': return geometry.tmp_mib;
        case 'D': return row.nodes();
        case 'e': return row.expected_end().value_or(Instant()).time_since_epoch().count();
        case 'G': return row.ids().gid;
        case 'H': return geometry.sockets_per_node;
        case 'I': return geometry.cores_per_socket;
        case 'J': return geometry.threads_per_core;
        case 'l':
            return (row.step != nullptr ? row.step->details.time_limit.value_or(forever) : row.time_limit()).count();
        case 'L': return time_left(row).count();
        case 'm': return row.min_memory_mib();
        case 'M': return row.elapsed().count();
        case 'U': return row.ids().uid;
        case 'V': return row.submission->time.time_since_epoch().count();
        default: return std::nullopt;
    }
}

void apply_queue_key(QueueRows& rows, std::span<const Field<QueueRow>> fields, const SortKey& key) {
    const auto field = std::ranges::find(fields, key.letter, [](const auto& one) { return one.name.letter; });
    // Slurm takes the keys of this string, and sorts by none of them.
    if (rows.empty() || field == fields.end() || std::string_view("bcfhnO").find(key.letter) != std::string_view::npos)
        return;
    if (key.letter == 'S') {
        sort_by_start(rows, key.descending);
    } else if (key.letter == 'i') {
        sort_by(rows, key.descending, [](const QueueRow& row) {
            return std::tuple(row.job->submission, row.tasks.empty() ? row.job->task : INT32_MAX,
                              row.step != nullptr ? static_cast<std::uint32_t>(row.step->id) : 0);
        });
    } else if (key.letter == 'p' || key.letter == 'Q') {
        sort_by(rows, key.descending, [](const QueueRow& row) { return std::pair(row.tier, row.priority()); });
    } else if (key.letter == 'N') {
        sort_by(rows, key.descending, [](const QueueRow& row) { return host_order(row.nodelist()); });
    } else if (queue_rank(rows.front(), key.letter)) {
        sort_by(rows, key.descending, [&](const QueueRow& row) { return queue_rank(row, key.letter); });
    } else {
        sort_by(rows, key.descending,
                [&](const QueueRow& row) { return key.letter == 'B' ? row.batch_host() : field->text(row); });
    }
}

}  // namespace

std::vector<SortKey> queue_order(const QueryOptions& options) {
    const char* usual = options.has("steps") ? "P,i" : options.has("start") ? "S" : "P,t,-p";
    std::string keys = options.value("sort").value_or(usual);
    if (const std::size_t at = to_lower(keys).find("cluster"); at != std::string::npos) keys.replace(at, 7, "c");
    auto order = parse_sort(keys);
    for (const SortKey& key : order) {
        if (std::string_view("bcdefghijlmnptuvzBCDGHIJLMNOPQSTUV").find(key.letter) != std::string_view::npos) continue;
        if (!options.has("steps")) throw SlurmError(fmt::format("Invalid sort specification: {}", key.letter));
    }
    return order;
}

void sort_queue(QueueRows& rows, std::span<const Field<QueueRow>> fields, std::span<const SortKey> order) {
    if (!rows.empty() && rows.front().step == nullptr) sort_by_start(rows, true);
    for (const SortKey& key : order) apply_queue_key(rows, fields, key);
}

}  // namespace gemello
