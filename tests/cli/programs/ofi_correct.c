/* Correct libfabric programs, in which the probe must find nothing. */
#include "ofi_world.h"

#include <pthread.h>

static void expect_from_left(int first, int count)
{
    for (int i = first; i < first + count; i++)
        EXPECT(memory[i] == 100 * (uint64_t)left + i);
}

/* Six messages of 1 to 6 words: 168 bytes. */
SCENARIO(messages)
{
    begin(FI_MSG);
    const struct iovec in[] = {{&memory[1], 8}, {&memory[2], 8}, {&memory[3], 24}};
    const struct iovec out[] = {{&words[1], 8}, {&words[2], 8}, {&words[3], 24}};
    POST(fi_recv(s.ep, &memory[0], 8, NULL, FI_ADDR_UNSPEC, &contexts[0]));
    POST(fi_recvv(s.ep, in, NULL, 2, FI_ADDR_UNSPEC, &contexts[1]));
    POST(fi_recvmsg(s.ep, &(struct fi_msg){&in[2], NULL, 1, FI_ADDR_UNSPEC, &contexts[2], 0},
                    FI_COMPLETION));
    for (int i = 0; i < 3; i++)
        POST(fi_recv(s.ep, &memory[10 + 10 * i], 80, NULL, FI_ADDR_UNSPEC, &contexts[3 + i]));
    POST(fi_send(s.ep, &words[0], 8, NULL, RIGHT, &contexts[6]));
    POST(fi_sendv(s.ep, out, NULL, 2, RIGHT, &contexts[7]));
    POST(fi_sendmsg(s.ep, &(struct fi_msg){&out[2], NULL, 1, RIGHT, &contexts[8], 0},
                    FI_COMPLETION));
    POST(fi_senddata(s.ep, &words[10], 32, NULL, 9, RIGHT, &contexts[9]));
    POST(fi_inject(s.ep, &words[20], 40, RIGHT));
    POST(fi_injectdata(s.ep, &words[30], 48, 9, RIGHT));
    await(10);
    expect_from_left(0, 6);
    for (int i = 0; i < 3; i++)
        expect_from_left(10 + 10 * i, 4 + i);
    EXPECT(memory[14] == 0);
    end();
}

/* The same, with tags that are received out of order. */
SCENARIO(tagged)
{
    begin(FI_TAGGED);
    const struct iovec in[] = {{&memory[1], 8}, {&memory[2], 8}, {&memory[3], 24}};
    const struct iovec out[] = {{&words[1], 8}, {&words[2], 8}, {&words[3], 24}};
    const struct fi_msg_tagged receive = {&in[2], NULL, 1, FI_ADDR_UNSPEC, 3, 0, &contexts[2], 0};
    const struct fi_msg_tagged send = {&out[2], NULL, 1, RIGHT, 3, 0, &contexts[8], 0};
    for (int i = 2; i >= 0; i--)
        POST(fi_trecv(s.ep, &memory[10 + 10 * i], 80, NULL, FI_ADDR_UNSPEC, 4 + i, 0,
                      &contexts[3 + i]));
    POST(fi_trecvmsg(s.ep, &receive, FI_COMPLETION));
    POST(fi_trecvv(s.ep, in, NULL, 2, FI_ADDR_UNSPEC, 2, 0, &contexts[1]));
    POST(fi_trecv(s.ep, &memory[0], 8, NULL, FI_ADDR_UNSPEC, 1, 0, &contexts[0]));
    POST(fi_tsend(s.ep, &words[0], 8, NULL, RIGHT, 1, &contexts[6]));
    POST(fi_tsendv(s.ep, out, NULL, 2, RIGHT, 2, &contexts[7]));
    POST(fi_tsendmsg(s.ep, &send, FI_COMPLETION));
    POST(fi_tsenddata(s.ep, &words[10], 32, NULL, 9, RIGHT, 4, &contexts[9]));
    POST(fi_tinject(s.ep, &words[20], 40, RIGHT, 5));
    POST(fi_tinjectdata(s.ep, &words[30], 48, 9, RIGHT, 6));
    await(10);
    expect_from_left(0, 6);
    for (int i = 0; i < 3; i++)
        expect_from_left(10 + 10 * i, 4 + i);
    end();
}

