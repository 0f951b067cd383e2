#include "login/enrolment.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "base/error.h"

namespace gemello {
namespace {

using testing::HasSubstr;
using testing::Optional;

constexpr Instant noon{Seconds(1'800'014'400)};

/// With the password `secret` under a cheap hash, and the key of RFC 6238's examples.
Enrolment example() {
    return {"$1$gemello$dHcgVwaUB96JiauD7WZiy0", "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"};
}

TEST(Enrolment, CodesAreThoseOfTheRfc) {
    EXPECT_EQ(example().code_at(Instant(Seconds(59))), "287082");
    EXPECT_EQ(example().code_at(Instant(Seconds(1'111'111'109))), "081804");
    EXPECT_EQ(example().code_at(Instant(Seconds(20'000'000'000))), "353130");
}

TEST(Enrolment, ACodeWorksOnce) {
    Enrolment user = example();
    EXPECT_EQ(user.admit("secret", user.code_at(noon), noon), std::nullopt);
    EXPECT_THAT(user.admit("secret", user.code_at(noon), noon), Optional(HasSubstr("has been used")));
    EXPECT_THAT(user.admit("secret", user.code_at(noon), noon + totp_step), Optional(HasSubstr("has been used")));
}

TEST(Enrolment, AClockMayBeOneStepOff) {
    for (const int steps : {-2, -1, 0, 1, 2}) {
        Enrolment user = example();
        EXPECT_EQ(!user.admit("secret", user.code_at(noon + steps * totp_step), noon), std::abs(steps) < 2) << steps;
    }
}

TEST(Enrolment, AWrongPasswordSpendsNoCode) {
    Enrolment user = example();
    for (const std::string& password : {std::string("Secret"), std::string(), std::string("secret\0x", 8)})
        EXPECT_THAT(user.admit(password, user.code_at(noon), noon), Optional(HasSubstr("password is wrong")));
    EXPECT_EQ(user.admit("secret", user.code_at(noon), noon), std::nullopt);
}

TEST(Enrolment, ACodeHasAllSixDigits) {
    Enrolment user = example();
    const Instant time(Seconds(1'111'111'109));
    for (const char* code : {"", "4", "81804", "7081804", "07081804", "+81804", "08180x"})
        EXPECT_THAT(user.admit("secret", code, time), Optional(HasSubstr("code is wrong"))) << code;
    EXPECT_EQ(user.admit("secret", "081 804", time), std::nullopt);
}

TEST(Enrolment, EachHasItsOwnSaltAndSecret) {
    Enrolment one = Enrolment::with_password("two words");
    const Enrolment other = Enrolment::with_password("two words");
    EXPECT_NE(one.password_hash, other.password_hash);
    EXPECT_NE(one.secret, other.secret);
    EXPECT_EQ(one.admit("two words", one.code_at(noon), noon), std::nullopt);
}

TEST(Enrolment, APasswordThatCannotBeHashedIsRefused) {
    for (const std::string& password : {std::string(), std::string(600, 'x'), std::string("a\0b", 3)})
        EXPECT_THROW(static_cast<void>(Enrolment::with_password(password)), Error);
}

RC_GTEST_PROP(Enrolment, NoCodeIsTakenTwiceAndTheNextUnspentOneAlwaysIs, ()) {
    Enrolment user = example();
    std::set<std::string> taken;
    Instant now = noon;
    for (int attempt = 0; attempt < 12; ++attempt) {
        now += Seconds(*rc::gen::inRange(0, 40));
        const std::string code = user.code_at(now + *rc::gen::inRange(-2, 3) * totp_step);
        if (!user.admit("secret", code, now)) RC_ASSERT(taken.insert(code).second);
    }
    const Instant next = user.unspent_from(now);
    RC_ASSERT(!user.admit("secret", user.code_at(next), std::max(now, next - totp_step)));
}

}  // namespace
}  // namespace gemello
