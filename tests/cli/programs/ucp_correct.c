/* Correct UCP programs, which must pass with no finding. All are for two ranks or more. */
#include "ucp_world.h"

#include <netinet/in.h>
#include <pthread.h>
#include <stdbool.h>

static const ucp_request_param_t whole = {.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
                                          .flags = UCP_STREAM_RECV_FLAG_WAITALL};

/* To the right: 100 + 200 + 300 bytes in three messages, a put of 16, a get of 24, atomics of 12.
 */
SCENARIO(one_of_each)
{
    begin(EVERYTHING);
    struct region region = open_region(64, 0);
    static char out[300], in[300];
    size_t length;
    ucp_dt_iov_t parts[] = {{out, 60}, {out + 60, 40}};
    const ucp_request_param_t gathered = {.op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE,
                                          .datatype = ucp_dt_make_iov()};
    void *sent = ucp_tag_send_nbx(to[right], parts, 2, 7, &gathered);
    OK(finish(ucp_tag_recv_nbx(worker, in, sizeof in, 0, 0, &plain)));
    OK(finish(sent));
    sent = ucp_stream_send_nbx(to[right], out, 200, &plain);
    OK(finish(ucp_stream_recv_nbx(to[left], in, 200, &length, &whole)));
    OK(finish(sent));
    sent = ucp_tag_send_sync_nbx(to[right], out, 300, 8, &plain);
    ucp_tag_recv_info_t info;
    ucp_tag_message_h message;
    while ((message = ucp_tag_probe_nb(worker, 8, ALL_BITS, 1, &info)) == NULL)
        ucp_worker_progress(worker);
    OK(finish(ucp_tag_msg_recv_nbx(worker, in, info.length, message, &plain)));
    OK(finish(sent));

    uint64_t two[2] = {1, 2}, three[3], one = 1, old = 9;
    uint32_t narrow = 1;
    PUT(region, right, 0, two);
    OK(ucp_worker_fence(worker));
    GET(region, right, 0, three);
    const ucp_request_param_t fetching = atomic_on(8, &old), posting = atomic_on(4, NULL);
    OK(finish(ucp_atomic_op_nbx(to[right], UCP_ATOMIC_OP_ADD, &one, 1, region.at[right] + 32,
                                region.key[right], &fetching)));
    OK(finish(ucp_atomic_op_nbx(to[right], UCP_ATOMIC_OP_ADD, &narrow, 1, region.at[right] + 40,
                                region.key[right], &posting)));
    OK(finish(ucp_worker_flush_nbx(worker, &plain)));
    BARRIER();
    EXPECT(three[1] == 2 && old == 0 && region.own[4] == 1 && region.own[5] == 1);
    close_region(&region);
    end();
}

static int callbacks;

static void on_sent(void *request, ucs_status_t status)
{
    OK(status);
    callbacks++;
    ucp_request_free(request);
}

static void on_received(void *request, ucs_status_t status, ucp_tag_recv_info_t *info)
{
    (void)request;
    EXPECT(status == UCS_OK && info->sender_tag == 5 && info->length == 8);
    callbacks++;
}

/* To the right: 3 messages, 3 puts and 3 gets of 8 bytes each, and 4 atomics. */
SCENARIO(older_calls)
{
    begin(EVERYTHING);
    struct region region = open_region(64, 0);
    const uint64_t at = region.at[right], mine = 10 + rank;
    ucp_rkey_h key = region.key[right];
    uint64_t got[3], old;
    int due = 0;
    for (int i = 0; i < 3; i++) {
        due += 1 + UCS_PTR_IS_PTR(
                       ucp_tag_send_nb(to[right], &mine, 1, ucp_dt_make_contig(8), 5, on_sent));
        OK(finish(
            ucp_tag_recv_nb(worker, &old, 8, ucp_dt_make_contig(1), 5, ALL_BITS, on_received)));
        EXPECT(old == 10U + left);
    }
    EXPECT(ucp_put_nbi(to[right], &mine, 8, at, key) >= UCS_OK);
    OK(ucp_put(to[right], &mine, 8, at + 8, key));
    due += UCS_PTR_IS_PTR(ucp_put_nb(to[right], &mine, 8, at + 16, key, on_sent));
    OK(ucp_ep_flush(to[right]));
    EXPECT(ucp_get_nbi(to[right], &got[0], 8, at, key) >= UCS_OK);
    OK(ucp_get(to[right], &got[1], 8, at + 8, key));
    due += UCS_PTR_IS_PTR(ucp_get_nb(to[right], &got[2], 8, at + 16, key, on_sent));
    OK(ucp_worker_flush(worker));
    EXPECT(got[0] == mine && got[1] == mine && got[2] == mine);
    OK(ucp_atomic_post(to[right], UCP_ATOMIC_POST_OP_ADD, 5, 8, at + 24, key));
    OK(ucp_atomic_fadd64(to[right], 1, at + 24, key, &old));
    EXPECT(old == 5);
    OK(ucp_atomic_cswap64(to[right], 6, 40, at + 24, key, &old));
    EXPECT(old == 6);
    OK(ucp_atomic_swap64(to[right], 0, at + 24, key, &old));
    EXPECT(old == 40);
    OK(ucp_worker_flush(worker));
    while (callbacks < due)
        ucp_worker_progress(worker);
    close_region(&region);
    end();
}

