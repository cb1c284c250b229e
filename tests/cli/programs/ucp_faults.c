/* Mistakes in UCP programs, most for two ranks. A mark names each line to be blamed. */
#include "ucp_world.h"

static struct region region;
static uint64_t word = 7, block[100] = {7};

#define WITH_REGION(name)             \
    static void name##_body(void);    \
    SCENARIO(name)                    \
    {                                 \
        begin(EVERYTHING);            \
        region = open_region(808, 0); \
        name##_body();                \
        close_region(&region);        \
        end();                        \
    }                                 \
    static void name##_body(void)

WITH_REGION(put_then_message)
{
    if (rank == 0) {
        PUT(region, 1, 0, word); // <put_then_message>
        SEND(1, 0, word);
    } else {
        RECEIVE(0, word);
        printf("read %d\n", (int)region.own[0]); // <reader>
    }
}

static void read_block(void)
{
    if (rank == 1)
        word = region.own[1];
}

WITH_REGION(put_then_barrier)
{
    if (rank == 0)
        PUT(region, 1, 0, block); // <put_then_barrier>
    ucp_worker_fence(worker);
    BARRIER();
    read_block();
}

WITH_REGION(flush_not_awaited)
{
    void *flush = NULL;
    if (rank == 0) {
        PUT(region, 1, 0, block); // <flush_not_awaited>
        flush = ucp_ep_flush_nbx(to[1], &plain);
    }
    MPI_Barrier(WORLD);
    read_block();
    OK(finish(flush));
}

static void await_flag(void)
{
    while (rank == 1 && region.own[100] == 0)
        ucp_worker_progress(worker);
    read_block();
}

WITH_REGION(put_then_flag)
{
    if (rank == 0) {
        PUT(region, 1, 0, block); // <put_then_flag>
        PUT(region, 1, 800, word);
        FLUSH(1);
    }
    await_flag();
}

WITH_REGION(put_beside_load)
{
    if (rank == 0) {
        PUT(region, 1, 0, block); // <put_beside_load>
        FLUSH(1);
    }
    read_block();
}

WITH_REGION(direct_beside_load)
{
    uint64_t *theirs;
    OK(ucp_rkey_ptr(region.key[1], region.at[1], (void **)&theirs));
    if (rank == 0)
        theirs[1] = 1; // <direct_beside_load>
    read_block();
}

WITH_REGION(put_then_get)
{
    PUT(region, right, 0, word); // <put_then_get>
    GET(region, right, 0, word);
    FLUSH(right);
}

WITH_REGION(past_the_end)
{
    PUT(region, right, 16, block); // <past_the_end>
}

WITH_REGION(walks_past_the_end)
{
    for (int offset = 0; offset <= 808; offset += 8)
        PUT(region, right, offset, word); // <walks_past_the_end>
}

WITH_REGION(key_ends_in_loop)
{
    for (int i = 0; i < 8; i++) {
        PUT(region, right, 0, word); // <key_ends_in_loop>
        if (i == 4)
            ucp_rkey_destroy(region.key[right]);
    }
}

WITH_REGION(offset_for_address)
{
    finish(ucp_get_nbx(to[right], &word, 8, 16, region.key[right], &plain)); // <offset_for_address>
}

WITH_REGION(other_regions_key)
{
    struct region other = open_region(808, 0);
    other.key[right] = region.key[right];
    PUT(other, right, 0, word); // <other_regions_key>
}

WITH_REGION(other_ranks_key)
{
    region.key[right] = region.key[rank];
    PUT(region, right, 0, word); // <other_ranks_key>
}

WITH_REGION(unmapped)
{
    if (rank == 1)
        OK(ucp_mem_unmap(context, region.memory));
    BARRIER();
    if (rank == 0)
        GET(region, 1, 0, word); // <unmapped>
}

WITH_REGION(read_only)
{
    struct region other =
        open_region(8, UCP_MEM_MAP_PROT_LOCAL_READ | UCP_MEM_MAP_PROT_LOCAL_WRITE |
                           UCP_MEM_MAP_PROT_REMOTE_READ);
    GET(other, right, 0, word);
    PUT(other, right, 0, word); // <read_only>
}

WITH_REGION(misaligned)
{
    const ucp_request_param_t add = atomic_on(8, NULL);
    const uint64_t at = region.at[right] + 4;
    ucp_rkey_h key = region.key[right];
    ucp_atomic_op_nbx(to[right], UCP_ATOMIC_OP_ADD, &word, 1, at, key, &add); // <misaligned>
}

WITH_REGION(changed_while_sent)
{
    void *sent = ucp_tag_send_nbx(to[right], &word, 8, 0, &plain);
    word++; // <changed_while_sent>
    RECEIVE(0, block);
    finish(sent);
}

static void *put_a_local(void)
{
    const uint64_t local = 1, at = region.at[right];
    return ucp_put_nbx(to[right], &local, 8, at, region.key[right], &plain); // <gone_while_put>
}

WITH_REGION(gone_while_put)
{
    finish(put_a_local());
}

WITH_REGION(read_before_get)
{
    void *got = ucp_get_nbx(to[right], block, 16, region.at[right], region.key[right], &plain);
    word = block[rank]; // <read_before_get>
    finish(got);
}

WITH_REGION(last_piece_changed)
{
    ucp_dt_iov_t pieces[100];
    for (int i = 0; i < 100; i++)
        pieces[i] = (ucp_dt_iov_t){&block[i], 4};
    ucp_tag_send_nbx(to[right], pieces, 100, 0,
                     &(ucp_request_param_t){.op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE,
                                            .datatype = ucp_dt_make_iov()});
    ((uint32_t *)&block[99])[1] = 0;
    block[99] = 0; // <last_piece_changed>
}

