#pragma once

#include <string>

#include "predict/prediction.h"

namespace gemello {

/// As JSON, the question that gave `answer` at other sizes, with what is published for them: at other numbers of nodes
/// or, for `pingpong`, other sizes of the message. An answer with a scaling table has its own sizes, and gets only the
/// latter.
[[nodiscard]] std::string prediction_curve(const Machine& machine, const PredictionQuery& query,
                                           const Prediction& answer);

}  // namespace gemello
