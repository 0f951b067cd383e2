#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/si.h"
#include "base/text.h"
#include "base/units.h"
#include "fabric/node_choice.h"
#include "machine/watts.h"
#include "predict/models.h"
#include "storage/io_model.h"

namespace gemello {
namespace {

constexpr std::int64_t usual_tasks_per_node = 8;
constexpr double usual_bytes_per_task = 16.0 * (1 << 30);
constexpr double max_files = 1e12;

NodeSet clients_of(const Machine& machine, const PredictionQuery& query, const NodeType& type) {
    if (query.gpus == 0) return query.nodes.empty() ? NodeSet(type.nodes) : choose_nodes(machine, query.nodes, type);
    if (!query.nodes.empty()) throw Error("give either --nodes or --gpus");
    if (type.hardware.gpus == 0) throw Error(fmt::format("nodes of the type {} have no GPU", type.name));
    return first_nodes(type, divide_rounding_up<std::int64_t>(query.gpus, type.hardware.gpus));
}

IoJob io_job_of(const Machine& machine, const PredictionQuery& query, const NodeType& type,
                const FileSystem& file_system) {
    if (query.read && query.write) throw Error("give either --read or --write");
    if (query.shared_file && query.files > 0) throw Error("give either --files or --shared-file");
    IoJob job{clients_of(machine, query, type),
              query.tasks_per_node > 0 ? query.tasks_per_node
                                       : std::min<std::int64_t>(usual_tasks_per_node, type.hardware.cores),
              query.read,
              query.bytes.empty() ? usual_bytes_per_task : bytes_option("--bytes", query.bytes),
              query.shared_file ? 0 : std::max<std::int64_t>(1, query.files),
              query.stripe_count != 0 ? static_cast<std::int32_t>(query.stripe_count) : file_system.stripe_count,
              query.stripe_size.empty()
                  ? file_system.stripe_bytes
                  : std::llround(std::min(1e18, bytes_option("--stripe-size", query.stripe_size)))};
    if (job.bytes_per_task < static_cast<double>(std::max<std::int64_t>(1, job.files_per_task)))
        throw Error("--bytes must give each file at least a byte");
    if (job.tasks() * static_cast<double>(job.files_per_task) > max_files)
        throw Error("a job can have at most 1e12 files");
    if (!is_stripe_size(job.stripe_bytes)) throw Error("--stripe-size must be a multiple of 64K, and less than 4G");
    return job;
}

}  // namespace

Prediction predict_ior(const Machine& machine, const PredictionQuery& query) {
    const StoragePool pool = pool_named(machine, query.area);
    const NodeType& type = node_type_named(machine, query.node_type);
    const IoJob job = io_job_of(machine, query, type, *pool.file_system);
    std::vector<IoJob> others;
    NodeSet taken = job.nodes;
    for (const std::string& nodes : query.beside) {
        others.push_back(job);
        others.back().nodes = choose_nodes(machine, nodes, type, taken);
        taken.add_all(others.back().nodes);
    }
    const IoResult result = simulate_io(Network(machine), pool, job, others);

    const std::string files =
        job.files_per_task == 0 ? "one file for all" : counted(job.files_per_task, "file") + " for each";
    Prediction prediction{
        fmt::format("{} {} by {} with {} each; {}, with {} of {}", job.read ? "reading from" : "writing to",
                    pool.name(), counted(job.nodes.size(), "node"), counted(job.tasks_per_node, "task"), files,
                    counted(pool.stripes(job.stripe_count), "stripe"), format_count(job.stripe_bytes)),
        job.tasks() * job.bytes_per_task / result.seconds, "B/s"};
    prediction.seconds = result.seconds;
    prediction.watts = idle_watts(machine, job.nodes);
    const double alone = std::ranges::min(result.ceilings, {}, &IoResult::Ceiling::rate).rate;
    const bool crowded = prediction.value < alone * (1 - 1e-9);
    for (const IoResult::Ceiling& ceiling : result.ceilings)
        prediction.terms.push_back(
            {std::string(ceiling.parts), ceiling.rate, "B/s", !crowded && ceiling.rate <= alone * (1 + 1e-9)});
    if (crowded) prediction.terms.push_back({"its share beside the others", prediction.value, "B/s", true});
    prediction.terms.push_back({"time", result.seconds, "s"});
    if (!std::isfinite(pool.rate(job.read)))
        prediction.notes.emplace_back(
            "The machine file has no rate for these servers, so this is only what their links allow.");
    const bool plain = query.bytes.empty() && query.stripe_size.empty() && query.stripe_count == 0 &&
                       query.tasks_per_node == 0 && job.files_per_task == 1 && others.empty() &&
                       &type == &node_type_named(machine, "") &&
                       pool.servers == fastest_pool(machine).value_or(pool).servers;
    if (plain) prediction.point = {.model = "ior", .nodes = job.nodes.size(), .read = job.read};
    return prediction;
}

}  // namespace gemello
