#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <ctime>

#include "base/hostlist.h"
#include "base/text.h"
#include "base/units.h"
#include "live/environment.h"
#include "slurm/columns.h"
#include "slurm/job_view.h"

namespace gemello {
namespace {

/// The pattern of `SLURM_TIME_FORMAT=relative`.
const char* relative_pattern(std::tm when) {
    const std::time_t now = twin_time().time_since_epoch().count();
    const std::tm today = *std::localtime(&now);
    const int days = (when.tm_year - today.tm_year) * 1000 + when.tm_yday - today.tm_yday;
    if (days == 0) return "%H:%M:%S";
    if (days == -1) return "Ystday %H:%M";
    if (days == 1) return "Tomorr %H:%M";
    if (when.tm_year != today.tm_year) return "%-d %b %Y";
    return days < 0 || days > 6 ? "%-d %b %H:%M" : "%a %H:%M";
}

/// Empty for the standard form.
std::string chosen_time_format() {
    std::string format = variable("SLURM_TIME_FORMAT");
    if (format == "relative" || format.find('%') != std::string::npos) return format;
    if (!format.empty() && format != "standard") {
        say(fmt::format("{}: error: invalid SLURM_TIME_FORMAT = '{}'", program_invocation_short_name, format));
    }
    return "";
}

}  // namespace

std::optional<std::string> canonical_state(std::string_view text) {
    if (const auto state = parse_state(text)) return std::string(state_name(*state));
    constexpr std::array<std::pair<std::string_view, std::string_view>, 13> others{{{"COMPLETING", "CG"},
                                                                                    {"CONFIGURING", "CF"},
                                                                                    {"SUSPENDED", "S"},
                                                                                    {"RESIZING", "RS"},
                                                                                    {"REQUEUED", "RQ"},
                                                                                    {"REQUEUE_FED", "RF"},
                                                                                    {"REQUEUE_HOLD", "RH"},
                                                                                    {"RESV_DEL_HOLD", "RD"},
                                                                                    {"REVOKED", "RV"},
                                                                                    {"SIGNALING", "SI"},
                                                                                    {"SPECIAL_EXIT", "SE"},
                                                                                    {"STAGE_OUT", "SO"},
                                                                                    {"STOPPED", "ST"}}};
    for (const auto& [name, code] : others) {
        if (equal_ignoring_case(text, name) || equal_ignoring_case(text, code)) return std::string(name);
    }
    return std::nullopt;
}

std::string format_time(std::optional<Instant> time, std::string_view otherwise) {
    if (!time) return std::string(otherwise);
    static const std::string format = chosen_time_format();
    if (format.empty()) return format_local_time(*time);
    const std::time_t seconds = time->time_since_epoch().count();
    const std::tm parts = *std::localtime(&seconds);
    const char* pattern = format == "relative" ? relative_pattern(parts) : format.c_str();
    std::array<char, 256> text{};
    return {text.data(), std::strftime(text.data(), text.size(), pattern, &parts)};
}

std::string format_memory(std::int64_t mib) {
    std::int64_t whole = mib;
    for (const char unit : {'G', 'T', 'P'}) {
        if (whole > 1024 && whole % 1024 == 512) return fmt::format("{}.50{}", whole / 1024, unit);
        if (whole % 1024 != 0) break;
        whole /= 1024;
    }
    return format_memory_mib(mib);
}

std::string tidy_hostlist(std::string_view hostlist) {
    auto names = expand_hostlist(hostlist);
    std::ranges::sort(names, in_hostlist_order);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return compress_hostlist(names);
}

std::string format_status(int status) {
    return WIFSIGNALED(status) ? fmt::format("0:{}", WTERMSIG(status)) : fmt::format("{}:0", WEXITSTATUS(status));
}

std::string format_tres(const TresCounts& counts, bool by_name) {
    constexpr std::array<std::string_view, 4> first{"cpu", "mem", "node", "billing"};
    std::vector<std::pair<std::string, std::int64_t>> items(counts.begin(), counts.end());
    if (!by_name)
        std::ranges::stable_sort(items, {}, [&](const auto& item) { return std::ranges::find(first, item.first); });
    std::vector<std::string> parts;
    for (const auto& [name, count] : items) {
        if (count > 0) parts.push_back(name + '=' + (name == "mem" ? format_memory(count) : std::to_string(count)));
    }
    return join(parts, ",");
}

std::string or_else(const std::string& text, std::string_view otherwise) {
    return text.empty() ? std::string(otherwise) : text;
}

}  // namespace gemello
