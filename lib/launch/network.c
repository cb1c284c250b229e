#include "launch/network.h"

#include <errno.h>
#include <net/if.h>
#include <sched.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static bool write_setting(const char *path, const char *format, unsigned id)
{
    FILE *file = fopen(path, "we");
    if (file == NULL)
        return false;
    fprintf(file, format, id, id);
    return fclose(file) == 0;
}

static bool unshare_as_user(int namespaces)
{
    const unsigned user = geteuid(), group = getegid();
    return unshare(CLONE_NEWUSER | namespaces) == 0 &&
           write_setting("/proc/self/setgroups", "deny", 0) &&
           write_setting("/proc/self/uid_map", "%u %u 1", user) &&
           write_setting("/proc/self/gid_map", "%u %u 1", group);
}

bool rl_network_make_private(void)
{
    /* In a user namespace root would lose its right to read other users' files. */
    const int namespaces = CLONE_NEWNET | CLONE_NEWIPC;
    if (geteuid() == 0 ? unshare(namespaces) < 0 : !unshare_as_user(namespaces))
        return false;
    const int control = socket(AF_INET, SOCK_DGRAM, 0);
    struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING};
    const bool up = ioctl(control, SIOCSIFFLAGS, &request) == 0;
    close(control);
    return up;
}

bool rl_network_can_be_private(void)
{
    static bool asked, answer;
    if (asked)
        return answer;
    const pid_t child = fork();
    if (child == 0)
        _exit(rl_network_make_private() ? 0 : 1);
    int status = 1;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    asked = true;
    answer = status == 0;
    return answer;
}
