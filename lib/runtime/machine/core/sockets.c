/*
 * The program's own sockets, pipes and event descriptors. They are the real ones, tried without
 * blocking. They serve to set things up, so the model is plain: a write to a network socket takes
 * its writer as long as a message takes on an idle network, and the bytes are then there.
 */
#include "machine/core/descriptors.h"
#include "probe/core/next.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define PORTS_KEY ((uint64_t)'D' << 56 | 1)

enum kind {
    LEFT_ALONE,
    LOCAL, /* a pipe, an event descriptor or a socket within the host */
    NETWORK,
};

static bool has_child;
static fd_set connections;

static int option_of(int socket, int name)
{
    int value = 0;
    getsockopt(socket, SOL_SOCKET, name, &value, &(socklen_t){sizeof value});
    return value;
}

/* A child process runs outside the machine and gives no news, so its parent really waits for it. */
static enum kind kind_of(int descriptor)
{
    if (!rl_is_modelled() || descriptor <= STDERR_FILENO)
        return LEFT_ALONE;
    RL_IN_LIBRARY();
    struct stat about;
    if (fstat(descriptor, &about) != 0)
        return LEFT_ALONE;
    const mode_t type = about.st_mode & S_IFMT;
    const int family = type == S_IFSOCK ? option_of(descriptor, SO_DOMAIN) : AF_UNSPEC;
    if (family == AF_INET || family == AF_INET6)
        return NETWORK;
    return !has_child && (family == AF_UNIX || type == S_IFIFO || type == 0) ? LOCAL : LEFT_ALONE;
}

static void note_child(void)
{
    has_child = true;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, note_child, NULL);
}

struct transfer {
    int descriptor;
    bool writes;
    bool is_on_socket; /* it must be, for the call that the program has made */
    int flags;
    struct msghdr *message;
    ssize_t result;
    int error;
};

static bool try_transfer(void *context)
{
    struct transfer *call = context;
    const int descriptor = call->descriptor, mode = fcntl(descriptor, F_GETFL);
    struct msghdr *message = call->message;
    fcntl(descriptor, F_SETFL, mode | O_NONBLOCK);
    if (call->is_on_socket)
        call->result = call->writes ? sendmsg(descriptor, message, call->flags)
                                    : recvmsg(descriptor, message, call->flags);
    else
        call->result =
            (call->writes ? writev : readv)(descriptor, message->msg_iov, (int)message->msg_iovlen);
    call->error = errno;
    fcntl(descriptor, F_SETFL, mode);
    return call->result >= 0 || call->error != EAGAIN;
}

static rl_time deadline_for(int descriptor, int flags, int option)
{
    struct timeval limit = {0};
    if ((flags & MSG_DONTWAIT) || (fcntl(descriptor, F_GETFL) & O_NONBLOCK))
        return 0;
    getsockopt(descriptor, SOL_SOCKET, option, &limit, &(socklen_t){sizeof limit});
    const int milliseconds = (int)(limit.tv_sec * 1000 + limit.tv_usec / 1000);
    return milliseconds > 0 ? rl_deadline_in(milliseconds) : RL_SIM_NEVER;
}

/* Returns how many bytes are left. */
static size_t advance(struct msghdr *message, size_t done)
{
    size_t left = 0;
    for (struct iovec *piece = message->msg_iov; piece < message->msg_iov + message->msg_iovlen;
         piece++) {
        const size_t part = done < piece->iov_len ? done : piece->iov_len;
        *piece = (struct iovec){(char *)piece->iov_base + part, piece->iov_len - part};
        done -= part;
        left += piece->iov_len;
    }
    return left;
}

static void cross_network(size_t bytes)
{
    const struct rl_network *network = &rl_own_plan->machine.network;
    rl_spend(network->overhead + network->latency + rl_time_of((double)bytes / network->bandwidth));
}

static ssize_t transfer(struct transfer call, enum kind kind)
{
    RL_IN_LIBRARY();
    struct msghdr *message = call.message;
    struct iovec *const given = message->msg_iov, pieces[message->msg_iovlen + 1];
    message->msg_iov = memcpy(pieces, given, message->msg_iovlen * sizeof *pieces);
    const rl_time deadline =
        deadline_for(call.descriptor, call.flags, call.writes ? SO_SNDTIMEO : SO_RCVTIMEO);
    const bool wants_all =
        deadline != 0 && (call.writes || (call.flags & (MSG_WAITALL | MSG_PEEK)) == MSG_WAITALL);
    if (call.writes && kind == NETWORK)
        cross_network(advance(message, 0));
    ssize_t done = 0;
    while (rl_await_descriptors(try_transfer, &call, (void *)(intptr_t)call.descriptor, deadline) &&
           call.result > 0) {
        rl_descriptors_have_changed();
        done += call.result;
        if (!wants_all || advance(message, (size_t)call.result) == 0)
            break;
    }
    message->msg_iov = given;
    errno = call.error;
    return done > 0 ? done : call.result;
}