/* Six writes of 1 to 6 words, which are known to have landed once three reads of 16 are back. */
SCENARIO(rma)
{
    begin_exposed(0, FI_ORDER_RMA_RAW | FI_ORDER_RMA_WAW);
    const struct iovec out[] = {{&words[1], 8}, {&words[2], 8}};
    POST(fi_write(s.ep, &words[0], 8, NULL, THERE(0), &contexts[0]));
    POST(fi_writev(s.ep, out, NULL, 2, THERE(1), &contexts[1]));
    write_with(0, 3, 3, &contexts[2]);
    POST(fi_writedata(s.ep, &words[6], 32, NULL, 9, THERE(6), &contexts[3]));
    POST(fi_inject_writedata(s.ep, &words[10], 40, 9, THERE(10)));
    POST(fi_inject_write(s.ep, &words[15], 48, THERE(15)));
    static uint64_t back[48];
    const struct iovec in[] = {{&back[16], 64}, {&back[24], 64}, {&back[32], 128}};
    const struct fi_rma_iov from = {doors[right].start + 256, 128, doors[right].key};
    const struct fi_msg_rma read = {&in[2], NULL, 1, RIGHT, &from, 1, &contexts[6], 0};
    POST(fi_read(s.ep, back, 128, NULL, THERE(0), &contexts[4]));
    POST(fi_readv(s.ep, in, NULL, 2, THERE(16), &contexts[5]));
    POST(fi_readmsg(s.ep, &read, FI_COMPLETION));
    await(7 + 2);
    EXPECT(memcmp(back, words, 21 * sizeof *words) == 0 && back[21] == 0);
    end();
}

/* Ten atomics of two 32-bit elements each: 80 bytes. */
SCENARIO(atomics)
{
    begin_exposed(FI_ATOMIC, FI_ORDER_ATOMIC_RAW | FI_ORDER_ATOMIC_WAW);
    uint32_t ones[2] = {1, 1}, sevens[2] = {7, 7}, old[6][2];
    const struct fi_ioc one = {ones, 2}, seven = {sevens, 2};
    const struct fi_rma_ioc there = {doors[right].start, 2, doors[right].key};
    struct fi_msg_atomic msg = {&one, NULL,      1,      RIGHT,        &there,
                                1,    FI_UINT32, FI_SUM, &contexts[2], 0};
    POST(fi_inject_atomic(s.ep, ones, 2, THERE(0), FI_UINT32, FI_SUM));
    POST(fi_atomic(s.ep, ones, 2, NULL, THERE(0), FI_UINT32, FI_SUM, &contexts[0]));
    POST(fi_atomicv(s.ep, &one, NULL, 1, THERE(0), FI_UINT32, FI_SUM, &contexts[1]));
    POST(fi_atomicmsg(s.ep, &msg, FI_COMPLETION));
    POST(fi_fetch_atomic(s.ep, ones, 2, NULL, old[0], NULL, THERE(0), FI_UINT32, FI_SUM,
                         &contexts[3]));
    POST(fi_fetch_atomicv(s.ep, &one, NULL, 1, &(struct fi_ioc){old[1], 2}, NULL, 1, THERE(0),
                          FI_UINT32, FI_SUM, &contexts[4]));
    msg.context = &contexts[5];
    POST(fi_fetch_atomicmsg(s.ep, &msg, &(struct fi_ioc){old[2], 2}, NULL, 1, FI_COMPLETION));
    POST(fi_compare_atomic(s.ep, ones, 2, NULL, sevens, NULL, old[3], NULL, THERE(0), FI_UINT32,
                           FI_CSWAP, &contexts[6]));
    POST(fi_compare_atomicv(s.ep, &seven, NULL, 1, &one, NULL, 1, &(struct fi_ioc){old[4], 2}, NULL,
                            1, THERE(0), FI_UINT32, FI_CSWAP, &contexts[7]));
    msg.context = &contexts[8];
    msg.op = FI_CSWAP;
    POST(fi_compare_atomicmsg(s.ep, &msg, &seven, NULL, 1, &(struct fi_ioc){old[5], 2}, NULL, 1,
                              FI_COMPLETION));
    await(9);
    static const uint32_t expected[] = {4, 5, 6, 7, 1, 7};
    for (int i = 0; i < 6; i++)
        EXPECT(old[i][0] == expected[i] && old[i][1] == expected[i]);
    end();
}

