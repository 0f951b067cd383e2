#include "machine/moment.h"

#include <ctime>

namespace gemello {

std::optional<Instant> parse_date(const std::string& text) {
    for (const char* format : {"%FT%T", "%FT%TZ", "%FT%R", "%F"}) {
        std::tm parts{};
        const char* rest = strptime(text.c_str(), format, &parts);
        const int day = parts.tm_mday;
        const Instant date{Seconds(timegm(&parts))};
        // timegm takes 30 February for a day in March.
        if (rest != nullptr && *rest == '\0' && parts.tm_mday == day) return date;
    }
    return std::nullopt;
}

std::string moment_text(const Moment& moment) {
    if (moment.date) return format_utc_time(*moment.date);
    return moment.after == Seconds(0) ? "the start" : format_duration(moment.after) + " after the start";
}

}  // namespace gemello
