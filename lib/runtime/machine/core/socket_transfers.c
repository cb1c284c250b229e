/* Reads and writes of sockets, pipes and event descriptors. */
#include "machine/core/sockets.h"
#include "probe/core/next.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

struct transfer {
    int descriptor;
    bool writes;
    bool is_on_socket; /* it must be, for the call that the program has made */
    int flags;
    struct msghdr *message;
    bool wants_all;
    ssize_t done;
    ssize_t result; /* of the latest piece */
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

/* The kernel decides how many pieces there are, so all of them together count as one poll. */
static bool transfer_pieces(void *context)
{
    struct transfer *call = context;
    while (try_transfer(call)) {
        if (call->result <= 0)
            return true;
        rl_descriptors_have_changed();
        call->done += call->result;
        if (!call->wants_all || advance(call->message, (size_t)call->result) == 0)
            return true;
    }
    return false;
}

static ssize_t transfer(struct transfer call, enum rl_descriptor_kind kind)
{
    RL_IN_LIBRARY();
    struct msghdr *message = call.message;
    struct iovec *const given = message->msg_iov, pieces[message->msg_iovlen + 1];
    message->msg_iov = memcpy(pieces, given, message->msg_iovlen * sizeof *pieces);
    const rl_time deadline =
        rl_deadline_on(call.descriptor, call.flags, call.writes ? SO_SNDTIMEO : SO_RCVTIMEO);
    call.wants_all =
        deadline != 0 && (call.writes || (call.flags & (MSG_WAITALL | MSG_PEEK)) == MSG_WAITALL);
    if (call.writes && kind == RL_NETWORK_SOCKET)
        rl_cross_network(advance(message, 0));
    rl_await_descriptors(transfer_pieces, &call, (void *)(intptr_t)call.descriptor, deadline);
    message->msg_iov = given;
    errno = call.error;
    return call.done > 0 ? call.done : call.result;
}

static struct msghdr message_of(const struct iovec *pieces, size_t count)
{
    return (struct msghdr){.msg_iov = (struct iovec *)pieces, .msg_iovlen = count};
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved
ssize_t readv(int descriptor, const struct iovec *pieces, int count)
{
    const enum rl_descriptor_kind kind = rl_kind_of_descriptor(descriptor);
    if (kind == RL_LEFT_ALONE || count <= 0)
        return RL_NEXT(readv)(descriptor, pieces, count);
    struct msghdr message = message_of(pieces, (size_t)count);
    return transfer((struct transfer){descriptor, .message = &message}, kind);
}

ssize_t writev(int descriptor, const struct iovec *pieces, int count)
{
    const enum rl_descriptor_kind kind = rl_kind_of_descriptor(descriptor);
    if (kind == RL_LEFT_ALONE || count <= 0)
        return RL_NEXT(writev)(descriptor, pieces, count);
    struct msghdr message = message_of(pieces, (size_t)count);
    return transfer((struct transfer){descriptor, .writes = true, .message = &message}, kind);
}

ssize_t read(int descriptor, void *data, size_t bytes)
{
    if (rl_kind_of_descriptor(descriptor) == RL_LEFT_ALONE)
        return RL_NEXT(read)(descriptor, data, bytes);
    return readv(descriptor, &(struct iovec){data, bytes}, 1);
}

ssize_t write(int descriptor, const void *data, size_t bytes)
{
    if (rl_kind_of_descriptor(descriptor) == RL_LEFT_ALONE)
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
    const enum rl_descriptor_kind kind = rl_kind_of_descriptor(socket);
    if (kind == RL_LEFT_ALONE)
        return RL_NEXT(recvmsg)(socket, message, flags);
    return transfer((struct transfer){socket, false, true, flags, .message = message}, kind);
}

ssize_t sendmsg(int socket, const struct msghdr *given, int flags)
{
    const enum rl_descriptor_kind kind = rl_kind_of_descriptor(socket);
    if (kind == RL_LEFT_ALONE)
        return RL_NEXT(sendmsg)(socket, given, flags);
    struct msghdr message = *given;
    return transfer((struct transfer){socket, true, true, flags, .message = &message}, kind);
}

ssize_t recvfrom(int socket, void *data, size_t bytes, int flags, __SOCKADDR_ARG from,
                 socklen_t *length)
{
    if (rl_kind_of_descriptor(socket) == RL_LEFT_ALONE)
        return RL_NEXT(recvfrom)(socket, data, bytes, flags, from, length);
    struct msghdr message = {from.__sockaddr__, length != NULL ? *length : 0,
                             &(struct iovec){data, bytes}, .msg_iovlen = 1};
    const ssize_t result = recvmsg(socket, &message, flags);
    if (result >= 0 && length != NULL)
        *length = message.msg_namelen;
    return result;
}

ssize_t sendto(int socket, const void *data, size_t bytes, int flags, __CONST_SOCKADDR_ARG to,
               socklen_t length)
{
    if (rl_kind_of_descriptor(socket) == RL_LEFT_ALONE)
        return RL_NEXT(sendto)(socket, data, bytes, flags, to, length);
    const struct msghdr message = {(void *)to.__sockaddr__, length,
                                   &(struct iovec){(void *)data, bytes}, .msg_iovlen = 1};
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
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
