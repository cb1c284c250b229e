/* One libfabric mistake for each scenario. A marker names the line that its finding must cite. */
#include "ofi_world.h"

static void receive_word(void)
{
    POST(fi_recv(s.ep, memory, 8, NULL, FI_ADDR_UNSPEC, &contexts[0])); /* <receive> */
}

static void open_endpoint(void)
{
    choose(FI_MSG, 0);
    fi_fabric(s.info->fabric_attr, &s.fabric, NULL);
    fi_domain(s.fabric, s.info, &s.domain, NULL);
    fi_av_open(s.domain, &(struct fi_av_attr){.type = FI_AV_TABLE}, &s.av, NULL);
    fi_cq_open(s.domain, &(struct fi_cq_attr){.format = FI_CQ_FORMAT_MSG}, &s.cq, NULL);
    fi_endpoint(s.domain, s.info, &s.ep, NULL);
}

SCENARIO(eagain)
{
    begin(FI_MSG);
    receive_word();
    fi_send(s.ep, words, 8, NULL, RIGHT, &contexts[1]); /* <eagain> */
    await(2);
}

/* The rank that made the mistake goes on to wait in another library. */
SCENARIO(eagain_then_barrier)
{
    begin(FI_MSG);
    if (rank == 0) {
        fi_inject(s.ep, words, 8, RIGHT); /* <eagain_then_barrier> */
    } else {
        receive_word();
        await(1);
    }
    MPI_Barrier(WORLD);
}

/* True for the receiver. Rank 0 sends it too much, and then waits for it at the end. */
static bool overflow_receive(void)
{
    begin(FI_MSG);
    if (rank == 0) {
        POST(fi_inject(s.ep, words, 24, RIGHT));
        end();
    } else {
        receive_word();
    }
    return rank != 0;
}

SCENARIO(unread_error)
{
    if (!overflow_receive())
        return;
    struct fi_cq_tagged_entry entry;
    while (fi_cq_read(s.cq, &entry, 1) != 1) /* <unread_error> */
        continue;
}

SCENARIO(gives_up)
{
    if (!overflow_receive())
        return;
    struct fi_cq_tagged_entry entry;
    while (fi_cq_read(s.cq, &entry, 1) == -FI_EAGAIN) /* <gives_up> */
        continue;
    exit(EXIT_FAILURE);
}

SCENARIO(truncation)
{
    if (!overflow_receive())
        return;
    struct fi_cq_tagged_entry entry;
    while (fi_cq_read(s.cq, &entry, 1) != -FI_EAVAIL)
        continue;
    EXPECT(fi_cq_readerr(s.cq, &(struct fi_cq_err_entry){0}, 0) == 1);
    end();
}

SCENARIO(no_vector)
{
    open_endpoint();
    fi_ep_bind(s.ep, &s.cq->fid, FI_TRANSMIT | FI_RECV);
    fi_enable(s.ep); /* <no_vector> */
}

SCENARIO(no_queue)
{
    open_endpoint();
    fi_ep_bind(s.ep, &s.av->fid, 0);
    fi_enable(s.ep); /* <no_queue> */
}

SCENARIO(not_enabled)
{
    open_endpoint();
    fi_ep_bind(s.ep, &s.av->fid, 0);
    fi_ep_bind(s.ep, &s.cq->fid, FI_TRANSMIT | FI_RECV);
    fi_recv(s.ep, memory, 8, NULL, FI_ADDR_UNSPEC, &contexts[0]); /* <not_enabled> */
}

SCENARIO(never_inserted)
{
    begin(FI_MSG);
    POST(fi_inject(s.ep, words, 8, 17)); /* <never_inserted> */
}

SCENARIO(removed)
{
    begin(FI_MSG);
    fi_av_remove(s.av, &RIGHT, 1, 0);
    POST(fi_inject(s.ep, words, 8, RIGHT)); /* <removed> */
}

SCENARIO(wrong_key)
{
    begin_exposed(0, 0);
    POST(fi_inject_write(s.ep, words, 8, RIGHT, doors[right].start, 5)); /* <wrong_key> */
}

SCENARIO(bounds)
{
    begin_exposed(0, 0);
    POST(fi_read(s.ep, words, 16, NULL, THERE(WORDS - 1), &contexts[0])); /* <bounds> */
}

SCENARIO(read_only)
{
    begin(FI_RMA);
    expose(FI_REMOTE_READ);
    POST(fi_inject_write(s.ep, words, 8, THERE(0))); /* <read_only> */
}

