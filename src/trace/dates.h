#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/time.h"

namespace gemello {

/// Reads the dates of one file, as sacct or a spreadsheet spells them. A date without a zone is in UTC.
class DateReader {
public:
    [[nodiscard]] std::optional<Instant> read(std::string_view text);
    /// Why `read` last failed, to follow the value in a sentence.
    [[nodiscard]] std::string_view fault() const { return fault_; }

private:
    enum class Order : std::uint8_t { unknown, day_first, month_first };

    std::optional<Instant> read_number(double number);
    std::optional<Instant> take_day(std::string_view& text);
    std::optional<Instant> take_day_or_month_first(std::string_view& text);

    Order order_ = Order::unknown;  ///< Settled by the first date such as 31/01/2025.
    std::string_view fault_;
};

}  // namespace gemello