/* Rank 0 writes 100 words to rank 1, in `rounds` rounds, and each way of saying so is right. */
enum telling {
    FENCE_THEN_FLAG,
    FLUSH_THEN_FLAG,
    FENCE_THEN_MESSAGE,
    FLUSH_THEN_MESSAGE,
    FLUSH_THEN_BARRIER,
    TELLINGS
};

static void write_and_tell(struct region *region, enum telling how, uint64_t round)
{
    uint64_t data[100];
    for (int i = 0; i < 100; i++)
        data[i] = round;
    PUT(*region, 1, 16, data);
    if (how == FLUSH_THEN_BARRIER)
        PUT(*region, 1, 8, round); /* a count that is data, not a flag */
    if (how == FENCE_THEN_FLAG || how == FENCE_THEN_MESSAGE)
        OK(ucp_worker_fence(worker));
    else
        FLUSH(1);
    if (how <= FLUSH_THEN_FLAG)
        PUT(*region, 1, 0, round);
    else if (how <= FLUSH_THEN_MESSAGE)
        SEND(1, 0, round);
}

SCENARIO(ordered_writes)
{
    begin(EVERYTHING);
    struct region region = open_region(816, 0);
    for (uint64_t round = 1, word; round <= 3 * TELLINGS; round++) {
        const enum telling how = (round - 1) % TELLINGS;
        if (rank == 0)
            write_and_tell(&region, how, round);
        while (rank == 1 && how <= FLUSH_THEN_FLAG && region.own[0] != round)
            ucp_worker_progress(worker);
        if (rank == 1 && (how == FENCE_THEN_MESSAGE || how == FLUSH_THEN_MESSAGE))
            RECEIVE(0, word);
        if (how == FLUSH_THEN_BARRIER)
            BARRIER();
        EXPECT(rank != 1 || (region.own[2] == round && region.own[101] == round));
        BARRIER();
    }
    close_region(&region);
    end();
}

/* Each put is its own flag, and none is flushed. */
SCENARIO(polled_puts)
{
    begin(EVERYTHING);
    struct region region = open_region(8, 0);
    for (uint64_t ball = 1; rank < 2 && ball <= 200; ball++) {
        if (ball % 2 == (uint64_t)rank)
            PUT(region, 1 - rank, 0, ball);
        else
            while (region.own[0] != ball)
                ucp_worker_progress(worker);
    }
    close_region(&region);
    end();
}

/* Telling another rank says nothing to the target. Needs three ranks. */
SCENARIO(message_to_a_third)
{
    begin(EVERYTHING);
    struct region region = open_region(8, 0);
    uint64_t word = 3;
    if (rank == 0) {
        PUT(region, 1, 0, word);
        SEND(2, 0, word);
        FLUSH(1);
    } else if (rank == 2) {
        RECEIVE(0, word);
    }
    close_region(&region);
    end();
}