static struct msghdr message_of(const struct iovec *pieces, size_t count)
{
    return (struct msghdr){.msg_iov = (struct iovec *)pieces, .msg_iovlen = count};
}

/* Otherwise the kernel would hold a short write back, for a time on the real clock. */
static void note_connection(int socket)
{
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (socket < FD_SETSIZE)
        FD_SET(socket, &connections);
}

static bool *is_listened_to(const struct sockaddr *address)
{
    bool *ports = rl_shared_object(PORTS_KEY, (UINT16_MAX + 1) * sizeof *ports);
    return &ports[((const struct sockaddr_in *)address)->sin_port];
}

static bool has_client(void *socket)
{
    return poll(&(struct pollfd){*(int *)socket, POLLIN, 0}, 1, 0) != 0;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved
ssize_t readv(int descriptor, const struct iovec *pieces, int count)
{
    const enum kind kind = kind_of(descriptor);
    if (kind == LEFT_ALONE || count <= 0)
        return RL_NEXT(readv)(descriptor, pieces, count);
    struct msghdr message = message_of(pieces, (size_t)count);
    return transfer((struct transfer){descriptor, .message = &message}, kind);
}

ssize_t writev(int descriptor, const struct iovec *pieces, int count)
{
    const enum kind kind = kind_of(descriptor);
    if (kind == LEFT_ALONE || count <= 0)
        return RL_NEXT(writev)(descriptor, pieces, count);
    struct msghdr message = message_of(pieces, (size_t)count);
    return transfer((struct transfer){descriptor, .writes = true, .message = &message}, kind);
}

ssize_t read(int descriptor, void *data, size_t bytes)
{
    if (kind_of(descriptor) == LEFT_ALONE)
        return RL_NEXT(read)(descriptor, data, bytes);
    return readv(descriptor, &(struct iovec){data, bytes}, 1);
}

ssize_t write(int descriptor, const void *data, size_t bytes)
{
    if (kind_of(descriptor) == LEFT_ALONE)
        return RL_NEXT(write)(descriptor, data, bytes);
    return writev(descriptor, &(struct iovec){(void *)data, bytes}, 1);
}

int eventfd_read(int descriptor, eventfd_t *value)
{
    return read(descriptor, value, sizeof *value) == sizeof *value ? 0 : -1;
}

int eventfd_write(int descriptor, eventfd_t value)
{
    return write(descriptor, &value, sizeof value) == sizeof value ? 0 : -1;
}

ssize_t recvmsg(int socket, struct msghdr *message, int flags)
{
    const enum kind kind = kind_of(socket);
    if (kind == LEFT_ALONE)
        return RL_NEXT(recvmsg)(socket, message, flags);
    return transfer((struct transfer){socket, false, true, flags, message}, kind);
}

ssize_t sendmsg(int socket, const struct msghdr *given, int flags)
{
    const enum kind kind = kind_of(socket);
    if (kind == LEFT_ALONE)
        return RL_NEXT(sendmsg)(socket, given, flags);
    struct msghdr message = *given;
    return transfer((struct transfer){socket, true, true, flags, &message}, kind);
}

ssize_t recvfrom(int socket, void *data, size_t bytes, int flags, __SOCKADDR_ARG from,
                 socklen_t *length)
{
    if (kind_of(socket) == LEFT_ALONE)
        return RL_NEXT(recvfrom)(socket, data, bytes, flags, from, length);
    struct msghdr message = {from.__sockaddr__, length != NULL ? *length : 0,
                             &(struct iovec){data, bytes}, 1};
    const ssize_t result = recvmsg(socket, &message, flags);
    if (result >= 0 && length != NULL)
        *length = message.msg_namelen;
    return result;
}

ssize_t sendto(int socket, const void *data, size_t bytes, int flags, __CONST_SOCKADDR_ARG to,
               socklen_t length)
{
    if (kind_of(socket) == LEFT_ALONE)
        return RL_NEXT(sendto)(socket, data, bytes, flags, to, length);
    const struct msghdr message = {(void *)to.__sockaddr__, length,
                                   &(struct iovec){(void *)data, bytes}, 1};
    return sendmsg(socket, &message, flags);
}

ssize_t recv(int socket, void *data, size_t bytes, int flags)
{
    return recvfrom(socket, data, bytes, flags, NULL, NULL);
}

ssize_t send(int socket, const void *data, size_t bytes, int flags)
{
    return sendto(socket, data, bytes, flags, NULL, 0);
}

/* What a program calls that was built with _FORTIFY_SOURCE. */
ssize_t __read_chk(int descriptor, void *data, size_t bytes, size_t room);
ssize_t __read_chk(int descriptor, void *data, size_t bytes, size_t room)
{
    return bytes <= room ? read(descriptor, data, bytes)
                         : RL_NEXT(__read_chk)(descriptor, data, bytes, room);
}

ssize_t __recv_chk(int socket, void *data, size_t bytes, size_t room, int flags);
ssize_t __recv_chk(int socket, void *data, size_t bytes, size_t room, int flags)
{
    return bytes <= room ? recv(socket, data, bytes, flags)
                         : RL_NEXT(__recv_chk)(socket, data, bytes, room, flags);
}

/* With room for every client, no connect ever sleeps in the kernel. */
int listen(int socket, int backlog)
{
    const enum kind kind = kind_of(socket);
    if (kind == LEFT_ALONE)
        return RL_NEXT(listen)(socket, backlog);
    RL_IN_LIBRARY();
    rl_take_turn();
    struct sockaddr_storage own;
    const int result = listen(socket, SOMAXCONN);
    if (result == 0 && kind == NETWORK &&
        getsockname(socket, (struct sockaddr *)&own, &(socklen_t){sizeof own}) == 0)
        *is_listened_to((struct sockaddr *)&own) = true;
    return result;
}

int connect(int socket, __CONST_SOCKADDR_ARG to, socklen_t length)
{
    const enum kind kind = kind_of(socket);
    if (kind == LEFT_ALONE)
        return RL_NEXT(connect)(socket, to, length);
    RL_IN_LIBRARY();
    const bool is_stream = kind == NETWORK && option_of(socket, SO_TYPE) == SOCK_STREAM;
    if (is_stream) {
        cross_network(0);
        note_connection(socket);
    }
    rl_take_turn();
    if (is_stream && !*is_listened_to(to.__sockaddr__)) {
        errno = ECONNREFUSED; /* nothing exists outside the machine */
        return -1;
    }
    rl_descriptors_have_changed();
    return RL_NEXT(connect)(socket, to, length);
}

int accept4(int socket, __SOCKADDR_ARG from, socklen_t *length, int flags)
{
    if (kind_of(socket) == LEFT_ALONE)
        return RL_NEXT(accept4)(socket, from, length, flags);
    RL_IN_LIBRARY();
    if (!rl_await_descriptors(has_client, &socket, (void *)(intptr_t)socket,
                              deadline_for(socket, 0, SO_RCVTIMEO))) {
        errno = EAGAIN;
        return -1;
    }
    const int connection = RL_NEXT(accept4)(socket, from, length, flags);
    if (connection >= 0)
        note_connection(connection);
    return connection;
}

int accept(int socket, __SOCKADDR_ARG from, socklen_t *length)
{
    return accept4(socket, from, length, 0);
}

/* The other end is about to find that nothing more will come. */
static void announce_end(int descriptor)
{
    if (kind_of(descriptor) == LEFT_ALONE)
        return;
    RL_IN_LIBRARY();
    rl_take_turn();
    rl_descriptors_have_changed();
}

int shutdown(int socket, int how)
{
    announce_end(socket);
    return RL_NEXT(shutdown)(socket, how);
}

int close(int descriptor)
{
    announce_end(descriptor);
    if (rl_is_modelled() && descriptor >= 0 && descriptor < FD_SETSIZE)
        FD_CLR(descriptor, &connections);
    return RL_NEXT(close)(descriptor);
}

/* The nodes that gethostname shows are all this host. */
static const char *real_host(const char *name)
{
    int end = 0;
    if (rl_own_plan != NULL && name != NULL)
        sscanf(name, "node%*[0-9]%n", &end);
    return end > 0 && name[end] == '\0' ? "127.0.0.1" : name;
}

int getaddrinfo(const char *host, const char *service, const struct addrinfo *hints,
                struct addrinfo **found)
{
    return RL_NEXT(getaddrinfo)(real_host(host), service, hints, found);
}

struct hostent *gethostbyname(const char *host)
{
    return RL_NEXT(gethostbyname)(real_host(host));
}

FILE *fdopen(int descriptor, const char *mode)
{
    if (kind_of(descriptor) != LEFT_ALONE)
        rl_cannot_model("Use read and write on the descriptor itself.",
                        "a modelled machine cannot follow a socket or a pipe through fdopen");
    return RL_NEXT(fdopen)(descriptor, mode);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

/* The kernel would do this only after the process has given up the turn for good. */
void rl_end_connections(void)
{
    for (int socket = 0; socket < FD_SETSIZE; socket++)
        if (FD_ISSET(socket, &connections)) {
            shutdown(socket, SHUT_WR);
            rl_descriptors_have_changed();
        }
}
