#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/si.h"
#include "base/text.h"
#include "predict/activity.h"
#include "predict/models.h"

namespace gemello {
namespace {

Prediction rate_of(const TeamRun& outcome, const PredictionQuery& query, const std::string& what, double work,
                   const char* unit) {
    Prediction prediction = outcome.prediction(query.model, what);
    prediction.value = work / prediction.seconds;
    prediction.unit = unit;
    if (!query.bytes.empty()) prediction.point.bytes = std::llround(bytes_option("--bytes", query.bytes));
    return prediction;
}

/// The side of a rank's cube of cells, in a usual run or for `--bytes`.
double cube_side(const Team& team, const PredictionQuery& query, double usual_side, double cell_bytes) {
    const double usual = std::min(std::pow(usual_side, 3) * cell_bytes, 0.8 * team.memory_bytes());
    return std::max(1.0, std::floor(std::cbrt(team.problem_bytes(query, usual) / cell_bytes) + 1e-9));
}

}  // namespace

Prediction predict_peak(const Machine& machine, const PredictionQuery& query) {
    const Team team(machine, query);
    const Precision precision = query.precision.empty() ? Precision::fp64_tensor : precision_named(query.precision);
    const double flops = team.peak(precision);
    const TeamRun outcome = run_on(team, [&](const Team& ranks) {
        Activity second;
        second.compute(ranks, {.flops = flops, .precision = precision});
        return second;
    });
    const std::string_view name = query.precision.empty() ? "double precision" : precision_names[index(precision)];
    Prediction prediction =
        rate_of(outcome, query, fmt::format("the peak in {}", name), flops * team.ranks(), "flop/s");
    prediction.point.precision = query.precision.empty() ? "" : name;
    prediction.terms = outcome.parts;
    for (std::size_t at = precision_names.size(); at-- > 0;) {
        const auto each = static_cast<Precision>(at);
        const bool has_unit = team.on_gpus() ? team.type().hardware.gpu.peak_tflops(each) > 0
                                             : each == Precision::fp64 || each == Precision::fp32;
        if (has_unit)
            prediction.terms.insert(prediction.terms.begin(), {std::string(precision_names[at]),
                                                               outcome.team.peak(each) * team.ranks(), "flop/s"});
    }
    return prediction;
}

Prediction predict_stream(const Machine& machine, const PredictionQuery& query) {
    const Team team(machine, query, 1);
    const double bytes = team.problem_bytes(query, team.memory_bytes() / 4);
    const TeamRun outcome = run_on(team, [&](const Team& ranks) {
        Activity pass;
        // The triad has 2 flops for 24 bytes.
        pass.compute(ranks, {.flops = bytes / 12,
                             .bytes = bytes,
                             .byte_efficiency = ranks.efficiency(&Efficiencies::stream),
                             .working_set = bytes});
        return pass;
    });
    const std::string what =
        fmt::format("a pass of the triad over {} a node", with_prefix(bytes * team.ranks_per_node(), "B"));
    return rate_of(outcome, query, what, bytes * team.ranks(), "B/s");
}

/// A blocked LU on a square grid of ranks.
Prediction predict_hpl(const Machine& machine, const PredictionQuery& query) {
    const Team team(machine, query);
    const double own_bytes = team.problem_bytes(query, (team.on_gpus() ? 0.9 : 0.8) * team.memory_bytes());
    const double order = std::floor(std::sqrt(own_bytes * team.ranks() / 8));
    const double block = std::min(team.on_gpus() ? 512.0 : 256.0, std::ceil(std::sqrt(own_bytes / 8) / 8));
    const double flops = 2.0 / 3 * std::pow(order, 3) + 1.5 * order * order;
    // Look-ahead is taken to hide half of the panels' messages, and three quarters where GPUs compute meanwhile.
    const double exposed = team.on_gpus() ? 0.25 : 0.5;
    // On a grid of side s, each member sends N² / 2s words of panels along its row, and thrice that of swapped rows
    // along its column.
    const auto exposed_bytes = [&](double members) {
        const double side = std::sqrt(members);
        return exposed * 16 * order * order / side * (1 - 1 / side);
    };
    Networks networks(machine);
    Wires wires(team, networks);
    const TeamRun outcome = run_on(team, [&](const Team& ranks) {
        Activity run{.host_load = 1};
        // An update reads and writes the matrix once for a block. A core is taken to read as much again of the panels.
        run.compute(ranks, {.flops = flops / ranks.ranks(),
                            .precision = Precision::fp64_tensor,
                            .flop_efficiency = ranks.efficiency(&Efficiencies::hpl),
                            .bytes = flops / ranks.ranks() * (ranks.on_gpus() ? 8 : 16) / block,
                            .byte_efficiency = ranks.efficiency(&Efficiencies::stream),
                            .working_set = own_bytes});
        run.wait("ranks idle at the last blocks", run.seconds * 3 * block * (std::sqrt(ranks.ranks()) - 1) / order);
        const double between = exposed_bytes(ranks.nodes().size());
        const std::int32_t peers = ranks.ranks_per_node() - 1;
        if (peers > 0 && ranks.on_gpus())
            run.wait("links in the node", exposed_bytes(ranks.ranks()) / wires.rate_in_node(peers));
        if (between > 0) run.wait("fabric", wires.along_rows_and_columns(between / 4, 3 * between / 4));
        run.wait("search for pivots", exposed * order * std::log2(ranks.ranks()) / 2 * wires.latency());
        return run;
    });
    return rate_of(outcome, query, "HPL of order " + with_commas(std::llround(order)), flops, "flop/s");
}

Prediction predict_hpcg(const Machine& machine, const PredictionQuery& query) {
    constexpr double iterations = 50;
    // Of a row in an iteration: a product of 27 entries, four levels of multigrid, and the vectors. An entry is a value
    // and an index, for 2 flops.
    constexpr double flops_per_row = 374;
    constexpr double bytes_per_flop = 6;
    constexpr double bytes_per_row = 720;
    const Team team(machine, query);
    const double side = cube_side(team, query, team.on_gpus() ? 256 : 104, bytes_per_row);
    const double flops = iterations * flops_per_row * std::pow(side, 3);
    Networks networks(machine);
    Wires wires(team, networks);
    const TeamRun outcome = run_on(team, [&](const Team& ranks) {
        Activity set;
        set.compute(ranks, {.flops = flops,
                            .flop_efficiency = 0.5,
                            .bytes = flops * bytes_per_flop,
                            .byte_efficiency = ranks.efficiency(&Efficiencies::hpcg),
                            .working_set = std::pow(side, 3) * bytes_per_row});
        double halos_s = 0;
        for (const auto& [count, coarser] : {std::pair(4, 1), {3, 2}, {3, 4}, {1, 8}})
            halos_s += count * wires.halo(8 * std::pow(side / coarser, 2)).seconds();
        set.wait("halos", iterations * halos_s);
        set.wait("dot products", iterations * 3 * wires.allreduce(8).seconds());
        return set;
    });
    return rate_of(outcome, query, fmt::format("50 iterations of HPCG with {}³ rows a rank", side),
                   flops * team.ranks(), "flop/s");
}

Prediction predict_lbm(const Machine& machine, const PredictionQuery& query) {
    constexpr double steps = 1000;
    // D3Q19 in single precision: an update reads 19 populations and writes them to a second lattice. 5 cross a face.
    constexpr double bytes_per_site = 2 * 19 * 4;
    constexpr double bytes_per_face_site = 5 * 4;
    constexpr double flops_per_site = 200;
    const Team team(machine, query);
    const double side = cube_side(team, query, team.on_gpus() ? 512 : 128, bytes_per_site);
    const double sites = std::pow(side, 3);
    Networks networks(machine);
    Wires wires(team, networks);
    const TeamRun outcome = run_on(team, [&](const Team& ranks) {
        Activity run;
        run.compute(ranks, {steps * sites * flops_per_site, Precision::fp32, 0.5, steps * sites * bytes_per_site,
                            ranks.efficiency(&Efficiencies::lbm), sites * bytes_per_site});
        run.wait("halos", steps * wires.halo(side * side * bytes_per_face_site).seconds());
        return run;
    });
    return rate_of(outcome, query, fmt::format("1,000 steps of lattice Boltzmann with {}³ sites a rank", side),
                   steps * sites * team.ranks(), "update/s");
}

Prediction predict_collective(const Machine& machine, const PredictionQuery& query) {
    const Team team(machine, query);
    if (team.ranks() < 2) throw Error(fmt::format("{} needs two ranks or more", query.model));
    const bool reduces = query.model == "allreduce";
    const double bytes = query.bytes.empty() ? (reduces ? 1 << 20 : 1 << 16) : bytes_option("--bytes", query.bytes);
    Networks networks(machine);
    Wires wires(team, networks);
    const Transfer transfer = reduces ? wires.allreduce(bytes) : wires.all_to_all(bytes);
    const TeamRun outcome = run_on(team, [&](const Team& /*ranks*/) {
        Activity once;
        once.wait("latency", transfer.latency_s);
        const bool node_hidden = transfer.overlaps && transfer.node_s < transfer.fabric_s;
        const bool fabric_hidden = transfer.overlaps && !node_hidden;
        once.wait(node_hidden ? "links in the node, hidden" : "links in the node", transfer.node_s);
        once.wait(fabric_hidden ? "fabric, hidden" : "fabric", transfer.fabric_s);
        once.seconds = transfer.seconds();
        return once;
    });
    const std::string what =
        fmt::format("an {} of {}{}, {}{},", query.model, with_prefix(bytes, "B"), reduces ? "" : " for each pair",
                    transfer.method.starts_with("within") ? "" : "by ", transfer.method);
    Prediction prediction = rate_of(outcome, query, what, 1, "s");
    prediction.value = prediction.seconds;
    const double buffers = reduces ? bytes : 2 * bytes * team.ranks();
    const Hardware& node = team.type().hardware;
    if ((team.on_gpus() ? node.gpu.memory_mib : node.memory_mib) > 0 && buffers > team.memory_bytes())
        prediction.notes.push_back(
            fmt::format("A rank's buffers of {} would not fit its memory.", with_prefix(buffers, "B")));
    return prediction;
}

}  // namespace gemello
