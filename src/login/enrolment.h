#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "base/time.h"

namespace gemello {

/// How long a TOTP code lasts. Those of the step before and after are taken too, as RFC 6238 advises.
inline constexpr Seconds totp_step{30};

/// A user's two factors. Times are the wall's, which is all that an authenticator app knows.
struct Enrolment {
    std::string password_hash;       ///< In the form of crypt(5).
    std::string secret;              ///< In base 32.
    std::int64_t first_unspent = 0;  ///< Codes of earlier steps are refused.

    /// With a new secret. Throws `Error` for a password that is empty or cannot be hashed.
    [[nodiscard]] static Enrolment with_password(const std::string& password);
    /// Nothing if there is no such file.
    [[nodiscard]] static std::optional<Enrolment> read(const std::filesystem::path& file);
    void write(const std::filesystem::path& file) const;

    /// What an authenticator app takes.
    [[nodiscard]] std::string uri(const std::string& issuer, const std::string& user) const;
    [[nodiscard]] std::string code_at(Instant time) const;
    /// A time whose code is not spent: `now`, if it can be.
    [[nodiscard]] Instant unspent_from(Instant now) const;

    /// Spends the code if both are right. Otherwise it changes nothing, and returns the reason.
    [[nodiscard]] std::optional<std::string> admit(const std::string& password, std::string code, Instant now);
};

/// 160 random bits, in base 32.
[[nodiscard]] std::string random_secret();

}  // namespace gemello
