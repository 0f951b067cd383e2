// Preloaded into the login node's sshd, and into no session. sshd has no option for what this does. Left alone, it
// takes accounts from the host, where they may be locked or have no shell; as root it needs /run/sshd and writes to
// /var/log; and as another user it may fail to set up a terminal. Keys, certificates and the protocol are not touched.
#define _GNU_SOURCE
#include <pwd.h>
#include <shadow.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { nobody = 65534 };

/// Root passes for an ordinary user, for whom sshd changes neither identity nor any file of the host.
uid_t getuid(void) {
    const uid_t real = (uid_t)syscall(SYS_getuid);
    return real == 0 ? nobody : real;
}

uid_t geteuid(void) {
    return getuid();
}

/// Every name is the twin's owner, with the shell that sshd was started with, which sets the home. A certificate
/// says which name its holder may use.
struct passwd* getpwnam(const char* name) {
    static struct passwd account;
    account = (struct passwd){.pw_name = (char*)name,
                              .pw_passwd = "*",
                              .pw_uid = getuid(),
                              .pw_gid = getgid(),
                              .pw_gecos = "",
                              .pw_dir = "/",
                              .pw_shell = getenv("SHELL")};
    return &account;
}

/// A locked password of the host locks nobody out of the twin.
struct spwd* getspnam(const char* name) {
    (void)name;
    return NULL;
}

/// A terminal is the owner's already. In a user namespace, giving it to the group `tty` fails, which ends the session.
int chown(const char* file, uid_t owner, gid_t group) {
    (void)file, (void)owner, (void)group;
    return 0;
}

/// The process that reads the network before a login calls this as it enters its sandbox. There it gives up root, as it
/// would have if sshd had known.
int prctl(int option, ...) {
    unsigned long values[4];
    va_list given;
    va_start(given, option);
    for (int index = 0; index < 4; ++index) values[index] = va_arg(given, unsigned long);
    va_end(given);
    if (option == PR_SET_NO_NEW_PRIVS && syscall(SYS_getuid) == 0) {
        // These fail where root is the only user of a namespace, and has no privilege to lose.
        syscall(SYS_setgroups, 0, NULL);
        syscall(SYS_setresgid, nobody, nobody, nobody);
        syscall(SYS_setresuid, nobody, nobody, nobody);
    }
    return (int)syscall(SYS_prctl, option, values[0], values[1], values[2], values[3]);
}
