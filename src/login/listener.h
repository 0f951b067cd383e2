#pragma once

#include <optional>

#include "live/loopback.h"
#include "login/login_folder.h"

namespace gemello {

// The listener starts an sshd for each connection, as inetd does. So the port is ours from the moment it is chosen,
// each login is judged by the twin's clock, and all sessions are descendants of one process, which ends with the twin.

/// Returns when the listener has taken over. The caller holds the folder's claim, and has written its files.
void start_listener(const LoginFolder& folder, const LoopbackPort& port);

/// Returns when it has ended, with all its sessions. False if there was none.
bool stop_listener(const LoginFolder& folder);

/// The exit status, if this program was started as the listener.
[[nodiscard]] std::optional<int> run_as_login_listener(int argc, char** argv);

}  // namespace gemello
