#include <fmt/core.h>

#include <cmath>

#include "base/si.h"
#include "base/text.h"
#include "predict/models.h"
#include "predict/profile.h"
#include "predict/scaling.h"
#include "storage/io_model.h"

namespace gemello {
namespace {

using Talk = ApplicationProfile::Talk;

double io_seconds(const Team& team, Networks& networks, const StoragePool& pool, double bytes, bool read) {
    if (bytes == 0) return 0;
    const FileSystem& file_system = *pool.file_system;
    IoJob job{team.nodes(), team.ranks_per_node(), read, 0, 1, file_system.stripe_count, file_system.stripe_bytes};
    job.bytes_per_task = std::max(1.0, bytes / job.tasks());
    return simulate_io(networks.own(), pool, job).seconds;
}

/// `sharers` is how many ranks share what the profile gives.
Transfer transfer_of(const Talk& talk, const Team& team, double sharers, Wires& wires) {
    if (talk.kind == Talk::Kind::allreduce) return wires.allreduce(talk.bytes);
    if (talk.kind == Talk::Kind::halo) return wires.halo(talk.bytes / std::pow(sharers, 2.0 / 3));
    return wires.all_to_all(talk.bytes / sharers / team.ranks());
}

std::optional<TeamRun> run_profile(const ApplicationProfile& profile, const Team& team, Networks& networks,
                                   const std::optional<StoragePool>& pool) {
    const double sharers = profile.weak ? team.ranks() / team.node_shares() : team.ranks();
    if (profile.memory_bytes > 0 && profile.memory_bytes / sharers > team.memory_bytes()) return std::nullopt;
    const double copies = team.ranks() / sharers;
    const double io_s = !pool ? 0
                              : io_seconds(team, networks, *pool, profile.read_bytes * copies, true) +
                                    io_seconds(team, networks, *pool, profile.write_bytes * copies, false);
    Wires wires(team, networks);
    return run_on(team, [&](const Team& ranks) {
        const double steps = profile.steps;
        Activity run;
        Activity::Kernel kernel{steps * profile.flops / sharers, profile.precision, profile.flop_efficiency,
                                steps * profile.bytes / sharers, profile.byte_efficiency};
        if (profile.memory_bytes > 0) kernel.working_set = profile.memory_bytes / sharers;
        run.compute(ranks, kernel);
        run.wait("serial part", steps * profile.serial_s);
        for (const Talk& talk : profile.exchanges)
            run.wait("exchange " + talk.name, steps * talk.count * transfer_of(talk, ranks, sharers, wires).seconds());
        run.wait("I/O", steps / profile.io_every * io_s);
        return run;
    });
}

}  // namespace

Prediction predict_application(const Machine& machine, const PredictionQuery& query) {
    if (query.file.empty()) throw Error("app needs a profile, a CSV of timed runs, or an example's name, such as milc");
    const std::string lower = to_lower(query.file);
    if (lower.find_first_of("./") != std::string::npos && !lower.ends_with(".toml"))
        return predict_from_runs(machine, query);
    const ApplicationProfile profile = read_profile(query.file);
    PredictionQuery own = query;
    own.on_cpus |= profile.on_cpus && query.gpus == 0;
    if (own.node_type.empty()) own.node_type = profile.node_type;
    const bool has_io = profile.read_bytes + profile.write_bytes > 0;
    const auto pool = !has_io                ? std::nullopt
                      : profile.area.empty() ? fastest_pool(machine)
                                             : std::optional(pool_named(machine, profile.area));
    Networks networks(machine);
    Prediction prediction = scale(machine, own,
                                  {.name = profile.name,
                                   .run = [&](const Team& team) { return run_profile(profile, team, networks, pool); },
                                   .needs = fmt::format("needs {} of memory{}", with_prefix(profile.memory_bytes, "B"),
                                                        profile.weak ? " on each node" : ""),
                                   .weak = profile.weak,
                                   .known_sizes = {profile.sizes.begin(), profile.sizes.end()}});
    prediction.point.application = profile.example;
    std::vector<std::string> published;
    for (const Measurement& known : machine.measurements) {
        if (profile.example.empty() || known.application != profile.example || !known.nodes) continue;
        const std::array figures{with_prefix(known.value, "s"), with_prefix(known.value, "W"),
                                 with_prefix(known.value / 3600, "Wh")};
        published.push_back(fmt::format("{} on {}", figures[index(known.quantity)], counted(*known.nodes, "node")));
    }
    if (!published.empty())
        prediction.notes.push_back(
            fmt::format("Published: {}. The profile is assumed, and fitted to that.", join(published, ", and ")));
    if (has_io && !pool) prediction.notes.emplace_back("No file system has a known rate, so the I/O is left out.");
    return prediction;
}

}  // namespace gemello
