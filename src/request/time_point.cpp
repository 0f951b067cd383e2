#include <fmt/core.h>

#include <array>
#include <cctype>
#include <ctime>

#include "base/text.h"
#include "request/notation.h"

namespace gemello {
namespace {

/// Reads a day and a time of day, in either order. Where it fails, it stands where Slurm says that the fault is.
class TimeScanner {
public:
    TimeScanner(std::string_view text, Instant now) : text_(to_lower(text)), now_(now), time_(local(now)) {}

    [[nodiscard]] std::optional<Instant> scan(Leaning leaning) {
        if (take("uts")) {
            const auto seconds = parse_number<std::uint32_t>(std::string_view(text_).substr(3));
            return seconds ? std::optional(Instant(Seconds(*seconds))) : std::nullopt;
        }
        while (peek() != 0) {
            if (!read_word() && !take(" ") && !take("-") && !take("t") && !read_part()) return std::nullopt;
        }
        if (!has_day_ && !has_clock_) return std::nullopt;
        if (!has_clock_) time_.tm_hour = time_.tm_min = time_.tm_sec = 0;
        const bool passed = instant() < now_;
        if (!has_day_ && passed && leaning == Leaning::future) ++time_.tm_mday;
        if (lacks_year_ && passed && leaning == Leaning::future) ++time_.tm_year;
        if (lacks_year_ && leaning == Leaning::today && time_.tm_mon > local(now_).tm_mon) --time_.tm_year;
        return instant();
    }

    [[nodiscard]] int position() const { return at_; }

private:
    static std::tm local(Instant when) {
        const std::time_t seconds = when.time_since_epoch().count();
        std::tm time{};
        localtime_r(&seconds, &time);
        return time;
    }

    [[nodiscard]] Instant instant() const {
        std::tm time = time_;
        return Instant(Seconds(std::mktime(&time)));
    }

    [[nodiscard]] char peek(int ahead = 0) const {
        const std::size_t at = at_ + ahead;
        return at < text_.size() ? text_[at] : '\0';
    }

    [[nodiscard]] bool at_digit() const { return std::isdigit(static_cast<unsigned char>(peek())) != 0; }

    bool take(std::string_view word) {
        if (!std::string_view(text_).substr(at_).starts_with(word)) return false;
        at_ += static_cast<int>(word.size());
        return true;
    }

    void skip_blanks() {
        while (peek() == ' ') ++at_;
    }

    /// Of two digits, or of one if `short_too`.
    bool read_field(int& field, int least, int most, bool short_too = false) {
        field = 0;
        int length = 0;
        for (; length < 2 && at_digit(); ++length) field = field * 10 + (text_[at_++] - '0');
        if (length < (short_too ? 1 : 2)) return false;
        if (field >= least && field <= most) return true;
        at_ -= 2;
        return false;
    }

    bool read_word() {
        constexpr std::array<std::pair<std::string_view, int>, 5> hours{
            {{"midnight", 0}, {"elevenses", 11}, {"noon", 12}, {"fika", 15}, {"teatime", 16}}};
        for (const auto& [name, hour] : hours) {
            if (!take(name)) continue;
            time_.tm_hour = hour;
            time_.tm_min = time_.tm_sec = 0;
            time_.tm_isdst = -1;
            return has_clock_ = true;
        }
        const bool tomorrow = take("tomorrow");
        if (!tomorrow && !take("today")) return false;
        time_.tm_mday += tomorrow ? 1 : 0;
        time_.tm_isdst = -1;
        return has_day_ = true;
    }

    bool read_part() {
        if (take("now")) return read_offset();
        time_.tm_isdst = -1;
        if (!at_digit()) return false;
        return peek(1) == ':' || peek(2) == ':' ? read_clock() : read_day();
    }

    /// `+90`, `- 2 hours`.
    bool read_offset() {
        constexpr std::array<std::pair<std::string_view, std::int64_t>, 5> units{
            {{"second", 1}, {"minute", 60}, {"hour", 3600}, {"day", 86400}, {"week", 604800}}};
        skip_blanks();
        std::int64_t offset = 0;
        if (peek() != 0) {
            const bool back = take("-");
            if (!back && !take("+")) return false;
            skip_blanks();
            const int start = at_;
            while (at_digit()) ++at_;
            const auto count = parse_number<std::int32_t>(std::string_view(text_).substr(start, at_ - start));
            offset = std::int64_t{count.value_or(0)} * (back ? -1 : 1);
            skip_blanks();
            for (const auto& [name, length] : units) {
                if (!take(name)) continue;
                take("s");
                offset *= length;
                break;
            }
            if (!count || peek() != 0) {
                --at_;
                return false;
            }
        }
        time_ = local(now_ + Seconds(offset));
        return has_day_ = has_clock_ = true;
    }

    /// `H:MM[:SS] [AM|PM]`.
    bool read_clock() {
        time_.tm_sec = 0;
        if (!read_field(time_.tm_hour, 0, 23, true) || !take(":") || !read_field(time_.tm_min, 0, 59)) return false;
        if (take(":") && !read_field(time_.tm_sec, 0, 59)) return false;
        skip_blanks();
        if (peek(1) == 'm' && (peek() == 'a' || peek() == 'p')) {
            if (time_.tm_hour > 12) return false;
            time_.tm_hour = time_.tm_hour % 12 + (peek() == 'p' ? 12 : 0);
            at_ += 2;
        }
        return has_clock_ = true;
    }

    /// `YYYY-MM-DD`, or `MMDD[YY]` with or without `/` or `.` between.
    bool read_day() {
        int century = 20;
        int year = 0;
        const bool iso = peek(4) == '-' && peek(7) == '-';
        if (iso && !(read_field(century, 0, 99) && read_field(year, 0, 99) && take("-"))) return false;
        const auto separator = [&] { return iso ? take("-") : take("/") || take("."); };
        if (!read_field(time_.tm_mon, 1, 12, true)) return false;
        --time_.tm_mon;
        separator();
        if (!read_field(time_.tm_mday, 1, 31, true)) return false;
        if (!iso) separator();
        lacks_year_ = !iso && !at_digit();
        if (!iso && !lacks_year_ && !read_field(year, 0, 99)) return false;
        if (!lacks_year_) time_.tm_year = century * 100 + year - 1900;
        return has_day_ = true;
    }

    std::string text_;
    Instant now_;
    std::tm time_;
    int at_ = 0;
    bool has_day_ = false;
    bool has_clock_ = false;
    bool lacks_year_ = false;
};

}  // namespace

std::optional<Instant> parse_time_point(std::string_view text, Instant now, Leaning leaning) {
    return TimeScanner(text, now).scan(leaning);
}

std::string time_point_complaint(std::string_view text) {
    TimeScanner scanner(text, Instant());
    if (text.empty() || scanner.scan(Leaning::today)) return "";
    return fmt::format("Invalid time specification (pos={}): {}\n", scanner.position(), text);
}

}  // namespace gemello
