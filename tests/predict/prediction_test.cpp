#include "predict/prediction.h"

#include <gmock/gmock.h>

#include <cmath>

#include "machine/built_in.h"
#include "machine/watts.h"
#include "predict/timed_runs.h"
#include "predict/validation.h"
#include "support/cabled_machine.h"

namespace gemello {
namespace {

Prediction predicted(const char* name, const PredictionQuery& query, std::vector<std::string> overrides = {}) {
    return predict(load_machine({name, std::move(overrides)}), query);
}

TEST(Validation, FittedPointsAreMetAndTheOthersAreNear) {
    std::map<std::string, int> fitted;
    std::vector<double> errors;
    for (const char* name : {"leonardo", "ranger", "lonestar"}) {
        for (const ValidatedPoint& point : validate(load_machine({name}))) {
            const Measurement& known = point.published;
            EXPECT_LT(std::abs(point.error()), known.fitted ? 0.005 : 0.15) << known.name;
            // The one watt figure is the power model's.
            if (known.fitted)
                ++fitted[name + (known.quantity == Quantity::watts ? "" : known.model + known.application)];
            if (!known.fitted && known.model != "peak") errors.push_back(std::abs(point.error()));
        }
    }
    for (const auto& [model, points] : fitted) EXPECT_LE(points, 2) << model;
    ASSERT_EQ(errors.size(), 9);
    std::ranges::sort(errors);
    EXPECT_LT(errors[errors.size() / 2], 0.05);
}

TEST(Prediction, OnlyAFittedPointIsCalibratedHoweverItsSizeIsGiven) {
    EXPECT_TRUE(predicted("leonardo", {.model = "lbm", .nodes = "2"}).is_calibrated());
    EXPECT_TRUE(predicted("leonardo", {.model = "lbm", .gpus = 8, .node_type = "Booster"}).is_calibrated());
    EXPECT_TRUE(predicted("leonardo", {.model = "app", .nodes = "12", .file = "milc"}).is_calibrated());
    const Prediction held_out = predicted("leonardo", {.model = "lbm", .nodes = "64"});
    EXPECT_TRUE(held_out.measured && !held_out.is_calibrated());
    EXPECT_FALSE(predicted("leonardo", {.model = "lbm", .nodes = "8", .node_type = "dcgp"}).measured);
}

/// The models that are slower, of those that are asked, when these figures of Leonardo are changed. None may be faster.
std::string slowed_by(const std::vector<std::string>& overrides, const char* nodes = "64") {
    const Machine before = load_machine({"leonardo"});
    const Machine after = load_machine({"leonardo", overrides});
    std::string slower;
    for (PredictionQuery query :
         std::vector<PredictionQuery>{{.model = "peak"},
                                      {.model = "hpl"},
                                      {.model = "hpcg"},
                                      {.model = "lbm"},
                                      {.model = "stream"},
                                      {.model = "allreduce", .bytes = "1G"},
                                      {.model = "alltoall"},
                                      {.model = "pingpong", .bytes = "1M"},
                                      {.model = "training", .parameters = "7B", .tokens = "1T"}}) {
        if (query.model != "pingpong") query.nodes = nodes;
        const Prediction was = predict(before, query);
        const double ratio = predict(after, query).value / was.value;
        const double speed = was.unit == "s" ? 1 / ratio : ratio;
        EXPECT_LE(speed, 1 + 1e-9) << query.model;
        if (speed < 1 - 1e-9) slower += (slower.empty() ? "" : " ") + query.model;
    }
    return slower;
}

TEST(Prediction, HalvingAPartSlowsWhatDependsOnItAndNothingElse) {
    const std::string booster = "node_types.booster.";
    EXPECT_EQ(slowed_by({booster + "gpu.clock_ghz=0.6975"}), "peak hpl training");
    EXPECT_EQ(slowed_by({"power.gpu_freq=700"}), "peak hpl training");
    EXPECT_EQ(slowed_by({booster + "gpu.memory_gb_s=820"}), "hpcg lbm stream");
    EXPECT_EQ(slowed_by({booster + "nic.port_gbit_s=50"}), "hpl hpcg lbm allreduce alltoall pingpong training");
    EXPECT_EQ(slowed_by({booster + "nic.port_gbit_s=50"}, "1"), "pingpong");
    EXPECT_EQ(slowed_by({booster + "gpu.peer_link_gb_s=100"}, "1"), "hpl hpcg lbm allreduce alltoall training");
    EXPECT_EQ(slowed_by({booster + "cpu.memory_gb_s=100", "node_types.dcgp.cpu.clock_ghz=1"}), "");
}

TEST(Prediction, ALowerClockDrawsLessAndSavesEnergyWhereMemoryIsTheLimit) {
    for (const char* slower : {"power.gpu_freq=700", "node_types.booster.gpu.clock_ghz=0.7"}) {
        const auto ratio = [&](const char* model, Quantity quantity) {
            const PredictionQuery query{.model = model, .nodes = "4"};
            return predicted("leonardo", query, {slower}).figure(quantity) /
                   predicted("leonardo", query).figure(quantity);
        };
        EXPECT_LT(ratio("hpl", Quantity::watts), 0.6);
        EXPECT_LT(ratio("lbm", Quantity::joules), 0.8);
    }
}

TEST(Prediction, ARunKeepsTheCapOrIsRefused) {
    const Prediction capped = predicted("leonardo", {.model = "hpl"}, {"power.cap=6MW"});
    const Machine machine = load_machine({"leonardo"});
    const double rest = idle_watts(machine) - idle_watts(machine, NodeSet({0, 3456}));
    EXPECT_THAT(capped.watts + rest, ::testing::AllOf(::testing::Le(6e6), ::testing::Gt(5.9e6)));
    EXPECT_THAT(testing::error_from([] { predicted("leonardo", {.model = "hpl"}, {"power.cap=3MW"}); }),
                ::testing::HasSubstr("but the cap leaves it"));
}

TEST(Prediction, EveryModelAnswersForEveryNodeTypeAndItsTermsAddUp) {
    for (const BuiltInMachine& file : built_in_machines()) {
        const Machine machine = load_machine({std::string(file.name)});
        for (const NodeType& type : machine.node_types) {
            for (const char* model : {"hpl", "hpcg", "lbm", "stream", "allreduce", "alltoall"}) {
                if (type.role != NodeRole::compute) continue;
                const std::string nodes = std::to_string(std::min(type.nodes.size(), 37));
                const Prediction prediction =
                    predict(machine, {.model = model, .nodes = nodes, .node_type = type.name});
                std::map<std::string, double> sums;
                for (const Prediction::Term& term : prediction.terms)
                    sums[term.unit] += term.name.ends_with("hidden") ? 0 : term.value;
                EXPECT_NEAR(sums["s"] / prediction.seconds, 1, 1e-9) << prediction.subject;
                EXPECT_NEAR(sums["W"] / prediction.watts, 1, 1e-9) << prediction.subject;
                EXPECT_LE(prediction.watts, std::stod(nodes) * NodeWatts(type.hardware).most()) << prediction.subject;
            }
        }
    }
}

TEST(Prediction, ArraysThatFitACacheStreamAtItsRate) {
    const auto limit = [](const char* bytes) {
        const Prediction stream = predicted("leonardo", {.model = "stream", .node_type = "dcgp", .bytes = bytes});
        return std::pair(std::ranges::find(stream.terms, true, &Prediction::Term::limits)->name, stream.value);
    };
    EXPECT_EQ(limit("1M").first, "L1 cache");
    EXPECT_EQ(limit("100M").first, "L2 cache");
    EXPECT_EQ(limit("10G").first, "memory");
    EXPECT_NEAR(limit("10G").second, 2 * 307.2e9 * 0.78, 1e3);
    EXPECT_GT(limit("100M").second, 10 * limit("10G").second);
}

TEST(ScalingLaw, FindsEachKindOfLawFromFourRunsAndTakesNoiseForNone) {
    using Overhead = ScalingLaw::Overhead;
    for (const ScalingLaw& truth : {ScalingLaw{20, 4000},
                                    {0, 4000},
                                    {30, 4000, 25, Overhead::logarithmic},
                                    {0, 4000, 900, Overhead::surface},
                                    {0, 4000, 6, Overhead::linear}}) {
        const auto time = [](const ScalingLaw& law, double size) {
            const auto parts = law.parts(size);
            return parts[0] + parts[1] + parts[2];
        };
        std::vector<TimedRun> runs(4);
        for (int at = 0; at < 4; ++at) runs[at] = {std::pow(3, at), time(truth, std::pow(3, at))};
        EXPECT_NEAR(time(fit_scaling_law(runs), 54) / time(truth, 54), 1, 0.02) << truth.formula();
    }
    const std::vector<TimedRun> noisy{{1, 1005}, {2, 548}, {4, 327}, {8, 212}};
    EXPECT_EQ(fit_scaling_law(noisy).overhead, Overhead::none);
    const std::vector<TimedRun> superlinear{{1, 1000}, {2, 450}};
    EXPECT_EQ(fit_scaling_law(superlinear).serial_s, 0);
}

TEST(Prediction, AnotherSizeOrMachineIsNotCalibrated) {
    EXPECT_FALSE(predicted("leonardo", {.model = "ior", .nodes = "1999"}).is_calibrated());
    EXPECT_FALSE(predicted("leonardo", {.model = "ior", .nodes = "2000", .stripe_count = 2}).is_calibrated());
    EXPECT_FALSE(predicted("ranger", {.model = "pingpong"}, {"fabric.switch_latency_ns=200"}).is_calibrated());
}

TEST(Prediction, HalfTheLinkRateSlowsWhatDependsOnItAndNothingElse) {
    const auto ratio = [](const char* name, const PredictionQuery& query, const char* assignment) {
        return predicted(name, query, {assignment}).value / predicted(name, query).value;
    };
    EXPECT_NEAR(ratio("ranger", {.model = "pingpong", .bytes = "1G"}, "fabric.link_gbit_s=5"), 2, 1e-4);
    EXPECT_DOUBLE_EQ(ratio("ranger", {.model = "pingpong"}, "fabric.link_gbit_s=5"), 1);
    EXPECT_LT(ratio("leonardo", {.model = "ior", .nodes = "2000"}, "fabric.link_gbit_s=100"), 0.9);
    EXPECT_DOUBLE_EQ(
        ratio("leonardo", {.model = "ior", .nodes = "2000", .area = "WORK"}, "fabric.switch_latency_ns=180"), 1);
}

TEST(Prediction, AnOptionOfAnotherModelIsRefused) {
    EXPECT_EQ(testing::error_from([] { predicted("ranger", {.model = "pingpong", .read = true}); }),
              "pingpong takes no --read");
    EXPECT_EQ(testing::error_from([] { predicted("ascend", {.model = "ior"}); }),
              "ascend has no file system whose servers and their rates are known");
}

}  // namespace
}  // namespace gemello
