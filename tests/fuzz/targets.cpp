#include "fuzz/targets.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "base/text.h"

namespace gemello::fuzz {

std::span<const Target> targets() {
    static constexpr auto all = std::to_array<Target>({{"check", check},
                                                       {"codec", codec},
                                                       {"directives", directives},
                                                       {"formats", formats},
                                                       {"hostlist", hostlist},
                                                       {"machine", machine},
                                                       {"options", options},
                                                       {"overrides", overrides},
                                                       {"pmi", pmi},
                                                       {"profile", profile},
                                                       {"shell", shell},
                                                       {"site", site},
                                                       {"squeue", squeue},
                                                       {"tables", tables},
                                                       {"trace", trace},
                                                       {"values", values}});
    return all;
}

void require(bool kept, const char* promise) {
    if (!kept) throw std::logic_error(std::string("it does not hold that ") + promise);
}

std::pair<std::vector<std::string>, std::string_view> words_and_rest(std::string_view input) {
    const std::size_t end = std::min(input.find('\n'), input.size());
    // A program's arguments cannot have a null.
    const auto words = split(input.substr(0, std::min(end, input.find('\0'))), ' ');
    return {{words.begin(), words.end()}, input.substr(std::min(end + 1, input.size()))};
}

}  // namespace gemello::fuzz
