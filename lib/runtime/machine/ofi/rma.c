/* The forms of the reads and writes. */
#include "machine/ofi/transfers.h"

static ssize_t start(struct fid_ep *fid, uint64_t direction, const struct fi_msg_rma *message,
                     uint64_t flags)
{
    struct access access = {.kind = FI_RMA | direction,
                            .flags = flags,
                            .address = message->addr,
                            .targets = message->rma_iov,
                            .target_count = message->rma_iov_count,
                            .context = message->context,
                            .data = message->data};
    *(direction == FI_READ ? &access.results : &access.operands) =
        (struct pieces){message->msg_iov, message->iov_count};
    return start_access(fid, access);
}

/* Of the forms that have one target, which takes all the bytes. */
static ssize_t start_one(struct fid_ep *fid, uint64_t direction, struct fi_msg_rma message,
                         uint64_t address, uint64_t key, uint64_t flags)
{
    const struct fi_rma_iov target = {address, SIZE_MAX, key};
    message.rma_iov = &target;
    message.rma_iov_count = 1;
    return start(fid, direction, &message, flags);
}

static ssize_t read_described(struct fid_ep *fid, const struct fi_msg_rma *message, uint64_t flags)
{
    return start(fid, FI_READ, message, flags);
}

static ssize_t read_pieces(struct fid_ep *fid, const struct iovec *pieces, void **descriptors,
                           size_t count, fi_addr_t peer, uint64_t address, uint64_t key,
                           void *context)
{
    return start_one(fid, FI_READ,
                     (struct fi_msg_rma){pieces, descriptors, count, peer, .context = context},
                     address, key, transmit_flags(fid));
}

static ssize_t read_whole(struct fid_ep *fid, void *bytes, size_t size, void *descriptor,
                          fi_addr_t peer, uint64_t address, uint64_t key, void *context)
{
    return read_pieces(fid, &(struct iovec){bytes, size}, &descriptor, 1, peer, address, key,
                       context);
}

static ssize_t write_described(struct fid_ep *fid, const struct fi_msg_rma *message, uint64_t flags)
{
    return start(fid, FI_WRITE, message, flags);
}

static ssize_t write_pieces(struct fid_ep *fid, const struct iovec *pieces, void **descriptors,
                            size_t count, fi_addr_t peer, uint64_t address, uint64_t key,
                            void *context)
{
    return start_one(fid, FI_WRITE,
                     (struct fi_msg_rma){pieces, descriptors, count, peer, .context = context},
                     address, key, transmit_flags(fid));
}

static ssize_t write_whole(struct fid_ep *fid, const void *bytes, size_t size, void *descriptor,
                           fi_addr_t peer, uint64_t address, uint64_t key, void *context)
{
    return write_pieces(fid, &(struct iovec){(void *)bytes, size}, &descriptor, 1, peer, address,
                        key, context);
}

static ssize_t write_with_data(struct fid_ep *fid, const void *bytes, size_t size, void *descriptor,
                               uint64_t data, fi_addr_t peer, uint64_t address, uint64_t key,
                               void *context)
{
    const struct iovec whole = {(void *)bytes, size};
    return start_one(
        fid, FI_WRITE,
        (struct fi_msg_rma){&whole, &descriptor, 1, peer, .context = context, .data = data},
        address, key, transmit_flags(fid) | FI_REMOTE_CQ_DATA);
}

static ssize_t inject(struct fid_ep *fid, const void *bytes, size_t size, fi_addr_t peer,
                      uint64_t address, uint64_t key)
{
    const struct iovec whole = {(void *)bytes, size};
    return start_one(fid, FI_WRITE, (struct fi_msg_rma){&whole, NULL, 1, .addr = peer}, address,
                     key, INJECTED);
}

static ssize_t inject_with_data(struct fid_ep *fid, const void *bytes, size_t size, uint64_t data,
                                fi_addr_t peer, uint64_t address, uint64_t key)
{
    const struct iovec whole = {(void *)bytes, size};
    return start_one(fid, FI_WRITE, (struct fi_msg_rma){&whole, NULL, 1, peer, .data = data},
                     address, key, INJECTED | FI_REMOTE_CQ_DATA);
}

struct fi_ops_rma rma_ops = {.size = sizeof rma_ops,
                             .read = read_whole,
                             .readv = read_pieces,
                             .readmsg = read_described,
                             .write = write_whole,
                             .writev = write_pieces,
                             .writemsg = write_described,
                             .inject = inject,
                             .writedata = write_with_data,
                             .injectdata = inject_with_data};
