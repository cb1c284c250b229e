/*
 * In MPI_Finalize a rank writes to mpirun twice with no answer in between. TCP holds the second
 * write until the first is acknowledged, and delays that for 40 ms: a third of a short launch.
 */
#include "probe/mpi/launcher_link.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>

enum {
    EARLY_DESCRIPTORS = 64 /* PMIx connects before MPI opens much else */
};

void rl_hasten_launcher_link(void)
{
    /* "NAME;tcp4://127.0.0.1:PORT", under this name in every PMIx since 2.1. */
    const char *address = getenv("PMIX_SERVER_URI21");
    const char *colon = address != NULL ? strrchr(address, ':') : NULL;
    const long port = colon != NULL ? strtol(colon + 1, NULL, 10) : 0;
    for (int descriptor = 0; port > 0 && descriptor < EARLY_DESCRIPTORS; descriptor++) {
        struct sockaddr_in peer = {0};
        socklen_t size = sizeof peer;
        if (getpeername(descriptor, (struct sockaddr *)&peer, &size) == 0 &&
            peer.sin_family == AF_INET && ntohs(peer.sin_port) == port) {
            setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
            return;
        }
    }
}
