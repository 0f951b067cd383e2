#pragma once

#include <cstdint>
#include <string>

#include "live/session.h"

namespace gemello {

/// What is not given is empty, or 0.
struct LoginOptions {
    std::string user;
    std::int64_t port = 0;
    std::string home;
    std::string aliases;  ///< Separated by commas.
    bool choose_password = false;
    std::string public_key;
    std::string out;
    bool json = false;
};

// These return the exit status, or throw `Error`.

/// Starts the twin too, if need be.
int start_login_node(const TwinChoice& twin, const LoginOptions& options);
int show_login_node(const TwinChoice& twin, const LoginOptions& options);
int stop_login_node(const TwinChoice& twin, const LoginOptions& options);

/// Gives the user a new password and TOTP secret.
int enrol_user(const TwinChoice& twin, const LoginOptions& options);
/// Stands for the user's authenticator app.
int show_code(const TwinChoice& twin, const LoginOptions& options);
int issue_certificate(const TwinChoice& twin, const LoginOptions& options);

/// Before the twin is stopped, lest a command in a session start it again.
void close_login_node(const TwinChoice& twin);

}  // namespace gemello
