#include "slurm/pyxis.h"

#include <algorithm>

#include "base/text.h"

namespace gemello {
namespace {

bool is_of_pyxis(const GivenOption& option) {
    return option.name.starts_with("container-") || option.name.starts_with("no-container-");
}

}  // namespace

std::vector<std::string> container_launcher(const JobOptions& options, const StateFolder& folder) {
    if (options.find("container-image") == nullptr && options.find("container-name") == nullptr) return {};
    std::vector<std::string> words{folder.libexec() / site_tool_name, "task", "pyxis"};
    for (const GivenOption& option : options.given) {
        if (is_of_pyxis(option)) words.push_back(option.name + '=' + option.value);
    }
    words.emplace_back("--");
    return words;
}

std::vector<std::string> container_paths(const JobOptions& options) {
    std::vector<std::string> paths;
    if (const GivenOption* image = options.find("container-image")) paths.push_back(image->value);
    if (const GivenOption* mounts = options.find("container-mounts")) {
        for (const std::string_view mount : split(mounts->value, ','))
            paths.emplace_back(mount.substr(0, mount.find(':')));
    }
    // `/tmp` itself is the node's.
    std::erase_if(paths, [](const std::string& path) { return path.size() <= 5 || access(path.c_str(), F_OK) != 0; });
    return paths;
}

void describe_container(Environment& environment, const JobOptions& options) {
    for (const GivenOption& option : options.given) {
        if (!is_of_pyxis(option) || option.value.empty()) continue;
        std::string name = "PYXIS_" + to_upper(option.name);
        std::ranges::replace(name, '-', '_');
        environment.set(name, option.value);
    }
}

}  // namespace gemello
