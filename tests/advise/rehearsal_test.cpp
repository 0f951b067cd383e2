#include "advise/checking.h"
#include "advise/rehearsal_trace.h"
#include "base/replace.h"

namespace gemello::testing {
namespace {

/// `LINE: OUTPUT` of the failure, or "none". The body starts on line 3; `@` in `printed` starts a mark.
std::string failure_in(const std::string& body, std::string_view printed) {
    const ScriptFile script("job.sh", "#!/bin/bash\necho before\n" + body + '\n');
    const ShellScript shell = read_shell_script(script.text(), {});
    TraceReader trace(script, shell);
    trace.feed(replaced(printed, {{"@", "\x1Egemello "}}));
    if (!trace.has_failed()) return "none";
    const RehearsalResult result = trace.result(std::nullopt);
    return fmt::format("{}: {}", result.line, join(result.output, ","));
}

TEST(RehearsalTrace, KeepsWhatAPipelinePrintsBeforeItsLastPartStarts) {
    for (const std::string body : {"app \\\n -a \\\n -b | cat", "app |\n\n cat", "app | # why\n sort |\n cat",
                                   "app -c '\nx\n' | cat", "app $(\n date\n) | cat"}) {
        for (const std::string race : {"@3\nlost\n@5\n", "@3\n@5\nlost\n"})
            EXPECT_EQ(failure_in(body, "@2\nbefore\n" + race + "@5 0 slurm_script 2 0\n"), "3: lost") << body;
    }
}

TEST(RehearsalTrace, KeepsWhatAPipedBlockPrintsBeforeAnyMark) {
    EXPECT_EQ(failure_in("for n in 1; do\n app\ndone | cat", "@2\nlost\n@5\n@5 0 slurm_script 2 0\n"), "3: lost");
    EXPECT_EQ(failure_in("(app) | cat", "@2\nlost\n@3\n@3 0 slurm_script 2 0\n"), "3: lost");
}

TEST(RehearsalTrace, TellsApartTheLinesOfABlockOrAList) {
    for (const std::string body : {"if true; then\n one\n two\nfi", "{\n one\n two\n} > log", "\none &&\n two",
                                   "\none # not continued \\\n two"})
        EXPECT_EQ(failure_in(body, "@4\nold\n@5\nnew\n@5 0 slurm_script 2\n"), "5: new") << body;
}

TEST(RehearsalTrace, TakesTheNoOfASearchOverSeveralLinesAsAnAnswer) {
    EXPECT_EQ(failure_in("grep -q word \\\n file", "@4\n@4 0 slurm_script 1\n"), "none");
    EXPECT_EQ(failure_in("app -q word \\\n file", "@4\n@4 0 slurm_script 1\n"), "3: ");
}

}  // namespace
}  // namespace gemello::testing
