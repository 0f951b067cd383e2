#pragma once

#include "predict/prediction.h"

namespace gemello {

/// The rate of a job that reads or writes.
[[nodiscard]] Prediction predict_ior(const Machine& machine, const PredictionQuery& query);
/// The time of one message, one way, from one port to another.
[[nodiscard]] Prediction predict_pingpong(const Machine& machine, const PredictionQuery& query);

}  // namespace gemello