SCENARIO(closed_region)
{
    begin_exposed(0, 0);
    fi_close(&region->fid);
    rl_boot_barrier();
    POST(fi_inject_write(s.ep, words, 8, THERE(0))); /* <closed_region> */
}

SCENARIO(other_mode)
{
    begin_exposed(0, 0);
    uint64_t own = (uintptr_t)memory, addresses[8];
    rl_boot_exchange(&own, sizeof own, addresses);
    doors[right].start = doors[right].start == 0 ? addresses[right] : 0;
    POST(fi_inject_write(s.ep, words, 8, THERE(1))); /* <other_mode> */
}

SCENARIO(told_too_soon)
{
    begin_exposed(0, 0);
    POST(fi_write(s.ep, words, 32, NULL, THERE(0), &contexts[0])); /* <told_too_soon> */
    await(1);
    pass_notice();
    words[0] = memory[1];
    end();
}

/* Without ordering, one write's delivery says nothing of another's. */
SCENARIO(only_last_confirmed)
{
    begin_exposed(0, 0);
    POST(fi_inject_write(s.ep, words, 32, THERE(0))); /* <only_last_confirmed> */
    write_with(FI_DELIVERY_COMPLETE, 4, 4, &contexts[0]);
    await(1);
    rl_boot_barrier();
    words[0] = memory[4];
    words[0] = memory[1];
    end();
}

/* A fence puts the message behind the write, but does not ask that the write has landed. */
SCENARIO(only_fenced)
{
    begin_exposed(FI_FENCE, 0);
    POST(fi_inject_write(s.ep, words, 32, THERE(0))); /* <only_fenced> */
    const struct iovec text = {"!", 1};
    POST(fi_recv(s.ep, &words[8], 1, NULL, FI_ADDR_UNSPEC, &contexts[0]));
    POST(fi_sendmsg(s.ep, &(struct fi_msg){&text, NULL, 1, RIGHT, &contexts[1], 0},
                    FI_COMPLETION | FI_FENCE));
    await(2);
    words[0] = memory[1];
    end();
}

/* Another API's barrier does not wait behind this endpoint's fence. */
SCENARIO(fence_not_awaited)
{
    begin_exposed(FI_FENCE, 0);
    POST(fi_inject_write(s.ep, words, 32, THERE(0))); /* <fence_not_awaited> */
    const struct fi_rma_iov from = {doors[right].start + 64, 1, doors[right].key};
    const struct iovec into = {&words[8], 1};
    POST(fi_readmsg(s.ep, &(struct fi_msg_rma){&into, NULL, 1, RIGHT, &from, 1, &contexts[0], 0},
                    FI_COMPLETION | FI_FENCE | FI_DELIVERY_COMPLETE));
    rl_boot_barrier();
    words[0] = memory[1];
    await(1);
    end();
}

SCENARIO(write_beside_load)
{
    begin_exposed(0, 0);
    POST(fi_inject_write(s.ep, words, 32, THERE(0))); /* <write_beside_load> */
    words[0] = memory[1];
    end();
}

SCENARIO(receives_overlap)
{
    begin(FI_MSG);
    receive_word();
    POST(fi_recv(s.ep, memory, 16, NULL, FI_ADDR_UNSPEC, &contexts[1])); /* <receives_overlap> */
}

SCENARIO(compared_changed)
{
    begin_exposed(FI_ATOMIC, 0);
    POST(fi_compare_atomic(s.ep, &words[0], 1, NULL, &words[1], NULL, &words[2], NULL, THERE(0),
                           FI_UINT64, FI_CSWAP, &contexts[0]));
    words[1]++; /* <compared_changed> */
}

/* The counter has told of the first read alone. */
SCENARIO(counted_too_few)
{
    struct fid_cntr *counter;
    choose(FI_MSG | FI_RMA, 0);
    open_by_hand(FI_CQ_FORMAT_TAGGED, FI_SELECTIVE_COMPLETION, &counter, FI_READ);
    expose(FI_REMOTE_READ);
    POST(fi_read(s.ep, &words[0], 8, NULL, THERE(0), &contexts[0]));
    POST(fi_read(s.ep, &words[1], 8, NULL, THERE(1), &contexts[1]));
    EXPECT(fi_cntr_wait(counter, 1, -1) == 0);
    words[2] = words[0];
    words[2] = words[1]; /* <counted_too_few> */
}

