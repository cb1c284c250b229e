/* A generated program's memory, mapped for UCP. */
#ifndef RACES_UCP_WINDOWS_H
#define RACES_UCP_WINDOWS_H

#include "ucp_messages.h"

/* Arguments: a word of a peer's window, and the options of an atomic. */
#define THERE(win, peer, at) (win).start[peer] + (at) * sizeof(word), (win).key[peer]
#define ON(type)                                                        \
    (&(ucp_request_param_t){.op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE, \
                            .datatype = ucp_dt_make_contig(sizeof(type))})
#define FETCHING(type, result)                                                               \
    (&(ucp_request_param_t){.op_attr_mask =                                                  \
                                UCP_OP_ATTR_FIELD_DATATYPE | UCP_OP_ATTR_FIELD_REPLY_BUFFER, \
                            .datatype = ucp_dt_make_contig(sizeof(type)),                    \
                            .reply_buffer = (result)})

typedef struct {
    ucp_mem_h mapping;
    word *own;
    uint64_t start[RANKS];
    ucp_rkey_h key[RANKS];
} window;

/* UCP allocates the memory if there is none. */
static inline window open_window(word *memory)
{
    static char all[RANKS][BLOB];
    window win;
    const ucp_mem_map_params_t params = {.field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS |
                                                       UCP_MEM_MAP_PARAM_FIELD_LENGTH |
                                                       UCP_MEM_MAP_PARAM_FIELD_FLAGS,
                                         .address = memory,
                                         .length = WORDS * sizeof(word),
                                         .flags = memory == NULL ? UCP_MEM_MAP_ALLOCATE : 0};
    ucp_mem_attr_t mapped = {.field_mask = UCP_MEM_ATTR_FIELD_ADDRESS};
    OK(ucp_mem_map(context, &params, &win.mapping));
    OK(ucp_mem_query(win.mapping, &mapped));
    win.own = memory == NULL ? memset(mapped.address, 0, params.length) : memory;
    share(&win.own, sizeof win.own, all);
    for (int peer = 0; peer < RANKS; peer++)
        memcpy(&win.start[peer], all[peer], sizeof(uint64_t));
    void *packed;
    size_t length;
    OK(ucp_rkey_pack(context, win.mapping, &packed, &length));
    share(packed, length, all);
    ucp_rkey_buffer_release(packed);
    for (int peer = 0; peer < RANKS; peer++)
        OK(ucp_ep_rkey_unpack(to[peer], all[peer], &win.key[peer]));
    return win;
}

static inline window allocate_window(word **memory)
{
    const window win = open_window(NULL);
    *memory = win.own;
    return win;
}

static inline void close_window(const window *win)
{
    for (int peer = 0; peer < RANKS; peer++)
        ucp_rkey_destroy(win->key[peer]);
    barrier();
    OK(ucp_mem_unmap(context, win->mapping));
}

static inline void finish(ucs_status_ptr_t *request)
{
    wait_until_done(*request);
    *request = NULL;
}

static inline void flush(int peer)
{
    wait_until_done(ucp_ep_flush_nbx(to[peer], &plain));
}

static inline word fetch_with(ucp_atomic_op_t operation, const window *win, int peer, int at,
                              word operand, word result)
{
    wait_until_done(ucp_atomic_op_nbx(to[peer], operation, &operand, 1, THERE(*win, peer, at),
                                      FETCHING(word, &result)));
    return result;
}

static inline word fetch(const window *win, int peer, int at)
{
    return fetch_with(UCP_ATOMIC_OP_ADD, win, peer, at, 0, 0);
}

static inline word swap(const window *win, int peer, int at, word value)
{
    return fetch_with(UCP_ATOMIC_OP_SWAP, win, peer, at, value, 0);
}

static inline word compare_swap(const window *win, int peer, int at, word expected, word value)
{
    return fetch_with(UCP_ATOMIC_OP_CSWAP, win, peer, at, expected, value);
}

#endif