/* UCX 1.13 by itself leaves `info` as it was. */
SCENARIO(receive_at_once)
{
    begin(UCP_FEATURE_TAG);
    for (uint64_t tag = 1, word = 0; tag <= 4; tag++) {
        void *sent = ucp_tag_send_nbx(to[right], &tag, sizeof tag, tag, &plain);
        ucp_tag_recv_info_t info;
        while (ucp_tag_probe_nb(worker, tag, ALL_BITS, 0, &info) == NULL)
            ucp_worker_progress(worker);
        info = (ucp_tag_recv_info_t){0};
        const ucp_request_param_t param = {.op_attr_mask = UCP_OP_ATTR_FIELD_RECV_INFO,
                                           .recv_info.tag_info = &info};
        void *request = ucp_tag_recv_nbx(worker, &word, sizeof word, tag, ALL_BITS, &param);
        while (request != NULL && ucp_tag_recv_request_test(request, &info) == UCS_INPROGRESS)
            ucp_worker_progress(worker);
        OK(finish(request));
        OK(finish(sent));
        EXPECT(word == tag && info.sender_tag == tag && info.length == sizeof word);
    }
    uint64_t never;
    void *request = ucp_tag_recv_nbx(worker, &never, sizeof never, 99, ALL_BITS, &plain);
    ucp_request_cancel(worker, request);
    EXPECT(finish(request) == UCS_ERR_CANCELED);
    end();
}

static ucs_status_t on_question(void *count, const void *header, size_t header_length, void *data,
                                size_t length, const ucp_am_recv_param_t *param)
{
    (void)header, (void)data;
    EXPECT(header_length == 4 && length == 12);
    void *request = ucp_am_send_nbx(param->reply_ep, 2, NULL, 0, "answer", 6, &plain);
    if (UCS_PTR_IS_PTR(request))
        ucp_request_free(request);
    ++*(int *)count;
    return UCS_OK;
}

static ucs_status_t on_answer(void *count, void *data, size_t length, ucp_ep_h reply,
                              unsigned flags)
{
    (void)reply, (void)flags;
    EXPECT(length == 6 && memcmp(data, "answer", 6) == 0);
    ++*(int *)count;
    return UCS_OK;
}

/* Rank 1 sends 16 bytes to rank 0, which has made no endpoint, and gets 6 back. */
SCENARIO(active_reply)
{
    int heard = 0;
    make_worker(UCP_FEATURE_AM);
    set_handler(on_question, &heard, 0);
    OK(ucp_worker_set_am_handler(worker, 2, on_answer, &heard, UCP_AM_FLAG_WHOLE_MSG));
    connect_to(0, rank == 1 ? 0 : -1);
    const ucp_request_param_t with_reply = {.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
                                            .flags = UCP_AM_SEND_FLAG_REPLY};
    if (rank == 1)
        OK(finish(ucp_am_send_nbx(to[0], 1, "head", 4, "twelve bytes", 12, &with_reply)));
    while (rank < 2 && heard == 0)
        ucp_worker_progress(worker);
    end();
}

static void on_client(ucp_conn_request_h request, void *count)
{
    const ucp_ep_params_t params = {.field_mask = UCP_EP_PARAM_FIELD_CONN_REQUEST,
                                    .conn_request = request};
    OK(ucp_ep_create(worker, &params, &to[++*(int *)count]));
}

/* Every other rank connects to rank 0 by its port, and 8 bytes go each way. */
SCENARIO(client_server)
{
    make_worker(UCP_FEATURE_STREAM);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const ucs_sock_addr_t socket = {(struct sockaddr *)&address, sizeof address};
    ucp_listener_h listener = NULL;
    int clients = 0;
    if (rank == 0) {
        OK(ucp_listener_create(
            worker,
            &(ucp_listener_params_t){.field_mask = UCP_LISTENER_PARAM_FIELD_SOCK_ADDR |
                                                   UCP_LISTENER_PARAM_FIELD_CONN_HANDLER,
                                     .sockaddr = socket,
                                     .conn_handler = {on_client, &clients}},
            &listener));
        ucp_listener_attr_t bound = {.field_mask = UCP_LISTENER_ATTR_FIELD_SOCKADDR};
        OK(ucp_listener_query(listener, &bound));
        memcpy(&address, &bound.sockaddr, sizeof address);
    }
    MPI_Bcast(&address, sizeof address, MPI_BYTE, 0, WORLD);
    if (rank != 0)
        OK(ucp_ep_create(worker,
                         &(ucp_ep_params_t){.field_mask = UCP_EP_PARAM_FIELD_SOCK_ADDR |
                                                          UCP_EP_PARAM_FIELD_FLAGS,
                                            .flags = UCP_EP_PARAMS_FLAGS_CLIENT_SERVER,
                                            .sockaddr = socket},
                         &to[0]));
    while (rank == 0 && clients < size - 1)
        ucp_worker_progress(worker);
    for (int peer = 0; peer < size; peer++) {
        uint64_t word = 0;
        size_t length;
        if (to[peer] == NULL)
            continue;
        OK(finish(ucp_stream_send_nbx(to[peer], &word, sizeof word, &plain)));
        OK(finish(ucp_stream_recv_nbx(to[peer], &word, sizeof word, &length, &whole)));
    }
    if (rank == 0)
        ucp_listener_destroy(listener);
    end();
}

