#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/time.h"

namespace gemello {

/// What a file's dates do not show by themselves.
struct DateStyle {
    std::string format;             ///< For strptime, as in `SLURM_TIME_FORMAT`. Empty tries the usual ones.
    std::optional<Instant> dumped;  ///< The day on which sacct ran, for dates without a year or a day.
};

/// Reads the dates of one file, as sacct or a spreadsheet spells them. A date without a zone is in UTC.
class DateReader {
public:
    explicit DateReader(DateStyle style = {}) : style_(std::move(style)) {}

    [[nodiscard]] std::optional<Instant> read(std::string_view text);
    /// Why `read` last failed, to follow the value in a sentence.
    [[nodiscard]] std::string_view fault() const { return fault_; }

private:
    enum class Order : std::uint8_t { unknown, day_first, month_first };

    std::optional<Instant> read_whole(std::string_view text, const char* format);
    std::optional<Instant> read_relative(std::string_view text);
    std::optional<Instant> read_number(double number);
    std::optional<Instant> take_day(std::string_view& text);
    std::optional<Instant> take_day_or_month_first(std::string_view& text);

    DateStyle style_;
    Order order_ = Order::unknown;  ///< Settled by the first date such as 31/01/2025.
    std::string_view fault_;
};

}  // namespace gemello
