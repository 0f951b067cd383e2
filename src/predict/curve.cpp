#include "predict/curve.h"

#include <nlohmann/json.hpp>
#include <set>

#include "base/error.h"
#include "fabric/node_choice.h"

namespace gemello {
namespace {

constexpr std::int64_t largest_message_drawn = std::int64_t{1} << 28;

}  // namespace

std::string prediction_curve(const Machine& machine, const PredictionQuery& query, const Prediction& answer) {
    using Json = nlohmann::ordered_json;
    const bool by_bytes = query.model == "pingpong";
    const auto size_of = [&](const Measurement& point) { return by_bytes ? point.bytes : point.nodes; };
    PredictionQuery other = query;
    other.gpus = 0;
    if (!answer.point.node_type.empty()) other.node_type = answer.point.node_type;

    std::set<std::int64_t> sizes;
    if (!answer.scaling) {
        const std::int64_t most =
            by_bytes ? largest_message_drawn : node_type_named(machine, other.node_type).nodes.size();
        for (std::int64_t size = 1; size < most; size *= 2) sizes.insert(size);
        sizes.insert({most, size_of(answer.point).value_or(most)});
    }
    for (const Measurement& known : machine.measurements) {
        if (known.model == query.model && size_of(known)) sizes.insert(*size_of(known));
    }
    const auto asked = size_of(answer.point);
    Json curve{{"by", by_bytes ? "bytes" : "nodes"},
               {"asked", asked ? Json(*asked) : Json()},
               {"points", Json::array()},
               {"published", Json::array()}};
    for (const std::int64_t size : sizes) {
        (by_bytes ? other.bytes : other.nodes) = std::to_string(size);
        try {
            const Prediction one = predict(machine, other);
            curve["points"].push_back({{"at", size}, {"value", one.value}, {"watts", one.watts}});
            if (const auto& known = one.measured)
                curve["published"].push_back({{"at", size}, {"value", known->value}, {"fitted", known->fitted}});
        } catch (const Error&) {
            // The model has no answer at this size, as when the problem does not fit.
        }
    }
    return curve.dump();
}

}  // namespace gemello