SCENARIO(sleeps_until_woken)
{
    begin(UCP_FEATURE_TAG | UCP_FEATURE_WAKEUP);
    for (int round = 0, got; round < 4; round++) {
        void *requests[] = {ucp_tag_recv_nbx(worker, &got, sizeof got, 1, ALL_BITS, &plain),
                            ucp_tag_send_nbx(to[right], &rank, sizeof rank, 1, &plain)};
        for (int i = 0; i < 2; i++) {
            while (requests[i] != NULL && ucp_request_check_status(requests[i]) == UCS_INPROGRESS)
                if (ucp_worker_progress(worker) == 0)
                    OK(ucp_worker_wait(worker));
            OK(finish(requests[i]));
        }
        EXPECT(got == left);
    }
    end();
}

static struct region kept;

static void tidy_up(void)
{
    for (int peer = 0; peer < size; peer++)
        ucp_rkey_destroy(kept.key[peer]);
    ucp_mem_unmap(context, kept.memory);
}

SCENARIO(tidies_at_exit)
{
    atexit(tidy_up);
    begin(UCP_FEATURE_RMA);
    kept = open_region(8, 0);
    BARRIER();
}

static void *exchange_many(void *tag)
{
    for (int i = 0, got; i < 200; i++) {
        void *sent = ucp_tag_send_nbx(to[right], &i, sizeof i, (uintptr_t)tag, &plain);
        RECEIVE((uintptr_t)tag, got);
        OK(finish(sent));
        EXPECT(got == i);
    }
    return NULL;
}

/* 600 messages to the right, from three threads on one worker. */
SCENARIO(shared_worker)
{
    OK(ucp_init(
        &(ucp_params_t){.field_mask = UCP_PARAM_FIELD_FEATURES, .features = UCP_FEATURE_TAG}, NULL,
        &context));
    OK(ucp_worker_create(context,
                         &(ucp_worker_params_t){.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                                .thread_mode = UCS_THREAD_MODE_MULTI},
                         &worker));
    connect_to(0, size - 1);
    pthread_t threads[3];
    for (uintptr_t i = 0; i < 3; i++)
        EXPECT(pthread_create(&threads[i], NULL, exchange_many, (void *)i) == 0);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    end();
}

/* For Open MPI on UCX: 10 messages of 4 bytes from rank 0 to rank 1, and one by UCP beside them. */
SCENARIO(beside_mpi)
{
    begin(UCP_FEATURE_TAG);
    int word = 0;
    for (int i = 0; i < 10; i++) {
        if (rank == 0)
            MPI_Send(&i, 1, MPI_INT, 1, 0, WORLD);
        else if (rank == 1)
            MPI_Recv(&word, 1, MPI_INT, 0, 0, WORLD, IGNORE);
    }
    if (rank == 0)
        SEND(1, 0, word);
    else if (rank == 1)
        RECEIVE(0, word);
    end();
}

