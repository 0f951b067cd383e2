#include <algorithm>
#include <array>
#include <tuple>

#include "base/error.h"
#include "cli/subcommands.h"
#include "login/commands.h"

namespace gemello {
namespace {

struct LoginAction {
    const char* name;
    int (*run)(const TwinChoice&, const LoginOptions&);
};

constexpr std::array<LoginAction, 6> login_actions{{{"start", start_login_node},
                                                    {"status", show_login_node},
                                                    {"stop", stop_login_node},
                                                    {"enrol", enrol_user},
                                                    {"code", show_code},
                                                    {"certificate", issue_certificate}}};

void check_login_options(const std::string& action, const LoginOptions& options) {
    for (const auto& [name, given, owner] : {std::tuple{"--port", options.port != 0, "start"},
                                             {"--home", !options.home.empty(), "start"},
                                             {"--alias", !options.aliases.empty(), "start"},
                                             {"--choose-password", options.choose_password, "enrol"},
                                             {"--key", !options.public_key.empty(), "certificate"},
                                             {"--out", !options.out.empty(), "certificate"}}) {
        if (given && action != owner) throw Error(std::string(name) + " is an option of `login-node " + owner + '`');
    }
}

}  // namespace

void define_login_node(Command& command) {
    auto& action = command.state<std::string>() = "start";
    auto& state = command.state<std::string>();
    auto& options = command.state<LoginOptions>();
    std::vector<std::string> names(login_actions.size());
    std::ranges::transform(login_actions, names.begin(), &LoginAction::name);
    command.choice("ACTION", action, names,
                   "By default start. enrol gives a password and a TOTP secret, code a one-time code, and certificate "
                   "asks for the password and a code, or reads $GEMELLO_PASSWORD and $GEMELLO_OTP");
    command.twin_folder(state);
    command.option("--user", options.user, "USER", "The user of the twin who logs in; by default you");
    command.number("--port", options.port, 0, 65535, "start: the port on 127.0.0.1; by default a free one");
    command.option("--home", options.home, "DIR", "start: where sessions begin; by default a new home in the twin");
    command.option("--alias", options.aliases, "HOST,...", "start: more names for it in the ssh configuration");
    command.flag("--choose-password", options.choose_password, "enrol: ask for a password, and make none up");
    command.option("--key", options.public_key, "FILE.pub", "certificate: for a key of your own");
    command.option("--out", options.out, "FILE", "certificate: where the one for --key goes");
    command.flag("--json", options.json, "Print JSON");
    command.action([&] {
        check_login_options(action, options);
        return std::ranges::find(login_actions, action, &LoginAction::name)->run({command.machine(), state}, options);
    });
}

}  // namespace gemello
