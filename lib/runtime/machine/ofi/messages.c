/* The forms of the untagged calls. */
#include "machine/ofi/transfers.h"

static struct fi_msg_tagged with_no_tag(const struct fi_msg *message)
{
    return (struct fi_msg_tagged){.msg_iov = message->msg_iov,
                                  .iov_count = message->iov_count,
                                  .addr = message->addr,
                                  .context = message->context,
                                  .data = message->data};
}

static ssize_t receive_described(struct fid_ep *fid, const struct fi_msg *message, uint64_t flags)
{
    const struct fi_msg_tagged tagged = with_no_tag(message);
    return start_receive(fid, FI_MSG, &tagged, flags);
}

static ssize_t send_described(struct fid_ep *fid, const struct fi_msg *message, uint64_t flags)
{
    const struct fi_msg_tagged tagged = with_no_tag(message);
    return start_send(fid, FI_MSG, &tagged, flags);
}

static ssize_t receive_pieces(struct fid_ep *fid, const struct iovec *pieces, void **descriptors,
                              size_t count, fi_addr_t peer, void *context)
{
    return receive_described(fid, &(struct fi_msg){pieces, descriptors, count, peer, context, 0},
                             receive_flags(fid));
}

static ssize_t receive_whole(struct fid_ep *fid, void *bytes, size_t size, void *descriptor,
                             fi_addr_t peer, void *context)
{
    return receive_pieces(fid, &(struct iovec){bytes, size}, &descriptor, 1, peer, context);
}

static ssize_t send_pieces(struct fid_ep *fid, const struct iovec *pieces, void **descriptors,
                           size_t count, fi_addr_t peer, void *context)
{
    return send_described(fid, &(struct fi_msg){pieces, descriptors, count, peer, context, 0},
                          transmit_flags(fid));
}

static ssize_t send_whole(struct fid_ep *fid, const void *bytes, size_t size, void *descriptor,
                          fi_addr_t peer, void *context)
{
    return send_pieces(fid, &(struct iovec){(void *)bytes, size}, &descriptor, 1, peer, context);
}

static ssize_t send_with_data(struct fid_ep *fid, const void *bytes, size_t size, void *descriptor,
                              uint64_t data, fi_addr_t peer, void *context)
{
    const struct iovec whole = {(void *)bytes, size};
    return send_described(fid, &(struct fi_msg){&whole, &descriptor, 1, peer, context, data},
                          transmit_flags(fid) | FI_REMOTE_CQ_DATA);
}

static ssize_t inject(struct fid_ep *fid, const void *bytes, size_t size, fi_addr_t peer)
{
    const struct iovec whole = {(void *)bytes, size};
    return send_described(fid, &(struct fi_msg){&whole, NULL, 1, peer, NULL, 0}, INJECTED);
}

static ssize_t inject_with_data(struct fid_ep *fid, const void *bytes, size_t size, uint64_t data,
                                fi_addr_t peer)
{
    const struct iovec whole = {(void *)bytes, size};
    return send_described(fid, &(struct fi_msg){&whole, NULL, 1, peer, NULL, data},
                          INJECTED | FI_REMOTE_CQ_DATA);
}

struct fi_ops_msg message_ops = {.size = sizeof message_ops,
                                 .recv = receive_whole,
                                 .recvv = receive_pieces,
                                 .recvmsg = receive_described,
                                 .send = send_whole,
                                 .sendv = send_pieces,
                                 .sendmsg = send_described,
                                 .inject = inject,
                                 .senddata = send_with_data,
                                 .injectdata = inject_with_data};
