#include <fmt/core.h>

#include <algorithm>

#include "advise/review.h"
#include "base/replace.h"
#include "base/text.h"

namespace gemello {
namespace {

void add_shebang(Review& review) {
    const ScriptFile& script = review.script;
    Finding& finding = review.reject(review.findings.add(Fault::missing_shebang, script.line(1),
                                                         "the first line does not start with #!, which sbatch needs",
                                                         "add #!/bin/bash as the first line"));
    finding.edits = {{{0, 0}, "#!/bin/bash\n"}};
    for (int line = 1; line <= std::min(script.first_command(), script.lines()); ++line) {
        const std::string_view text = trim(script[script.line(line)]);
        const std::size_t path = text.find_first_not_of("#! ");
        if (path == 0 || path == text.npos ||
            (!text.substr(path).starts_with("/bin/") && !text.substr(path).starts_with("/usr/")))
            continue;
        if (line > 1 && text.substr(0, path).find('!') == text.npos) continue;
        finding.fix = fmt::format("make #!{} the very first line", text.substr(path));
        finding.edits = {{{0, 0}, fmt::format("#!{}\n", text.substr(path))}, script.line_removal(line)};
        return;
    }
}

}  // namespace

void check_first_line(Review& review) {
    const ScriptFile& script = review.script;
    const std::string_view first = script[script.line(1)];
    if (script.has_byte_order_mark()) {
        review
            .reject(review.findings.add(Fault::missing_shebang, {0, 1},
                                        "the file starts with an invisible byte-order mark",
                                        "save it as UTF-8 without one"))
            .edits = {{{0, 0}, ""}};
    }
    if (!first.starts_with("#!")) return add_shebang(review);
    const std::string_view program = trim(first.substr(2));
    if (program.starts_with('/') || program.starts_with('.')) return;
    Finding& finding =
        review.findings.add(Fault::bad_interpreter, script.line(1),
                            "the #! line has no full path, so the job would fail as it starts", "write #!/bin/bash");
    if (!program.starts_with("bin/") && !program.starts_with("usr/")) return;
    finding.fix = fmt::format("write #!/{}", program);
    finding.edits = {{script.line(1), finding.fix.substr(6)}};
}

void check_line_ends(Review& review) {
    const ScriptFile& script = review.script;
    const std::string& bytes = script.bytes();
    const std::size_t first = bytes.find("\r\n");
    if (first == std::string::npos) {
        if (script.lines() > 1 || bytes.find("\r#") == std::string::npos) return;
        review.findings
            .add(Fault::windows_line_ends, {0, 1}, "lines end in CR alone, so the whole file is read as one line",
                 "save it with Unix line ends")
            .edits = {{script.line(1), replaced(script[script.line(1)], {{"\r", "\n"}})}};
        return;
    }
    const Span line =
        script.line(1 + static_cast<int>(std::count(bytes.begin(), bytes.begin() + std::ptrdiff_t(first), '\n')));
    review
        .reject(review.findings.add(Fault::windows_line_ends, {line.end, line.end + 1},
                                    "the script has Windows line ends (CR LF), which sbatch refuses",
                                    "save it with Unix line ends"))
        .edits = {{{0, 0}, ""}};
}

}  // namespace gemello
