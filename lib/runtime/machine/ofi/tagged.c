/* The forms of the tagged calls. */
#include "machine/ofi/transfers.h"

static ssize_t receive_described(struct fid_ep *fid, const struct fi_msg_tagged *message,
                                 uint64_t flags)
{
    return start_receive(fid, FI_TAGGED, message, flags);
}

static ssize_t send_described(struct fid_ep *fid, const struct fi_msg_tagged *message,
                              uint64_t flags)
{
    return start_send(fid, FI_TAGGED, message, flags);
}

static ssize_t receive_pieces(struct fid_ep *fid, const struct iovec *pieces, void **descriptors,
                              size_t count, fi_addr_t peer, uint64_t tag, uint64_t ignore,
                              void *context)
{
    return receive_described(
        fid, &(struct fi_msg_tagged){pieces, descriptors, count, peer, tag, ignore, context, 0},
        receive_flags(fid));
}

static ssize_t receive_whole(struct fid_ep *fid, void *bytes, size_t size, void *descriptor,
                             fi_addr_t peer, uint64_t tag, uint64_t ignore, void *context)
{
    return receive_pieces(fid, &(struct iovec){bytes, size}, &descriptor, 1, peer, tag, ignore,
                          context);
}

static ssize_t send_pieces(struct fid_ep *fid, const struct iovec *pieces, void **descriptors,
                           size_t count, fi_addr_t peer, uint64_t tag, void *context)
{
    return send_described(
        fid, &(struct fi_msg_tagged){pieces, descriptors, count, peer, tag, 0, context, 0},
        transmit_flags(fid));
}

static ssize_t send_whole(struct fid_ep *fid, const void *bytes, size_t size, void *descriptor,
                          fi_addr_t peer, uint64_t tag, void *context)
{
    return send_pieces(fid, &(struct iovec){(void *)bytes, size}, &descriptor, 1, peer, tag,
                       context);
}

static ssize_t send_with_data(struct fid_ep *fid, const void *bytes, size_t size, void *descriptor,
                              uint64_t data, fi_addr_t peer, uint64_t tag, void *context)
{
    const struct iovec whole = {(void *)bytes, size};
    return send_described(
        fid, &(struct fi_msg_tagged){&whole, &descriptor, 1, peer, tag, 0, context, data},
        transmit_flags(fid) | FI_REMOTE_CQ_DATA);
}

static ssize_t inject(struct fid_ep *fid, const void *bytes, size_t size, fi_addr_t peer,
                      uint64_t tag)
{
    const struct iovec whole = {(void *)bytes, size};
    return send_described(fid, &(struct fi_msg_tagged){&whole, NULL, 1, peer, tag, 0, NULL, 0},
                          INJECTED);
}

static ssize_t inject_with_data(struct fid_ep *fid, const void *bytes, size_t size, uint64_t data,
                                fi_addr_t peer, uint64_t tag)
{
    const struct iovec whole = {(void *)bytes, size};
    return send_described(fid, &(struct fi_msg_tagged){&whole, NULL, 1, peer, tag, 0, NULL, data},
                          INJECTED | FI_REMOTE_CQ_DATA);
}

struct fi_ops_tagged tagged_ops = {.size = sizeof tagged_ops,
                                   .recv = receive_whole,
                                   .recvv = receive_pieces,
                                   .recvmsg = receive_described,
                                   .send = send_whole,
                                   .sendv = send_pieces,
                                   .sendmsg = send_described,
                                   .inject = inject,
                                   .senddata = send_with_data,
                                   .injectdata = inject_with_data};
