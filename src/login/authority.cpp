#include "login/authority.h"

#include <fmt/core.h>

#include "login/openssh.h"

namespace gemello {
namespace fs = std::filesystem;

std::string sign_key(const LoginFolder& folder, const LoginNode& node, const fs::path& public_key,
                     const std::string& user, Instant twin_now) {
    const Seconds life(node.certificate_life_s);
    // A copy, because ssh-keygen writes the certificate beside the key.
    write_file(folder.path() / "request.pub", read_login_file(public_key));
    const std::string serial = std::to_string((twin_now + life).time_since_epoch().count());
    run_openssh({node.keygen, "-q", "-s", folder.authority_key(), "-I", user, "-n", user, "-z", serial, "-V",
                 fmt::format("+0s:+{}s", life.count()), folder.path() / "request.pub"},
                "certify " + public_key.string());
    std::string certificate = read_login_file(folder.path() / "request-cert.pub");
    for (const char* name : {"request.pub", "request-cert.pub"}) fs::remove(folder.path() / name);
    return certificate;
}

void revoke_ended(const LoginFolder& folder, const LoginNode& node, Instant twin_now) {
    const fs::path serials = folder.revoked() += ".serials";
    const fs::path draft = folder.revoked() += ".new";
    write_file(serials, fmt::format("serial: 1-{}\n", twin_now.time_since_epoch().count()));
    run_openssh({node.keygen, "-q", "-k", "-f", draft, "-s", folder.authority_key() += ".pub", serials},
                "revoke the certificates that have ended");
    fs::rename(draft, folder.revoked());
}

}  // namespace gemello
