#include "live/node_probes.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <list>

#include "base/text.h"

namespace gemello {
namespace {

using ProbeClock = std::chrono::steady_clock;

/// A check mostly waits, and one that hangs must not hold up the others for long.
constexpr std::size_t probes_at_once = 32;
constexpr std::size_t kept_output_bytes = 4096;

int milliseconds_until(ProbeClock::time_point deadline) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - ProbeClock::now());
    return static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, 3'600'000));
}

/// The command on one node. Its process group ends with this.
class NodeProbe {
public:
    NodeProbe(const std::vector<std::string>& command, const std::string& node, Seconds timeout, std::string& fault)
        : deadline(ProbeClock::now() + timeout), timeout_(timeout), fault_(fault) {
        Pipe pipe;
        setenv("SLURMD_NODENAME", node.c_str(), 1);
        setenv("HOSTNAME", node.c_str(), 1);
        process_ = spawn({command, {-1, pipe.writer.get(), pipe.writer.get()}, true});
        output = std::move(pipe.reader);
        fcntl(output.get(), F_SETFL, O_NONBLOCK);
    }
    NodeProbe(const NodeProbe&) = delete;
    NodeProbe& operator=(const NodeProbe&) = delete;
    ~NodeProbe() {
        kill(-process_, SIGKILL);
        waitpid(process_, nullptr, 0);
    }

    /// Takes what it has printed, and returns whether it is over.
    bool poll() {
        siginfo_t end{};
        waitid(P_PID, process_, &end, WEXITED | WNOHANG | WNOWAIT);
        read_output();
        if (end.si_pid == 0 && ProbeClock::now() < deadline) return false;
        const std::string_view printed = trim(printed_);
        const std::string_view last_line = trim(printed.substr(printed.rfind('\n') + 1));
        fault_ = end.si_pid == 0             ? fmt::format("no answer in {} s", timeout_.count())
                 : end.si_code != CLD_EXITED ? fmt::format("ended by signal {}", end.si_status)
                 : end.si_status == 0        ? ""
                 : last_line.empty()         ? fmt::format("exit status {}", end.si_status)
                                             : std::string(last_line);
        return true;
    }

    ProbeClock::time_point deadline;
    Fd output;

private:
    /// As much as a pipe holds.
    void read_output() {
        std::array<char, 1 << 16> bytes;
        const ssize_t count = read(output.get(), bytes.data(), bytes.size());
        if (count == 0) output = Fd();
        if (count > 0) printed_.append(bytes.data(), count);
        printed_.erase(0, printed_.size() - std::min(printed_.size(), kept_output_bytes));
    }

    Seconds timeout_;
    std::string& fault_;
    pid_t process_ = 0;
    std::string printed_;
};

}  // namespace

NodeProbes::NodeProbes(std::vector<std::string> command, Seconds timeout)
    : command_(std::move(command)), timeout_(timeout), signals_{SIGCHLD, SIGHUP, SIGINT, SIGTERM} {}

std::optional<std::vector<std::string>> NodeProbes::run(std::span<const std::string> nodes) {
    std::vector<std::string> faults(nodes.size());
    std::list<NodeProbe> probes;
    for (std::size_t next = 0; next < nodes.size() || !probes.empty();) {
        for (; next < nodes.size() && probes.size() < probes_at_once; ++next)
            probes.emplace_back(command_, nodes[next], timeout_, faults[next]);
        std::vector<int> fds{signals_.fd()};
        for (const NodeProbe& probe : probes) fds.push_back(probe.output.get());
        if (wait_readable(fds, milliseconds_until(probes.front().deadline)).front() &&
            signals_.next().number != SIGCHLD)
            return std::nullopt;
        for (auto probe = probes.begin(); probe != probes.end();) probe = probe->poll() ? probes.erase(probe) : ++probe;
    }
    return faults;
}

bool NodeProbes::rest(Seconds time) {
    for (const auto deadline = ProbeClock::now() + time; ProbeClock::now() < deadline;) {
        if (wait_readable(std::array{signals_.fd()}, milliseconds_until(deadline)).front() &&
            signals_.next().number != SIGCHLD)
            return false;
    }
    return true;
}

}  // namespace gemello