SCENARIO(length_of_send)
{
    begin(FI_MSG);
    receive_word();
    POST(fi_send(s.ep, words, 8, NULL, RIGHT, &contexts[1]));
    struct fi_cq_tagged_entry entry;
    for (int count = 0; count < 2; count++) {
        while (fi_cq_read(s.cq, &entry, 1) != 1)
            continue;
        words[1] += entry.len; /* <length_of_send> */
    }
    end();
}

SCENARIO(send_changed)
{
    begin(FI_MSG);
    receive_word();
    POST(fi_send(s.ep, words, 8, NULL, RIGHT, &contexts[1]));
    words[0]++; /* <send_changed> */
    await(2);
}

SCENARIO(read_too_soon)
{
    begin_exposed(0, 0);
    int fetched;
    POST(fi_read(s.ep, &fetched, sizeof fetched, NULL, THERE(0), &contexts[0]));
    printf("%d\n", fetched); /* <read_too_soon> */
}

SCENARIO(context_shared)
{
    begin(FI_MSG);
    receive_word();
    POST(fi_send(s.ep, words, 8, NULL, RIGHT, &contexts[0])); /* <context_shared> */
}

static void send_from_frame(void)
{
    struct fi_context context;
    POST(fi_send(s.ep, words, 8, NULL, RIGHT, &context)); /* <context_gone> */
}

SCENARIO(context_gone)
{
    begin(FI_MSG);
    receive_word();
    send_from_frame();
    await(2);
}

SCENARIO(no_tags)
{
    begin(FI_MSG);
    POST(fi_tinject(s.ep, words, 8, RIGHT, 1)); /* <no_tags> */
}

SCENARIO(no_atomics)
{
    begin_exposed(0, 0);
    POST(fi_inject_atomic(s.ep, words, 1, THERE(0), FI_UINT64, FI_SUM)); /* <no_atomics> */
}

SCENARIO(no_descriptor)
{
    choose(FI_MSG, 0);
    s.info->domain_attr->mr_mode |= FI_MR_LOCAL;
    rl_station_open(&s);
    receive_word();
}

SCENARIO(too_long_to_inject)
{
    begin(FI_MSG);
    const size_t bytes = s.info->tx_attr->inject_size + 1;
    POST(fi_inject(s.ep, calloc(1, bytes), bytes, RIGHT)); /* <too_long_to_inject> */
}

SCENARIO(leak)
{
    begin(FI_RMA);
    fi_mr_reg(s.domain, memory, 8, FI_REMOTE_READ, 0, 1, 0, &region, NULL); /* <leak> */
}

SCENARIO(unfinished)
{
    begin(FI_MSG);
    POST(fi_send(s.ep, words, 8, NULL, RIGHT, &contexts[1])); /* <unfinished> */
    end();
}

/* For six ranks: each pair hangs in a way of its own. */
SCENARIO(hangs)
{
    begin_exposed(FI_TAGGED, 0);
    rl_station_serve(NULL);
    right = rank ^ 1;
    rl_boot_barrier();
    begin_hang();
    /* Rank 1 watches its memory, and so never lets the write in. */
    if (rank == 0) {
        write_with(FI_DELIVERY_COMPLETE, 1, 1, &contexts[0]);
        await(1);
    }
    while (rank == 1 && __atomic_load_n(&memory[1], __ATOMIC_ACQUIRE) == 0) /* <never_reads> */
        continue;
    /* The first message needs a connection, which rank 3 is never there to accept. */
    if (rank == 2)
        POST(fi_inject(s.ep, words, 8, RIGHT)); /* <never_accepted> */
    if (rank == 3)
        MPI_Barrier(WORLD);                                                      /* <in_barrier> */
    POST(fi_trecv(s.ep, memory, 8, NULL, FI_ADDR_UNSPEC, 0x50, 0xf0, contexts)); /* <wrong_tag> */
    POST(fi_tinject(s.ep, words, 8, RIGHT, 0x53));
    await(1);
}

SCENARIO(crash)
{
    begin(FI_MSG);
    char name[256] = "";
    fi_getname(&s.ep->fid, name, &(size_t){sizeof name - 1});
    puts(s.info->addr_format == FI_ADDR_STR ? name : "a socket");
    int *volatile nowhere = NULL;
    *nowhere = 1; /* <crash> */
}
