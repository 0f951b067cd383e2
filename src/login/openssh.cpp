#include "login/openssh.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <csignal>

#include "base/error.h"
#include "base/text.h"
#include "live/environment.h"
#include "live/process.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

std::string require_program(std::string_view name, const std::string& places, std::string_view package) {
    std::string program = find_program(name, places);
    if (program.empty())
        throw Error(fmt::format("the login node needs OpenSSH's {}; install the package {}", name, package));
    return program;
}

}  // namespace

std::string find_sshd() {
    // An ordinary user's PATH has no sbin.
    return require_program("sshd", variable("PATH") + ":/usr/local/sbin:/usr/sbin:/sbin", "openssh-server");
}

std::string find_sftp_server(const fs::path& sshd) {
    const fs::path beside = sshd.parent_path().parent_path() / "libexec";
    return require_program("sftp-server", beside.string() + ":/usr/lib/openssh:/usr/libexec/openssh:/usr/lib/ssh",
                           "openssh-sftp-server");
}

std::string find_keygen() {
    return require_program("ssh-keygen", variable("PATH"), "openssh-client");
}

void run_openssh(const std::vector<std::string>& command, std::string_view purpose) {
    // If a parent left it ignored, the child would vanish without a status.
    std::signal(SIGCHLD, SIG_DFL);
    Pipe output;
    const pid_t child = spawn({command, {-1, output.writer.get(), output.writer.get()}});
    output.writer = Fd();
    constexpr std::size_t most_said = 1 << 16;
    const std::string said = read_up_to(output.reader.get(), most_said);
    output.reader = Fd();
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (status != 0)
        throw Error(fmt::format("cannot {}: {}: {}", purpose, fs::path(command[0]).filename().string(), trim(said)));
}

void make_key(const std::string& keygen, const fs::path& key) {
    if (fs::exists(key) && fs::exists(fs::path(key) += ".pub")) return;
    fs::remove(key);
    run_openssh({keygen, "-q", "-t", "ed25519", "-N", "", "-C", "gemello", "-f", key}, "make a key");
}

}  // namespace gemello