SCENARIO(landed_by_delivery_complete)
{
    begin_exposed(0, 0);
    write_with(FI_DELIVERY_COMPLETE, 0, 4, &contexts[0]);
    write_with(FI_DELIVERY_COMPLETE, 4, 4, &contexts[1]);
    await(2);
    /* libfabric 2's tcp reads nothing behind a message with no receive, not even an answer. */
    rl_boot_barrier();
    pass_notice();
    expect_from_left(0, 8);
    end();
}

SCENARIO(landed_by_ordering)
{
    begin_exposed(0, FI_ORDER_SAW);
    POST(fi_inject_write(s.ep, words, 32, THERE(0)));
    pass_notice();
    expect_from_left(0, 4);
    end();
}

SCENARIO(landed_by_fence)
{
    begin_exposed(FI_FENCE, 0);
    POST(fi_inject_write(s.ep, words, 32, THERE(0)));
    write_with(FI_FENCE | FI_DELIVERY_COMPLETE, 4, 4, &contexts[0]);
    await(1);
    pass_notice();
    expect_from_left(0, 8);
    end();
}

/* The notice itself is fenced, so nobody need read a completion first. */
SCENARIO(told_behind_fence)
{
    begin_exposed(FI_FENCE, 0);
    POST(fi_inject_write(s.ep, words, 32, THERE(0)));
    char notice;
    const struct iovec text = {"!", 1};
    POST(fi_recv(s.ep, &notice, 1, NULL, FI_ADDR_UNSPEC, &contexts[0]));
    POST(fi_sendmsg(s.ep, &(struct fi_msg){&text, NULL, 1, RIGHT, &contexts[1], 0},
                    FI_COMPLETION | FI_FENCE | FI_DELIVERY_COMPLETE));
    await(2);
    expect_from_left(0, 4);
    end();
}

/* Ranks 1 and 2 write the same words in turn. Under --strict, rank 2 is refused in rank 1's turn.
 */
SCENARIO(refused_in_anothers_turn)
{
    begin_exposed(0, 0);
    right = 0;
    if (rank == 2)
        EXPECT(fi_inject_write(s.ep, words, 32, THERE(0)) == -FI_EAGAIN);
    for (int turn = 1; turn <= 2; turn++) {
        if (rank == turn) {
            write_with(FI_DELIVERY_COMPLETE, 0, 4, &contexts[0]);
            await(1);
        }
        rl_boot_barrier();
    }
    end();
}

/* The target watches the word change. */
SCENARIO(watched)
{
    begin_exposed(0, 0);
    POST(fi_inject_write(s.ep, &words[1], 8, THERE(1)));
    while (__atomic_load_n(&memory[1], __ATOMIC_ACQUIRE) == 0)
        fi_cq_read(s.cq, NULL, 0);
    end();
}

SCENARIO(landed_by_remote_data)
{
    begin_exposed(0, 0);
    POST(fi_inject_writedata(s.ep, words, 32, 9, THERE(0)));
    EXPECT(await(1).data == 9);
    expect_from_left(0, 4);
    end();
}

static void end_with(struct fid_cntr *counter)
{
    rl_boot_barrier();
    rl_station_serve(NULL);
    EXPECT(fi_close(&s.ep->fid) == 0 && fi_close(&counter->fid) == 0);
    s.ep = NULL;
    end();
}

