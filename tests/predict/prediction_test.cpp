#include "predict/prediction.h"

#include <gmock/gmock.h>

#include "support/cabled_machine.h"

namespace gemello {
namespace {

Prediction predicted(const char* name, const PredictionQuery& query, std::vector<std::string> overrides = {}) {
    return predict(load_machine({name, std::move(overrides)}), query);
}

TEST(Prediction, EachMeasurementOfABuiltInMachineIsMetAndOnlyFittedOnesAreCalibrated) {
    int checked = 0;
    for (const char* name : {"leonardo", "ranger", "lonestar"}) {
        for (const Measurement& known : load_machine({name}).measurements) {
            const Prediction prediction = predicted(name, {.model = known.model,
                                                           .nodes = known.nodes ? std::to_string(*known.nodes) : "",
                                                           .bytes = known.bytes ? std::to_string(*known.bytes) : "",
                                                           .distance = known.distance.value_or(0),
                                                           .read = known.read});
            EXPECT_NEAR(prediction.value / known.value, 1, 0.1) << known.name;
            EXPECT_EQ(prediction.is_calibrated(), known.fitted) << known.name;
            ++checked;
        }
    }
    EXPECT_EQ(checked, 6);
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
