#pragma once

#include "predict/prediction.h"

namespace gemello {

/// The rate of a job that reads or writes.
[[nodiscard]] Prediction predict_ior(const Machine& machine, const PredictionQuery& query);
/// The time of one message, one way, from one port to another.
[[nodiscard]] Prediction predict_pingpong(const Machine& machine, const PredictionQuery& query);

// These are of a team of ranks: rates, but for the time of `allreduce` and `alltoall`.
[[nodiscard]] Prediction predict_peak(const Machine& machine, const PredictionQuery& query);
[[nodiscard]] Prediction predict_stream(const Machine& machine, const PredictionQuery& query);
[[nodiscard]] Prediction predict_hpl(const Machine& machine, const PredictionQuery& query);
[[nodiscard]] Prediction predict_hpcg(const Machine& machine, const PredictionQuery& query);
[[nodiscard]] Prediction predict_lbm(const Machine& machine, const PredictionQuery& query);
[[nodiscard]] Prediction predict_collective(const Machine& machine, const PredictionQuery& query);

// These have a scaling table.
[[nodiscard]] Prediction predict_application(const Machine& machine, const PredictionQuery& query);
[[nodiscard]] Prediction predict_from_runs(const Machine& machine, const PredictionQuery& query);
[[nodiscard]] Prediction predict_training(const Machine& machine, const PredictionQuery& query);

}  // namespace gemello