SCENARIO(landed_by_counter)
{
    struct fid_cntr *counter;
    choose(FI_MSG | FI_RMA | FI_RMA_EVENT, 0);
    open_by_hand(FI_CQ_FORMAT_TAGGED, 0, &counter, FI_REMOTE_WRITE);
    expose(FI_REMOTE_WRITE);
    POST(fi_inject_write(s.ep, words, 32, THERE(0)));
    while (fi_cntr_read(counter) == 0)
        continue;
    expect_from_left(0, 4);
    end_with(counter);
}

/* Providers differ on whether this counts as a write, and the count must be followed either way. */
SCENARIO(fetch_beside_counter)
{
    struct fid_cntr *counter;
    choose(FI_MSG | FI_RMA | FI_ATOMIC | FI_RMA_EVENT, 0);
    open_by_hand(FI_CQ_FORMAT_TAGGED, 0, &counter, FI_REMOTE_WRITE);
    expose(FI_REMOTE_READ | FI_REMOTE_WRITE);
    POST(fi_fetch_atomic(s.ep, &words[1], 1, NULL, &words[9], NULL, THERE(9), FI_UINT64, FI_SUM,
                         &contexts[0]));
    await(1);
    rl_boot_barrier();
    const uint64_t before = fi_cntr_read(counter);
    rl_boot_barrier();
    POST(fi_inject_write(s.ep, words, 32, THERE(0)));
    while (fi_cntr_read(counter) == before)
        continue;
    expect_from_left(0, 4);
    end_with(counter);
}

/* No send has an entry, so the counter alone says when the buffer and the context are free. */
SCENARIO(counted_sends)
{
    struct fid_cntr *counter;
    choose(FI_MSG, 0);
    open_by_hand(FI_CQ_FORMAT_TAGGED, FI_SELECTIVE_COMPLETION, &counter, FI_SEND);
    for (uint64_t i = 1; i <= 20; i++) {
        POST(fi_recv(s.ep, memory, 8, NULL, FI_ADDR_UNSPEC, &contexts[0]));
        POST(fi_send(s.ep, &i, 8, NULL, RIGHT, &contexts[1]));
        EXPECT(fi_cntr_wait(counter, i, -1) == 0);
        EXPECT(await(1).op_context == &contexts[0] && memory[0] == i);
    }
    end_with(counter);
}

/* One counter tells of a write's landing, of a read and of a receive, and is set back each time. */
SCENARIO(all_by_counter)
{
    struct fid_cntr *counter;
    choose(FI_MSG | FI_RMA, 0);
    open_by_hand(FI_CQ_FORMAT_TAGGED, 0, &counter, FI_READ | FI_WRITE | FI_RECV);
    expose(FI_REMOTE_READ | FI_REMOTE_WRITE);
    for (uint64_t round = 0, back, notice; round < 3; round++) {
        EXPECT(fi_cntr_set(counter, 0) == 0);
        rl_boot_barrier();
        write_with(FI_DELIVERY_COMPLETE, 0, 4, &contexts[0]);
        POST(fi_read(s.ep, &back, 8, NULL, THERE(8), &contexts[1]));
        while (fi_cntr_read(counter) < 2)
            fi_cq_read(s.cq, NULL, 0);
        words[0] += back;
        rl_boot_barrier();
        POST(fi_recv(s.ep, &notice, 8, NULL, FI_ADDR_UNSPEC, &contexts[2]));
        POST(fi_inject(s.ep, &round, 8, RIGHT));
        while (fi_cntr_read(counter) < 3)
            fi_cq_read(s.cq, NULL, 0);
        EXPECT(notice == round);
        expect_from_left(0, 4);
        await(3);
    }
    end_with(counter);
}

