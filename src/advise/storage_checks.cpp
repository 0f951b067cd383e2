#include <fmt/core.h>

#include <algorithm>

#include "advise/review.h"
#include "base/text.h"

namespace gemello {
namespace {

bool has_part(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != text.npos; });
}

/// Whether the name of an option or a variable says that its value is where much is read or written.
bool names_bulk(std::string_view name) {
    const std::string lower = to_lower(name);
    if (has_part(lower, {"config", "conf", "log", "code", "src", "script"})) return false;
    return has_part(lower, {"checkpoint", "ckpt", "scratch", "cache", "tmp", "temp-dir", "temp_dir", "data", "save",
                            "output", "outdir", "out-dir", "out_dir", "hf_home", "torch_home"}) ||
           is_among(lower, {"--out", "of"});
}

std::string_view suffix_of(std::string_view path) {
    return path.substr(std::min(path.rfind('.'), path.size()));
}

class HomeChecker {
public:
    HomeChecker(Review& review, const Area& home) : review_(review), home_(home) {
        for (const Area& area : review.machine().areas) {
            if (area.file_system != home.file_system) others_.push_back('$' + area.variable);
        }
    }

    void check(const ShellScript& shell) {
        if (others_.empty()) return;
        for (const auto& [name, history] : shell.settings) {
            if (!is_among(name, {"TMPDIR", "HF_HOME", "TORCH_HOME"}) && !name.ends_with("_TMPDIR") &&
                !name.ends_with("CACHE") && !name.ends_with("CACHEDIR"))
                continue;
            for (const ShellSetting& setting : history) consider(setting.value, name);
        }
        const ShellWord* folder = nullptr;
        for (const ShellCommand& command : shell.commands) {
            if (command.program() == "cd") folder = command.words.size() > 1 ? &command.words.back() : nullptr;
            if (!is_utility(command.program())) check_command(command);
            if (folder == nullptr || !is_in_home(folder->text) || !command.find({"srun", "mpirun", "mpiexec"}))
                continue;
            review_.findings
                .add(Fault::home_io, folder->span, "parallel work runs in $HOME, where it may write its data too",
                     "if it writes much, run it in " + choice_of(others_))
                .only_a_note_if(true);
        }
    }

private:
    [[nodiscard]] bool is_in_home(std::string_view path) const {
        const std::string_view fixed = std::string_view(home_.path).substr(0, home_.path.find('{'));
        return path == "$HOME" || path.starts_with("$HOME/") || path.starts_with(fixed);
    }

    void consider(const ShellWord& path, std::string_view role) {
        if (!is_in_home(path.text) || is_among(suffix_of(path.text), {".txt", ".log", ".out", ".err", ".csv", ".json",
                                                                      ".yaml", ".yml", ".toml", ".png", ".pdf"}))
            return;
        const std::string quota = home_.quota_gb > 0 ? fmt::format(" and holds {:g} GB", home_.quota_gb) : "";
        review_.findings
            .add(Fault::home_io, path.span,
                 fmt::format("{:.40} is in $HOME, which is not made for bulk data{}", role, quota),
                 "use " + choice_of(others_))
            .only_a_note_if(home_.quota_gb == 0);
    }

    void check_command(const ShellCommand& command) {
        const auto& words = command.words;
        for (const ShellWord& output : command.outputs) {
            if (is_among(suffix_of(output.text),
                         {".sam", ".bam", ".vcf", ".fastq", ".dat", ".bin", ".h5", ".nc", ".tar", ".gz"}))
                consider(output, "this output");
        }
        if (command.find({"ior", "mdtest", "fio", "tar", "unzip"})) {
            const bool unpacks = command.program() != "tar" || (words.size() > 1 && has_part(words[1].text, {"x"}));
            if (const auto target = option_value(command, {"-o", "-d", "-C", "--directory"}); target && unpacks)
                consider(*target, "this output");
            return;
        }
        for (std::size_t at = 1; at < words.size(); ++at) {
            const std::string& text = words[at].text;
            const std::size_t equals = text.find('=');
            if (equals != std::string::npos && names_bulk(text.substr(0, equals))) {
                consider({words[at].span, text.substr(equals + 1)}, text.substr(0, equals));
            } else if (equals == std::string::npos && text.starts_with("--") && at + 1 < words.size() &&
                       names_bulk(text)) {
                consider(words[at + 1], text);
            }
        }
    }

    Review& review_;
    const Area& home_;
    std::vector<std::string> others_;
};

}  // namespace

void check_storage(Review& review, const ShellScript& shell) {
    const auto& areas = review.machine().areas;
    const auto home = std::ranges::find(areas, "HOME", &Area::variable);
    if (home != areas.end()) HomeChecker(review, *home).check(shell);
}

}  // namespace gemello
