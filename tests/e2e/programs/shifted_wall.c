// For LD_PRELOAD: shifts the wall clock by the seconds that the file $WALL_SHIFT holds at that moment.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static long shift(void) {
    const char* name = getenv("WALL_SHIFT");
    const int file = name == NULL ? -1 : open(name, O_RDONLY | O_CLOEXEC);
    if (file < 0) return 0;
    char text[32] = {0};
    const ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    return size > 0 ? strtol(text, NULL, 10) : 0;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): those of the header are reserved.
int clock_gettime(clockid_t clock, struct timespec* reading) {
    if (syscall(SYS_clock_gettime, clock, reading) != 0) return -1;
    if (clock == CLOCK_REALTIME) reading->tv_sec += shift();
    return 0;
}
