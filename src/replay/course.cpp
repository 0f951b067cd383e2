#include "replay/course.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/json_object.h"

namespace gemello {
namespace {

/// Without the zeros at the end, and several times as fast as a format with a precision.
void append_rounded(std::string& text, double figure, int decimals) {
    const auto scale = static_cast<std::int64_t>(std::pow(10, decimals));
    const std::int64_t scaled = std::llround(std::clamp(figure * static_cast<double>(scale), 0.0, 9e18));
    text += fmt::format_int(scaled / scale).c_str();
    if (scaled % scale == 0) return;
    text.append(".").append(fmt::format_int(scale + scaled % scale).c_str() + 1);
    text.erase(text.find_last_not_of('0') + 1);
}

}  // namespace

const std::vector<Course::Column> Course::load_columns{
    {"utilization", 4}, {"gpu_utilization", 4}, {"running", 2}, {"pending", 2}};
const std::vector<Course::Column> Course::power_columns{{"power_w"}, {"peak_w", 0, true}, {"cap_w", 0, true}};

void Course::add(std::int64_t time_s, std::int64_t duration_s, const std::vector<double>& figures) {
    if (durations_s_.empty()) start_s_ = time_s;
    durations_s_.push_back(duration_s);
    figures_.insert(figures_.end(), figures.begin(), figures.end());
}

std::string Course::json(std::size_t together) const {
    if (durations_s_.empty()) return "null";
    JsonObject lists;
    for (std::size_t at = 0; const Column& column : *columns_) {
        std::string list;
        for (std::size_t first = 0; first < durations_s_.size(); first += together) {
            double sum = 0;
            double seconds = 0;
            double most = 0;
            for (std::size_t row = first; row < std::min(first + together, durations_s_.size()); ++row) {
                const double figure = figures_[row * columns_->size() + at];
                sum += figure * static_cast<double>(durations_s_[row]);
                seconds += static_cast<double>(durations_s_[row]);
                most = std::max(most, figure);
            }
            append_rounded(list += first == 0 ? '[' : ',', column.is_bound ? most : sum / seconds, column.decimals);
        }
        lists.add_json(column.name, list + ']');
        ++at;
    }
    return fmt::format(R"({{"start_s":{},"step_s":{},"end_s":{},"columns":{}}})", start_s_,
                       durations_s_.front() * static_cast<std::int64_t>(together),
                       std::reduce(durations_s_.begin(), durations_s_.end(), start_s_), lists.text());
}

std::string Course::csv() const {
    std::string text = "time_s,duration_s";
    for (const Column& column : *columns_) text.append(",").append(column.name);
    auto figure = figures_.begin();
    for (std::int64_t time_s = start_s_; const std::int64_t duration_s : durations_s_) {
        fmt::format_to(std::back_inserter(text), "\n{},{}", time_s, duration_s);
        for (const Column& column : *columns_) append_rounded(text += ',', *figure++, column.decimals);
        time_s += duration_s;
    }
    return text + '\n';
}

}  // namespace gemello
