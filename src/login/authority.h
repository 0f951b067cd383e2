#pragma once

#include <filesystem>
#include <string>

#include "base/time.h"
#include "login/login_folder.h"

namespace gemello {

// A certificate ends by two clocks. Its dates are the wall's, as sshd and clients expect. Its serial number is its end
// by the twin's clock, and all numbers up to the twin's time are revoked.

/// The certificate that lets the holder of `public_key`, a file, log in as `user`. The caller holds the folder's claim.
[[nodiscard]] std::string sign_key(const LoginFolder& folder, const LoginNode& node,
                                   const std::filesystem::path& public_key, const std::string& user, Instant twin_now);

/// Writes the list of revoked certificates, which sshd reads at each login.
void revoke_ended(const LoginFolder& folder, const LoginNode& node, Instant twin_now);

}  // namespace gemello