/* Without FI_CONTEXT a context is any value at all. The entries are small, and come in batches. */
SCENARIO(plain_contexts)
{
    choose(FI_MSG, 0);
    s.info->mode &= ~FI_CONTEXT;
    open_by_hand(FI_CQ_FORMAT_CONTEXT, 0, NULL, 0);
    for (int i = 0; i < 8; i++)
        POST(fi_recv(s.ep, &memory[i], 8, NULL, FI_ADDR_UNSPEC, words));
    for (int i = 0; i < 8; i++)
        POST(fi_send(s.ep, &words[i], 8, NULL, RIGHT, NULL));
    int receives = 0;
    for (ssize_t left_over = 16, found; left_over > 0; left_over -= found > 0 ? found : 0) {
        struct fi_cq_entry entries[16];
        found = fi_cq_sread(s.cq, entries, left_over, NULL, 100);
        for (ssize_t i = 0; i < found; i++)
            receives += entries[i].op_context == words;
    }
    EXPECT(receives == 8);
    expect_from_left(0, 8);
    end();
}

/* One receive is cancelled, and one is left for the closing endpoint to discard. */
SCENARIO(spare_receives)
{
    begin(FI_MSG);
    struct fi_cq_tagged_entry entry;
    struct fi_cq_err_entry error = {0};
    for (int i = 0; i < 2; i++)
        POST(fi_recv(s.ep, &memory[i], 8, NULL, FI_ADDR_UNSPEC, &contexts[i]));
    fi_cancel(&s.ep->fid, &contexts[1]);
    while (fi_cq_read(s.cq, &entry, 1) != -FI_EAVAIL)
        continue;
    EXPECT(fi_cq_readerr(s.cq, &error, 0) == 1 && error.op_context == &contexts[1]);
    memory[1] = 1;
    end();
}

/* One context has three entries. */
SCENARIO(multi_receive)
{
    begin(FI_MSG | FI_MULTI_RECV);
    static uint64_t room[8192];
    const struct iovec all = {room, sizeof room};
    POST(fi_recvmsg(s.ep, &(struct fi_msg){&all, NULL, 1, FI_ADDR_UNSPEC, contexts, 0},
                    FI_COMPLETION | FI_MULTI_RECV));
    for (int i = 0; i < 3; i++)
        POST(fi_inject(s.ep, &words[i], 8, RIGHT));
    for (int i = 0; i < 3; i++) {
        const struct fi_cq_tagged_entry entry = await(1);
        EXPECT(entry.op_context == contexts && *(uint64_t *)entry.buf == 100 * (uint64_t)left + i);
    }
    end();
}

/* A message that is taken in either of these ways orders a write like any other. */
SCENARIO(told_by_multi_receive_and_claim)
{
    begin_exposed(FI_TAGGED | FI_MULTI_RECV, FI_ORDER_SAW);
    static uint64_t room[8192];
    const struct iovec all = {room, sizeof room}, word = {&words[9], 8};
    POST(fi_recvmsg(s.ep, &(struct fi_msg){&all, NULL, 1, FI_ADDR_UNSPEC, contexts, 0},
                    FI_COMPLETION | FI_MULTI_RECV));
    POST(fi_inject_write(s.ep, words, 32, THERE(0)));
    POST(fi_inject(s.ep, words, 8, RIGHT));
    await(1);
    expect_from_left(0, 4);
    rl_boot_barrier();
    POST(fi_inject_write(s.ep, &words[4], 32, THERE(4)));
    POST(fi_tinject(s.ep, words, 8, RIGHT, 5));
    const struct fi_msg_tagged wanted = {&word, NULL, 1, FI_ADDR_UNSPEC, 5, 0, &contexts[1], 0};
    struct fi_cq_tagged_entry entry;
    for (ssize_t found = 0; found != 1;) {
        POST(fi_trecvmsg(s.ep, &wanted, FI_COMPLETION | FI_PEEK | FI_CLAIM));
        while ((found = fi_cq_read(s.cq, &entry, 1)) == -FI_EAGAIN)
            continue;
        EXPECT(found == 1 || fi_cq_readerr(s.cq, &(struct fi_cq_err_entry){0}, 0) == 1);
    }
    POST(fi_trecvmsg(s.ep, &wanted, FI_COMPLETION | FI_CLAIM));
    await(1);
    expect_from_left(4, 4);
    end();
}

