#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "advise/commands.h"
#include "advise/report.h"
#include "base/fd.h"
#include "base/json.h"
#include "base/output_file.h"
#include "base/text.h"
#include "live/environment.h"
#include "request/batch_script.h"
#include "request/command_line.h"

namespace gemello {
namespace {

namespace fs = std::filesystem;

CommandLine read_outer_options(const std::vector<std::string>& words) {
    try {
        CommandLine line = read_command_line(Submitter::sbatch, words);
        if (std::ranges::count(line.options, "wrap", &GivenOption::name) > 0)
            throw SlurmError("--wrap takes the place of a script");
        return line;
    } catch (const SlurmError& error) {
        throw Error(fmt::format("sbatch's options after --: {}", error.what()));
    }
}

/// Before any command, unlike a script that writes job scripts.
bool has_directive(std::string_view text) {
    const auto lines = split(text, '\n');
    return std::any_of(lines.begin(), std::ranges::find_if(lines, ends_directives),
                       [](std::string_view line) { return line.starts_with(directive_marker); });
}

/// The file keeps its mode, and a link to it stays one.
void rewrite(const std::string& path, std::string_view text) {
    const fs::path target = fs::canonical(path);
    const fs::perms mode = fs::status(target).permissions();
    if (access(target.c_str(), W_OK) != 0) throw system_error("cannot write " + path);
    write_whole(target, text);
    fs::permissions(target, mode);
}

/// Checks scripts one after another, and prints as it goes.
class CheckRun {
public:
    CheckRun(const MachineChoice& choice, const CheckOptions& options)
        : options_(options),
          json_(options.json || options.format == "json"),
          examiner_(choice),
          settings_{.outer = read_outer_options(options.sbatch)},
          report_((options.fix && !options.write) || options.format == "github" ? stderr : stdout),
          colour_(isatty(fileno(report_)) != 0 && variable("NO_COLOR").empty()) {
        if (options.budget > 0) settings_.budget = options.budget;
        if (options.rehearse) settings_.rehearsal = Seconds(options.seconds);
        if (!options.queue.empty()) settings_.forecaster = &forecaster_.emplace(examiner_, options.queue);
    }

    int run() {
        for (const std::string& path : options_.scripts) {
            try {
                check(path);
            } catch (const Error& error) {
                refuse(path, error.what());
            }
        }
        const bool several = options_.scripts.size() > 1;
        if (json_ && (several || !results_.empty())) print_json(several ? results_ : results_.front());
        if (!json_ && several && checked_ > 1) {
            fmt::print(report_, "{}: {} accepted, {} with warnings, {} rejected\n", counted(checked_, "script"),
                       checked_ - warned_ - rejected_, warned_, rejected_);
        }
        return unread_ ? 2 : rejected_ > 0 || (warned_ > 0 && options_.fail_on_warning) ? 1 : 0;
    }

private:
    void refuse(const std::string& path, std::string_view message) {
        unread_ = true;
        std::fflush(stdout);
        fmt::print(stderr, "gemello: {}\n", printable(message));
        if (json_ && options_.scripts.size() > 1) results_.push_back({{"file", path}, {"error", message}});
        if (!json_ && options_.format == "github") fmt::print("{}", github_error(path, message));
    }

    void check(const std::string& path) {
        if (options_.only_jobs && fs::is_regular_file(path) && !has_directive(read_file_up_to(path, max_script_bytes)))
            return;
        ScriptFile script = ScriptFile::read(path);
        std::string diff;
        if (options_.fix || options_.write) {
            ScriptFile fixed = with_safe_fixes(examiner_, script, settings_.outer);
            diff = unified_diff(script.name(), script.bytes(), fixed.bytes());
            if (options_.write && !diff.empty()) rewrite(path, fixed.bytes());
            if (options_.write) script = std::move(fixed);
        }
        const Assessment assessment = assess(examiner_, script, settings_);
        ++checked_;
        rejected_ += assessment.rejected ? 1 : 0;
        warned_ += !assessment.rejected && assessment.count(Severity::warning) > 0 ? 1 : 0;
        if (json_) {
            auto& result = results_.emplace_back(assessment_json(examiner_.machine(), script, assessment));
            if (options_.fix || options_.write) result["diff"] = diff;
            return;
        }
        fmt::print("{}", diff);
        if (!diff.empty()) std::fflush(stdout);
        print(script, assessment);
    }

    void print(const ScriptFile& script, const Assessment& assessment) {
        const bool annotates = options_.format == "github";
        if (annotates) fmt::print("{}", github_annotations(script, assessment.findings));
        std::string text = annotates ? "" : findings_text(script, assessment.findings, colour_);
        text += summary_text(examiner_.machine(), script, assessment, colour_);
        const auto fixable =
            std::ranges::count_if(assessment.findings, [](const Finding& finding) { return !finding.edits.empty(); });
        if (fixable > 0)
            text += fmt::format("  {} mend {}\n", options_.fix ? "--write would" : "--fix would",
                                counted(fixable, "finding"));
        fmt::print(report_, "{}", text);
    }

    const CheckOptions& options_;
    bool json_;
    Examiner examiner_;
    std::optional<Forecaster> forecaster_;
    AssessOptions settings_;
    std::FILE* report_;  ///< A diff, or annotations, have standard output to themselves.
    bool colour_;
    nlohmann::ordered_json results_ = nlohmann::ordered_json::array();
    std::int64_t checked_ = 0;
    std::int64_t warned_ = 0;
    std::int64_t rejected_ = 0;
    bool unread_ = false;
};

}  // namespace

int run_check(const MachineChoice& choice, const CheckOptions& options) {
    if (options.scripts.empty()) throw Error("check needs a script, or - for standard input");
    if (options.write && std::ranges::count(options.scripts, "-") > 0)
        throw Error("--write needs a file, not standard input");
    return CheckRun(choice, options).run();
}

}  // namespace gemello
