#include "login/enrolment.h"

#include <crypt.h>
#include <fmt/core.h>
#include <liboath/oath.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/error.h"
#include "base/text.h"
#include "login/login_folder.h"

namespace gemello {
namespace {

constexpr unsigned code_digits = 6;
constexpr std::size_t steps_either_side = 1;

void check_oath(int result) {
    if (result < 0) throw Error(fmt::format("cannot work out a TOTP code: {}", oath_strerror(result)));
}

/// Through `oath_base32_encode` or `oath_base32_decode`.
template <class Convert>
std::string convert_base32(Convert convert, std::string_view text) {
    char* bytes = nullptr;
    std::size_t size = 0;
    check_oath(convert(text.data(), text.size(), &bytes, &size));
    const std::unique_ptr<char, void (*)(void*)> owner(bytes, std::free);
    return {bytes, size};
}

/// Empty if the password is one that no hash can stand for.
std::string hash_password(const std::string& password, const char* setting) {
    if (password.find('\0') != std::string::npos) return "";
    const auto work = std::make_unique<crypt_data>();
    const char* hash = crypt_rn(password.c_str(), setting, work.get(), sizeof(crypt_data));
    return hash != nullptr ? hash : "";
}

}  // namespace

std::string random_secret() {
    std::array<char, 20> bytes{};
    if (getentropy(bytes.data(), bytes.size()) != 0) throw system_error("cannot get a random number");
    return convert_base32(oath_base32_encode, {bytes.data(), bytes.size()});
}

Enrolment Enrolment::with_password(const std::string& password) {
    // The library's best method at its default cost, with a random salt.
    std::array<char, CRYPT_GENSALT_OUTPUT_SIZE> setting{};
    if (crypt_gensalt_rn(nullptr, 0, nullptr, 0, setting.data(), setting.size()) == nullptr)
        throw system_error("cannot make a salt");
    Enrolment enrolment{hash_password(password, setting.data()), random_secret()};
    if (password.empty() || enrolment.password_hash.empty())
        throw Error(fmt::format("a password has 1 to {} bytes, none of them zero", CRYPT_MAX_PASSPHRASE_SIZE - 1));
    return enrolment;
}

std::optional<Enrolment> Enrolment::read(const std::filesystem::path& file) {
    if (!std::filesystem::exists(file)) return std::nullopt;
    const std::string text = read_login_file(file);
    const auto fields = split(trim(text), ' ');
    const auto step = fields.size() == 3 ? parse_number<std::uint32_t>(fields[2]) : std::nullopt;
    if (!step) throw Error(file.string(), 0, "it is no enrolment; run `gemello login-node enrol` again");
    return Enrolment{std::string(fields[0]), std::string(fields[1]), *step};
}

void Enrolment::write(const std::filesystem::path& file) const {
    std::filesystem::create_directories(file.parent_path());
    write_file(file, fmt::format("{} {} {}\n", password_hash, secret, first_unspent));
}

std::string Enrolment::uri(const std::string& issuer, const std::string& user) const {
    return fmt::format("otpauth://totp/{0}:{1}?secret={2}&issuer={0}", issuer, user, secret);
}

std::string Enrolment::code_at(Instant time) const {
    const std::string key = convert_base32(oath_base32_decode, secret);
    std::array<char, code_digits + 1> code{};
    check_oath(oath_totp_generate(key.data(), key.size(), time.time_since_epoch().count(), totp_step.count(), 0,
                                  code_digits, code.data()));
    return code.data();
}

Instant Enrolment::unspent_from(Instant now) const {
    return std::max(now, Instant(first_unspent * totp_step));
}

std::optional<std::string> Enrolment::admit(const std::string& password, std::string code, Instant now) {
    if (hash_password(password, password_hash.c_str()) != password_hash) return "the password is wrong";
    // Apps show a code in two groups.
    std::erase(code, ' ');
    // The library would take as many digits as it is given.
    if (code.size() != code_digits || !parse_number<unsigned>(code)) return "the code is wrong: it has 6 digits";
    const std::string key = convert_base32(oath_base32_decode, secret);
    std::uint64_t step = 0;
    const int result = oath_totp_validate3(key.data(), key.size(), now.time_since_epoch().count(), totp_step.count(), 0,
                                           steps_either_side, nullptr, &step, code.c_str());
    if (result == OATH_INVALID_OTP) return "the code is wrong, or too old";
    check_oath(result);
    if (std::cmp_less(step, first_unspent)) return "the code has been used, or a later one has; wait for the next";
    first_unspent = static_cast<std::int64_t>(step) + 1;
    return std::nullopt;
}

}  // namespace gemello