/* Before version 1.5, tcp too took virtual addresses. Without the bit, shm takes offsets. */
SCENARIO(other_addressing)
{
    struct fi_info *hints = rl_ofi_hints(FI_MSG | FI_RMA);
    const bool is_old = strcmp(getenv("FI_PROVIDER"), "tcp") == 0;
    hints->domain_attr->mr_mode = 0;
    choose(FI_MSG | FI_RMA, 0);
    fi_freeinfo(s.info);
    EXPECT(fi_getinfo(is_old ? FI_VERSION(1, 4) : RL_OFI_VERSION, NULL, NULL, 0, hints, &s.info) ==
           0);
    fi_freeinfo(hints);
    EXPECT(rl_station_open(&s) == RL_OK && rl_station_meet(&s) == RL_OK);
    expose(FI_REMOTE_WRITE);
    uint64_t own = is_old ? (uintptr_t)memory : 0, starts[8];
    rl_boot_exchange(&own, sizeof own, starts);
    doors[right].start = starts[right];
    write_with(FI_DELIVERY_COMPLETE, 2, 4, &contexts[0]);
    await(1);
    rl_boot_barrier();
    expect_from_left(2, 4);
    end();
}

static void close_station(void)
{
    rl_station_close(&s);
}

SCENARIO(closed_at_exit)
{
    atexit(close_station);
    begin(FI_MSG);
    rl_boot_stop();
}

/* A refused message is kept as a copy, and sent only after a long while of other work. */
SCENARIO(backlog)
{
    begin(FI_MSG);
    POST(fi_recv(s.ep, memory, 32, NULL, FI_ADDR_UNSPEC, &contexts[0]));
    if (fi_inject(s.ep, words, 32, RIGHT) == -FI_EAGAIN) {
        memcpy(&words[8], words, 32);
        sleep(2);
        POST(fi_inject(s.ep, &words[8], 32, RIGHT));
    }
    await(1);
    expect_from_left(0, 4);
    end();
}

/* Prints which of a loop's calls are turned away, once the connection stands. */
SCENARIO(refusals)
{
    begin(FI_MSG);
    pass_notice();
    for (int i = 0; i < WORDS; i++) {
        POST(fi_recv(s.ep, memory, 8, NULL, FI_ADDR_UNSPEC, &contexts[0]));
        if (fi_inject(s.ep, &words[i], 8, RIGHT) == -FI_EAGAIN) {
            printf("refused %d, ", i);
            POST(fi_inject(s.ep, &words[i], 8, RIGHT));
        }
        await(1);
    }
    puts("done");
    end();
}

static void *send_all(void *unused)
{
    for (int i = 0; i < WORDS / 2; i++)
        POST(fi_send(s.ep, &words[i], 8, NULL, RIGHT, &contexts[WORDS / 2 + i]));
    return unused;
}

/* One thread reads the completions of what another starts. */
SCENARIO(threads)
{
    begin(FI_MSG);
    EXPECT(s.info->domain_attr->threading == FI_THREAD_SAFE);
    pthread_t sender;
    for (int i = 0; i < WORDS / 2; i++)
        POST(fi_recv(s.ep, &memory[i], 8, NULL, FI_ADDR_UNSPEC, &contexts[i]));
    EXPECT(pthread_create(&sender, NULL, send_all, NULL) == 0);
    await(WORDS);
    pthread_join(sender, NULL);
    expect_from_left(0, WORDS / 2);
    end();
}

SCENARIO(scalable)
{
    begin(FI_MSG);
    struct fid_ep *scalable_ep;
    EXPECT(fi_scalable_ep(s.domain, s.info, &scalable_ep, NULL) == 0);
    EXPECT(fi_close(&scalable_ep->fid) == 0);
    end();
}
