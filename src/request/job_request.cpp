#include "request/job_request.h"

#include <array>

#include "base/ids.h"
#include "base/text.h"

namespace gemello {
namespace {

struct StateWords {
    std::string_view name;
    std::string_view code;
};

constexpr std::array<StateWords, 13> state_words{{
    {"PENDING", "PD"},
    {"RUNNING", "R"},
    {"COMPLETED", "CD"},
    {"FAILED", "F"},
    {"CANCELLED", "CA"},
    {"TIMEOUT", "TO"},
    {"NODE_FAIL", "NF"},
    {"PREEMPTED", "PR"},
    {"OUT_OF_MEMORY", "OOM"},
    {"DEADLINE", "DL"},
    {"BOOT_FAIL", "BF"},
    {"SUSPENDED", "S"},
    {"REQUEUED", "RQ"},
}};

}  // namespace

std::string_view state_name(JobState state) {
    return state_words[index(state)].name;
}

std::string_view state_code(JobState state) {
    return state_words[index(state)].code;
}

std::optional<JobState> parse_state(std::string_view text) {
    for (std::size_t state = 0; state < state_words.size(); ++state) {
        const auto [name, code] = state_words[state];
        if (equal_ignoring_case(text, name) || equal_ignoring_case(text, code)) return static_cast<JobState>(state);
    }
    return std::nullopt;
}

}  // namespace gemello