WITH_REGION(receives_overlap)
{
    ucp_tag_recv_nbx(worker, block, 16, 1, ALL_BITS, &plain);
    ucp_tag_recv_nbx(worker, block + 1, 16, 2, ALL_BITS, &plain); // <receives_overlap>
}

WITH_REGION(header_changed)
{
    ucp_am_send_nbx(to[right], 1, &word, sizeof word, NULL, 0, &plain);
    word++; // <header_changed>
}

static struct {
    const unsigned char *header;
    unsigned char *data;
} kept;

static ucs_status_t keep(void *status, const void *header, size_t header_length, void *data,
                         size_t length, const ucp_am_recv_param_t *param)
{
    (void)header_length, (void)length, (void)param;
    kept.header = header;
    kept.data = data;
    return *(ucs_status_t *)status;
}

static void keep_a_message(ucs_status_t status)
{
    set_handler(keep, &status, UCP_AM_FLAG_PERSISTENT_DATA);
    BARRIER();
    OK(finish(ucp_am_send_nbx(to[right], 1, &word, sizeof word, block, 16, &plain)));
    while (kept.data == NULL)
        ucp_worker_progress(worker);
}

WITH_REGION(data_kept)
{
    keep_a_message(UCS_OK);
    word = kept.data[0]; // <data_kept>
}

WITH_REGION(header_kept)
{
    keep_a_message(UCS_INPROGRESS);
    word = kept.data[0];
    word = *kept.header; // <header_kept>
}

WITH_REGION(data_released)
{
    keep_a_message(UCS_INPROGRESS);
    ucp_am_data_release(worker, kept.data);
    word = kept.data[0]; // <data_released>
}

WITH_REGION(short_read)
{
    uint64_t got[4];
    size_t length;
    OK(finish(ucp_stream_send_nbx(to[right], block, sizeof got, &plain)));
    OK(finish(ucp_stream_recv_nbx(to[left], got, sizeof got, &length, &plain)));
    word = got[3]; // <short_read>
}

WITH_REGION(leaked_request)
{
    void *got = ucp_tag_recv_nbx(worker, block, 8, 0, 0, &plain); // <leaked_request>
    SEND(right, 0, word);
    while (got != NULL && ucp_request_check_status(got) == UCS_INPROGRESS)
        ucp_worker_progress(worker);
}

SCENARIO(leaked_region)
{
    begin(EVERYTHING);
    open_region(8, 0);
    end();
}

SCENARIO(no_rma)
{
    begin(UCP_FEATURE_TAG);
    region = open_region(8, 0);
    PUT(region, right, 0, word); // <no_rma>
}

WITH_REGION(truncated)
{
    if (rank == 0)
        SEND(1, 0, block);
    else
        finish(ucp_tag_recv_nbx(worker, &word, 8, 0, 0, &plain)); // <truncated>
}

static void on_received(void *request, ucs_status_t status, const ucp_tag_recv_info_t *info,
                        void *data)
{
    (void)request, (void)status, (void)info, (void)data;
    ucp_worker_progress(worker); // <progress_in_callback>
}

WITH_REGION(progress_in_callback)
{
    const ucp_request_param_t param = {.op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK |
                                                       UCP_OP_ATTR_FLAG_NO_IMM_CMPL,
                                       .cb.recv = on_received};
    void *got = ucp_tag_recv_nbx(worker, block, 8, 0, 0, &param);
    SEND(right, 0, word);
    finish(got);
}

WITH_REGION(closed_endpoint)
{
    finish(ucp_ep_close_nbx(to[right], &plain));
    SEND(right, 0, word); // <closed_endpoint>
}

WITH_REGION(destroyed_key)
{
    ucp_rkey_destroy(region.key[right]);
    GET(region, right, 0, word); // <destroyed_key>
}

SCENARIO(destroyed_worker)
{
    begin(UCP_FEATURE_TAG);
    end();
    ucp_worker_progress(worker); // <destroyed_worker>
}

WITH_REGION(null_as_request)
{
    for (int i = 0; i < 4; i++) {
        void *request =
            ucp_put_nbx(to[right], &word, 8, region.at[right], region.key[right], &plain);
        while (ucp_request_check_status(request) == UCS_INPROGRESS) // <null_as_request>
            ucp_worker_progress(worker);
        ucp_request_free(request);
    }
}

WITH_REGION(error_as_request)
{
    ucp_request_free(UCS_STATUS_PTR(UCS_ERR_NO_RESOURCE)); // <error_as_request>
}

/* For eight ranks: each pair hangs in a way of its own. */
WITH_REGION(hangs)
{
    void *got = rank == 1 ? ucp_tag_recv_nbx(worker, &word, 8, 0, 0, &plain) : NULL;
    MPI_Barrier(WORLD);
    begin_hang();
    if (rank == 0)
        SEND(1, 0, word);
    while (got != NULL && ucp_request_check_status(got) == UCS_INPROGRESS) // <never_progresses>
        continue;
    /* This needs tcp: on shared memory the target has no part in a get. */
    if (rank == 2)
        GET(region, 3, 0, word);
    if (rank == 3)
        MPI_Barrier(WORLD); // <target_in_barrier>
    if (rank == 4)
        finish(ucp_tag_recv_nbx(worker, &word, 8, 0x20, 0xf0, &plain)); // <wrong_tag>
    if (rank == 5)
        SEND(4, 0x35, word);
    SEND(rank ^ 1, 0, word); // <both_send_first>
    RECEIVE(0, word);
}
