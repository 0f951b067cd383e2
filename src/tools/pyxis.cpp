#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "live/environment.h"
#include "live/process.h"
#include "tools/container_runtime.h"
#include "tools/tools.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

/// Enroot, which Pyxis runs, keeps an image's variables in this file. `$0` lists those that the task's own override.
constexpr const char* with_enroot_variables = R"(
if [ -r /etc/environment ]; then
    while IFS= read -r entry; do
        case $0 in *",${entry%%=*},"*) continue ;; esac
        case $entry in [A-Za-z_]*=*) command export "$entry" ;; esac
    done < /etc/environment
fi
exec "$@")";

/// What Pyxis's options ask for.
class ContainerTask {
public:
    explicit ContainerTask(ToolCall& call)
        : call_(call), folder_(call.client.folder()), runtime_(folder_, "apptainer") {
        const std::span<const std::string> words = call.arguments;
        const auto end = std::ranges::find(words, "--");
        for (const std::string& word : std::span(words.begin(), end))
            options_[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
        if (end != words.end()) task_.assign(end + 1, words.end());
    }

    std::vector<std::string> command() {
        const std::string image = has("container-name") ? named_container() : image_file();
        const bool entrypoint = is_on("container-entrypoint");
        words_ = {runtime_.program, "--silent", entrypoint ? "run" : "exec", "--no-eval"};
        add(runtime_.node_options());
        add({"--no-mount", is_on("container-mount-home") ? "cwd" : "home,cwd"});
        add({"--pwd", has("container-workdir") ? options_.at("container-workdir") : "/"});
        if (is_on("container-remap-root") && getuid() != 0) {
            add({"--fakeroot"});
            if (runtime_.is_apptainer) add({"--ignore-fakeroot-command", "--ignore-subuid"});
        }
        add_mounts(image);
        add({image});
        const std::string kept = keep_variables();
        if (fs::is_regular_file(image) ? !is_sif(image) : fs::exists(image + "/etc/rc"))
            add({"/bin/sh", "-c", with_enroot_variables, kept});
        add(task_);
        return words_;
    }

private:
    [[nodiscard]] bool has(const std::string& name) const { return options_.contains(name); }
    [[nodiscard]] bool is_on(const std::string& name) const { return has(name) && !has("no-" + name); }
    void add(const std::vector<std::string>& words) { words_.insert(words_.end(), words.begin(), words.end()); }

    /// The magic word follows a line of 32 bytes that starts the image as a program.
    static bool is_sif(const std::string& image) { return read_file_up_to(image, 41).ends_with("SIF_MAGIC"); }

    [[nodiscard]] std::string image_file() const {
        if (!has("container-image"))
            throw Error(fmt::format("the job has no container \"{}\" on this node; name its --container-image too",
                                    options_.at("container-name")));
        const std::string& image = options_.at("container-image");
        if (fs::exists(image)) return fs::absolute(image);
        if (image.starts_with('/') || image.starts_with('.')) throw Error(image, 0, "there is no such image");
        throw Error(fmt::format(
            "\"{}\" is no file, and the twin runs only local images: fetch it with `apptainer pull`, and name the file",
            image));
    }

    /// A named container is an unpacked copy that lasts with its job, one for each node.
    [[nodiscard]] std::string named_container() const {
        const std::string& given = options_.at("container-name");
        const std::string name = given.substr(0, given.find(':'));
        if (name.empty() || name.starts_with('.') || name.find('/') != std::string::npos)
            throw Error(fmt::format("--container-name: \"{}\" is no name", given));
        const fs::path store =
            folder_.job(enclosing_job().value_or(JobId{})) / "containers" / variable("SLURMD_NODENAME");
        fs::create_directories(store);
        const Fd lock = lock_folder(store);
        if (fs::exists(store / name)) return store / name;
        const std::string image = image_file();
        std::vector<std::string> unpack{runtime_.program, "--silent", "build", "--sandbox", store / name, image};
        // As `node_options` does; `build` has no such option.
        if (getuid() == 0) unpack.insert(unpack.begin(), {"unshare", "--map-root-user"});
        int status = 0;
        waitpid(spawn({unpack, {-1, -1, STDERR_FILENO}}), &status, 0);
        if (status != 0) throw Error(image, 0, "the image cannot be unpacked");
        return store / name;
    }

    void add_mounts(const std::string& image) {
        const std::size_t first = words_.size();
        add(gpu_tool_options(call_));
        // A batch script.
        if (!task_.empty() && task_.front().starts_with(folder_.path().string())) add({"--bind", task_.front()});
        for (const std::string_view mount :
             split(has("container-mounts") ? std::string_view(options_.at("container-mounts")) : "", ',')) {
            const auto parts = split(mount, ':');
            if (parts.empty() || parts.size() > 3 || parts.front().empty())
                throw Error(fmt::format("--container-mounts: \"{}\" is not SRC:DST[:FLAGS]", mount));
            if (!fs::exists(parts.front())) throw Error(parts.front(), 0, "there is nothing of this name to mount");
            const bool read_only = parts.size() == 3 && std::ranges::count(split(parts.back(), '+'), "ro") > 0;
            add({"--bind", fmt::format("{}:{}{}", fs::absolute(parts.front()).string(), parts[parts.size() > 1 ? 1 : 0],
                                       read_only ? ":ro" : "")});
        }
        if (!has("container-writable") || has("container-readonly")) return;
        if (!has("container-name")) return add({"--writable-tmpfs"});
        for (std::size_t word = first + 1; word < words_.size(); word += 2) make_mount_point(image, words_[word]);
        add({"--writable"});
    }

    /// Apptainer makes none in a container that it writes to.
    static void make_mount_point(const fs::path& root, std::string_view mount) {
        const auto parts = split(mount, ':');
        const fs::path point = root / fs::path(parts[parts.size() > 1 ? 1 : 0]).relative_path();
        if (fs::exists(fs::symlink_status(point))) return;
        const bool is_folder = fs::is_directory(parts.front());
        fs::create_directories(is_folder ? point : point.parent_path());
        if (!is_folder) write_file(point, "");
    }

    /// Lets the variables of `--container-env` override the image's, and returns their names between commas.
    [[nodiscard]] std::string keep_variables() const {
        const std::string names = has("container-env") ? options_.at("container-env") : "";
        Environment environment = Environment::current();
        for (const std::string_view name : split(names, ',')) {
            if (const auto value = environment.get(name))
                environment.set(fmt::format("{}ENV_{}", runtime_.is_apptainer ? "APPTAINER" : "SINGULARITY", name),
                                *value);
        }
        environment.install();
        return ',' + names + ',';
    }

    ToolCall& call_;
    const StateFolder& folder_;
    ContainerRuntime runtime_;
    std::map<std::string, std::string> options_;
    std::vector<std::string> task_;
    std::vector<std::string> words_;
};

}  // namespace

int run_in_container(ToolCall& call) {
    become_program(ContainerTask(call).command());
}

}  // namespace gemello
