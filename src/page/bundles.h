#pragma once

#include <string_view>

// The pages of `web/src`, as `web/bundle.js` writes them.

namespace gemello {

extern const std::string_view report_before_data;
extern const std::string_view report_after_data;
extern const std::string_view dashboard_html;

}  // namespace gemello