/* A stream's receives may be short, and each of these deals with that. */
SCENARIO(short_reads)
{
    begin(UCP_FEATURE_STREAM);
    static char zeros[64];
    char unset[64], preset[64];
    char *const buffers[] = {zeros, unset, preset};
    memset(preset, '#', sizeof preset);
    for (int i = 0; i < 3; i++) {
        void *sent = ucp_stream_send_nbx(to[right], "twelve bytes", 12, &plain);
        for (size_t got = 0, length; got < 12; got += length) {
            void *request =
                ucp_stream_recv_nbx(to[left], buffers[i] + got, 12 - got, &length, &plain);
            while (request != NULL &&
                   ucp_stream_recv_request_test(request, &length) == UCS_INPROGRESS)
                ucp_worker_progress(worker);
            OK(finish(request));
            EXPECT(got + length == 12 || (i == 0 ? zeros[11] == 0 : preset[11] == '#'));
        }
        OK(finish(sent));
        EXPECT(memcmp(buffers[i], "twelve bytes", 12) == 0);
    }
    end();
}

struct arrival {
    void *data;
    size_t length;
};

static ucs_status_t keep(void *argument, const void *header, size_t header_length, void *data,
                         size_t length, const ucp_am_recv_param_t *param)
{
    EXPECT(header_length == 4 && memcmp(header, "head", 4) == 0);
    *(struct arrival *)argument = (struct arrival){data, length};
    EXPECT(param->recv_attr & (UCP_AM_RECV_ATTR_FLAG_DATA | UCP_AM_RECV_ATTR_FLAG_RNDV));
    return UCS_INPROGRESS;
}

/* Data may outlive its handler: until it is released or fetched, and by rendezvous. */
SCENARIO(data_kept)
{
    begin(UCP_FEATURE_AM);
    static char out[1 << 20] = "first", in[sizeof out];
    struct arrival arrival;
    set_handler(keep, &arrival, UCP_AM_FLAG_PERSISTENT_DATA);
    for (int round = 0; round < 3; round++) {
        arrival.length = 0;
        BARRIER();
        void *sent =
            ucp_am_send_nbx(to[right], 1, "head", 4, out, round < 2 ? 64 : sizeof out, &plain);
        while (arrival.length == 0)
            ucp_worker_progress(worker);
        if (round == 0) {
            EXPECT(strcmp(arrival.data, "first") == 0);
            ucp_am_data_release(worker, arrival.data);
        } else {
            in[0] = 0;
            OK(finish(ucp_am_recv_data_nbx(worker, arrival.data, in, arrival.length, &plain)));
            EXPECT(strcmp(in, "first") == 0);
        }
        OK(finish(sent));
    }
    end();
}

/* Where UCP gives a pointer, a store through it and a flag are as good as a put and a fence. */
SCENARIO(direct_stores)
{
    begin(EVERYTHING);
    struct region region = open_region(16, 0);
    volatile uint64_t *theirs;
    const bool is_direct =
        ucp_rkey_ptr(region.key[right], region.at[right], (void **)&theirs) == UCS_OK;
    BARRIER();
    if (is_direct) {
        theirs[0] = 5;
        __atomic_store_n(&theirs[1], 1, __ATOMIC_RELEASE);
        while (__atomic_load_n(&region.own[1], __ATOMIC_ACQUIRE) == 0)
            ucp_worker_progress(worker);
        EXPECT(region.own[0] == 5);
    }
    close_region(&region);
    end();
}

SCENARIO(shared_files)
{
    begin(EVERYTHING);
    FILE *maps = fopen("/proc/self/maps", "r");
    int files = 0;
    for (char line[BLOB]; fgets(line, sizeof line, maps) != NULL;) {
        if (strstr(line, "ucx_shm_posix") == NULL)
            continue;
        files++;
        EXPECT(strstr(line, getenv("RANKLAB_SHARED_DIR")) != NULL);
    }
    fclose(maps);
    EXPECT(files > 0);
    end();
}

/* The low bits of a tag are its sender's rank. Only the first round's receives mask them out. */
SCENARIO(whoever_comes)
{
    begin(EVERYTHING);
    for (int round = 0, word; round < 2; round++) {
        const ucp_tag_t base = (ucp_tag_t)round << 8, mask = round == 0 ? ALL_BITS << 8 : ALL_BITS;
        if (rank > 0)
            OK(finish(ucp_tag_send_nbx(to[0], &rank, sizeof rank, base + rank, &plain)));
        for (int from = 1; rank == 0 && from < size; from++)
            OK(finish(ucp_tag_recv_nbx(worker, &word, sizeof word, base + from, mask, &plain)));
    }
    end();
}
