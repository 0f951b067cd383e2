#include <fmt/core.h>

#include <thread>

#include "base/error.h"
#include "base/json.h"
#include "base/table.h"
#include "base/text.h"
#include "live/clock.h"
#include "login/authority.h"
#include "login/commands.h"
#include "login/configuration.h"
#include "login/enrolment.h"
#include "login/openssh.h"
#include "login/prompt.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

/// A user of a running login node.
struct Applicant {
    Applicant(const TwinChoice& twin, const LoginOptions& options) : folder(locate_twin(twin)) {
        if (!folder.listener())
            throw Error(folder.twin().path().string(), 0, "no login node is running; `gemello login-node` starts one");
        node = folder.recorded();
        name = options.user.empty() ? node.user : options.user;
        check_ssh_name("--user", name);
    }

    [[nodiscard]] Enrolment enrolment() const {
        auto found = Enrolment::read(folder.enrolment(name));
        if (!found) throw Error(fmt::format("{0} is not enrolled; run `gemello login-node enrol --user {0}`", name));
        return std::move(*found);
    }

    LoginFolder folder;
    LoginNode node;
    std::string name;
};

void check_own_key(const LoginOptions& options) {
    if (options.public_key.empty() != options.out.empty()) throw Error("--key and --out go together");
    if (options.public_key.empty()) return;
    if (!fs::is_regular_file(options.public_key)) throw Error(options.public_key, 0, "there is no such file");
    if (read_login_file(options.public_key).starts_with("-----"))
        throw Error(options.public_key, 0, "--key needs the public key, whose name usually ends in .pub");
    // A slip must not cost a private key.
    const auto there = fs::symlink_status(options.out);
    const std::string old = fs::is_regular_file(there) ? read_login_file(options.out) : "";
    if (fs::exists(there) && !(fs::is_regular_file(there) && (old.empty() || old.find("-cert-v01@") != old.npos)))
        throw Error(options.out, 0, "--out replaces only a certificate, and this is none");
}

}  // namespace

int enrol_user(const TwinChoice& twin, const LoginOptions& options) {
    constexpr std::size_t password_letters = 16;
    const Applicant user(twin, options);
    const std::string password =
        options.choose_password ? ask_new_password() : to_lower(random_secret().substr(0, password_letters));
    const Enrolment enrolment = Enrolment::with_password(password);
    const Fd claim = user.folder.claim();
    enrolment.write(user.folder.enrolment(user.name));
    const std::string uri = enrolment.uri(user.node.hosts.front() + "-twin", user.name);
    if (options.json) {
        print_json({{"user", user.name},
                    {"password", options.choose_password ? nlohmann::ordered_json() : nlohmann::ordered_json(password)},
                    {"totp_secret", enrolment.secret},
                    {"totp_uri", uri}});
        return 0;
    }
    fmt::print("{}\nFor a code, give the secret to an authenticator app, or run `gemello login-node code`.\n",
               format_table({{"user", user.name},
                             {"password", options.choose_password ? "the one that you chose" : password},
                             {"TOTP secret", enrolment.secret},
                             {"TOTP URI", uri}}));
    return 0;
}

int show_code(const TwinChoice& twin, const LoginOptions& options) {
    const Enrolment enrolment = Applicant(twin, options).enrolment();
    const Instant time = enrolment.unspent_from(wall_clock());
    std::this_thread::sleep_until(time - totp_step);
    const std::string code = enrolment.code_at(time);
    options.json ? print_json({{"code", code}}) : fmt::print("{}\n", code);
    return 0;
}

int issue_certificate(const TwinChoice& twin, const LoginOptions& options) {
    check_own_key(options);
    const Applicant user(twin, options);
    const LoginFolder& folder = user.folder;
    // Nobody should type both factors only to hear that they have none.
    static_cast<void>(user.enrolment());
    const std::string password = ask_password();
    const std::string code = ask_code();

    const Fd claim = folder.claim();
    Enrolment enrolment = user.enrolment();
    if (const auto refusal = enrolment.admit(password, code, wall_clock())) {
        if (options.json) print_json({{"issued", false}, {"user", user.name}, {"reason", *refusal}});
        fmt::print(stderr, "gemello: no certificate for {}: {}\n", user.name, *refusal);
        return 1;
    }
    const bool own_key = !options.public_key.empty();
    if (!own_key) make_key(user.node.keygen, folder.key(user.name));
    const fs::path public_key = own_key ? fs::absolute(options.public_key) : folder.key(user.name) += ".pub";
    const fs::path certificate = own_key ? fs::absolute(options.out) : folder.certificate(user.name);
    use_clock_of(folder.twin());
    const Instant now = twin_time();
    // The code is spent only on a certificate.
    write_file(certificate, sign_key(folder, user.node, public_key, user.name, now));
    enrolment.write(folder.enrolment(user.name));

    const Instant end = now + Seconds(user.node.certificate_life_s);
    if (options.json) {
        print_json({{"issued", true},
                    {"user", user.name},
                    {"certificate", certificate.string()},
                    {"expires", end.time_since_epoch().count()}});
    } else {
        fmt::print("{} may log in until {}, with {}\n", user.name, format_local_time(end), certificate.string());
    }
    return 0;
}

}  // namespace gemello
