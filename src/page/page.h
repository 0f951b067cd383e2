#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/json_object.h"

namespace gemello {

/// The command and the settings that made a page.
struct PageOrigin {
    std::vector<std::string> words;  ///< Those after `gemello`.
    std::vector<std::pair<std::string, std::string>> settings;

    [[nodiscard]] nlohmann::ordered_json json() const;
};

/// One file that needs no other. `kind` names a page of `web/src/report/main.ts`, whose types say what `data` has.
[[nodiscard]] std::string page_html(std::string_view kind, JsonObject data);

[[nodiscard]] bool has_html_suffix(std::string_view path);

/// A command's `--html`.
struct PageRequest {
    std::optional<std::string> file;  ///< Empty, or `-`, is standard output.
    PageOrigin origin;

    /// Writes the page if it is asked for, and prints `result` unless the page takes its place. Throws `Error`.
    void deliver(std::string_view result, std::string_view kind, const std::function<JsonObject()>& data) const;
};

}  // namespace gemello
