#include "advise/rehearsal.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "advise/rehearsal_trace.h"
#include "base/text.h"
#include "live/process.h"
#include "live/state_folder.h"

namespace gemello {
namespace {

namespace fs = std::filesystem;
using End = RehearsalResult::End;

/// What would make the job wait, run more than once, or print elsewhere.
bool hinders_rehearsal(const GivenOption& option) {
    return is_among(option.name, {"hold", "begin", "deadline", "dependency", "array", "output", "error", "open-mode",
                                  "test-only", "wait"});
}

/// The only folder that a rehearsal can write to.
struct Stage {
    fs::path folder = make_temporary_folder();

    Stage() = default;
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage() { remove_tree(folder); }
};

/// Bubblewrap's words up to the command. With `overlay`, changes to the current folder go to memory.
std::vector<std::string> enclosure(const Stage& stage, bool overlay) {
    const std::string here = fs::current_path();
    std::vector<std::string> words{"bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"};
    if (overlay) words.insert(words.end(), {"--overlay-src", here, "--tmp-overlay", here});
    words.insert(words.end(),
                 {"--bind", stage.folder, stage.folder, "--setenv", "TMPDIR", stage.folder, "--chdir", here,
                  "--unshare-net", "--unshare-pid", "--unshare-ipc", "--new-session", "--die-with-parent", "--"});
    return words;
}

/// Empty if a command runs in it.
std::string fault_of_enclosure(std::vector<std::string> words) {
    words.emplace_back("true");
    Pipe output;
    pid_t child = 0;
    try {
        child = spawn({words, {-1, output.writer.get(), output.writer.get()}});
    } catch (const Error&) {
        return "it is not installed";
    }
    output.writer = Fd();
    const std::string said(trim(read_up_to(output.reader.get(), 4096)));
    int status = 0;
    waitpid(child, &status, 0);
    return status == 0 ? "" : "it does not work here: " + said;
}

/// Bubblewrap before 0.11 has no overlay, and the kernel refuses one of some folders.
std::vector<std::string> working_enclosure(const Stage& stage) {
    if (fs::current_path() != "/" && fault_of_enclosure(enclosure(stage, true)).empty()) return enclosure(stage, true);
    const std::string fault = fault_of_enclosure(enclosure(stage, false));
    if (!fault.empty())
        throw Error(fmt::format("--rehearse needs bubblewrap (bwrap) to keep your files safe, and {}", fault));
    return enclosure(stage, false);
}

/// Writes the script and the machine to the stage, and returns the command that submits the one to the other.
std::vector<std::string> submission(const Stage& stage, const Review& review, const CommandLine& outer) {
    const MachineSource& source = review.examiner.source();
    std::vector<TextEdit> edits;
    for (const GivenOption& option : review.directives) {
        if (hinders_rehearsal(option)) edits.push_back({review.script.span_of(option), ""});
    }
    const fs::path script = stage.folder / "script" / fs::path(review.script.name()).filename();
    fs::create_directory(script.parent_path());
    write_file(script, traced_script(review.script, std::move(edits)));
    write_file(stage.folder / "machine.toml", source.text);

    std::vector<std::string> words{own_program(), "shell", "--ephemeral", "--machine", stage.folder / "machine.toml"};
    for (const std::string& assignment : source.overrides) words.insert(words.end(), {"--set", assignment});
    if (source.strict) words.emplace_back("--strict");
    words.insert(words.end(), {"--", "sbatch", "--quiet", "--wait", "--output", stage.folder / "output", "--error",
                               stage.folder / "output"});
    if (const auto& tasks = review.components.front().options.request.array.tasks; !tasks.empty())
        words.push_back(fmt::format("--array={}", tasks.front()));
    int component = 0;
    for (const GivenOption& option : outer.options) {
        for (; component < option.component; ++component) words.emplace_back(":");
        if (!hinders_rehearsal(option))
            words.push_back(fmt::format("--{}{}{}", option.name, option.value.empty() ? "" : "=", option.value));
    }
    words.push_back(script);
    words.insert(words.end(), outer.operands.begin(), outer.operands.end());
    return words;
}

/// Returns the job's status, unless it had to be stopped.
std::optional<int> watch(const std::vector<std::string>& command, int output, TraceReader& trace, Seconds allowed) {
    // The command's end closes `lifeline`.
    Pipe lifeline;
    SignalReader interrupts{SIGINT, SIGTERM, SIGHUP};
    const pid_t child = spawn({command, {-1, lifeline.writer.get(), output}});
    lifeline.writer = Fd();
    const auto deadline = std::chrono::steady_clock::now() + allowed;
    std::array<char, 1 << 16> buffer{};
    bool ended = false;
    bool interrupted = false;
    while (!ended && !interrupted && !trace.has_failed()) {
        const auto left =
            std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now()).count();
        if (left <= 0) break;
        const auto ready =
            wait_readable(std::array{output, lifeline.reader.get(), interrupts.fd()}, static_cast<int>(left));
        interrupted = ready[2];
        if (ready[0])
            trace.feed({buffer.data(),
                        static_cast<std::size_t>(std::max<ssize_t>(read(output, buffer.data(), buffer.size()), 0))});
        if (!ready[0] && ready[1]) ended = read(lifeline.reader.get(), buffer.data(), buffer.size()) <= 0;
    }
    if (!ended) kill(child, SIGKILL);
    int status = 0;
    waitpid(child, &status, 0);
    kill_descendants();
    // No `Error`, after which the next script would be tried.
    if (interrupted) throw std::runtime_error("the rehearsal was interrupted");
    return ended ? std::optional(exit_code(status)) : std::nullopt;
}

std::string advice_after(const RehearsalResult& result) {
    if (result.end == End::stopped) return "run the script for real in gemello shell";
    if (result.status == 127) return "check the program's name, and that this computer has it";
    return result.status == 128 + SIGKILL ? "ask for more memory, if that is why it was killed" : "see what it printed";
}

void report_failure(Review& review, const RehearsalResult& result) {
    if (result.end != End::failed && result.end != End::stopped) return;
    Span span = review.script.line(result.line);
    if (span.is_set()) span.begin += std::min(review.script[span].find_first_not_of(" \t"), span.end - span.begin);
    const bool stopped = result.end == End::stopped;
    Finding& finding =
        review.findings.add(Fault::rehearsal_failed, span,
                            stopped ? "the rehearsal cannot go past this line, which needs more than it allows"
                                    : fmt::format("in the rehearsal, {} failed with status {}",
                                                  span.is_set() ? "this line" : "the job", result.status),
                            advice_after(result));
    for (const std::string& line : result.output) finding.details.push_back("output: " + line);
    finding.only_a_note_if(stopped);
}

}  // namespace

RehearsalResult rehearse_script(Review& review, const ShellScript& shell, const CommandLine& outer, Seconds allowed) {
    become_subreaper();
    const Stage stage;
    std::vector<std::string> command = working_enclosure(stage);
    std::ranges::move(submission(stage, review, outer), std::back_inserter(command));
    // A pipe, so that a script which prints without end fills no disk.
    const fs::path pipe = stage.folder / "output";
    const Fd output(mkfifo(pipe.c_str(), 0600) == 0 ? open(pipe.c_str(), O_RDWR | O_CLOEXEC) : -1);
    if (!output) throw system_error("cannot make " + pipe.string());
    TraceReader trace(review.script, shell);
    RehearsalResult result = trace.result(watch(command, output.get(), trace, allowed));
    result.allowed = allowed;
    report_failure(review, result);
    return result;
}

}  // namespace gemello
