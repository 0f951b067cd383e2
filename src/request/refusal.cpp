#include "request/refusal.h"

#include <array>

#include "base/ids.h"

namespace gemello {
namespace {

struct RefusalWords {
    std::string_view name;
    std::string_view message;
};

constexpr std::array<RefusalWords, 25> refusal_words{{
    {"invalid_account", "Invalid account or account/partition combination specified"},
    {"invalid_partition", "Invalid partition name specified"},
    {"invalid_qos", "Invalid qos specification"},
    {"invalid_time_limit", "Requested time limit is invalid (missing or exceeds some limit)"},
    {"invalid_node_count", "Node count specification invalid"},
    {"invalid_node_name", "Invalid node name specified"},
    {"invalid_feature", "Invalid feature specification"},
    {"invalid_gres", "Invalid generic resource (gres) specification"},
    {"invalid_array", "Invalid job array specification"},
    {"invalid_license", "Invalid license specification"},
    {"invalid_reservation", "Requested reservation is invalid"},
    {"invalid_nice", "Invalid --nice value"},
    {"nodes_not_in_partition", "Requested nodes not in this partition"},
    {"too_many_cpus", "More processors requested than permitted"},
    {"node_configuration", "Requested node configuration is not available"},
    {"accounting_policy", "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)"},
    {"dependency", "Job dependency problem"},
    {"circular_dependency", "Circular job dependency"},
    {"invalid_time_min", "Invalid time-min specification (exceeds job's time or other limits)"},
    {"partition_unavailable", "Required partition not available (inactive or drain)"},
    {"reservation_access", "Access denied to requested reservation"},
    {"invalid_preference", "Invalid preferred feature specification"},
    {"partition_configuration", "Requested partition configuration not available now"},
    {"invalid_memory", "Memory required by task is not available"},
    {"no_default_partition", "No partition specified or system default partition"},
}};

}  // namespace

std::string_view Refusal::message() const {
    return refusal_words[index(code)].message;
}

std::string_view Refusal::name() const {
    return refusal_words[index(code)].name;
}

}  // namespace gemello
