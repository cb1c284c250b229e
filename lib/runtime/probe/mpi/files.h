/* MPI's files. A rank records what it does to one, and lib/analysis compares the ranks. */
#ifndef RL_PROBE_MPI_FILES_H
#define RL_PROBE_MPI_FILES_H

#include "probe/mpi/watch.h"

#pragma GCC visibility push(hidden)

/* Which bytes of the file a rank's offsets stand for. */
struct rl_file_view {
    int64_t start;
    int64_t unit;          /* the bytes in one step of an offset */
    int64_t tile_bytes;    /* how many the filetype covers */
    int64_t tile_stride;   /* and its extent */
    struct rl_spans spans; /* of one tile; none if the view is not followed */
    int64_t *ends;         /* the bytes in each span and those before it */
};

/* A read or a write between its _begin and its _end. */
struct rl_split_access {
    uint32_t site;          /* 0 if there is none */
    const char *end;        /* the name of the call that ends it */
    struct rl_watch *watch; /* only in strict mode */
};

struct rl_file {
    struct rl_group *group;
    uint64_t channel; /* unknown for a handle that the probe did not see opened */
    MPI_Comm comm;    /* in strict mode, for synchronising its collectives */
    char *name;       /* NULL unless the probe follows it */
    int mode;
    uint32_t open_site;
    uint64_t turns;
    uint64_t syncs;
    bool is_atomic;
    bool has_handler; /* the program has chosen one, which hears of each error */
    bool has_had_requests;
    struct rl_file_view view;
    struct rl_split_access split;
};

/* A wrapper's call on a file. */
struct rl_file_call {
    const char *name;
    uint32_t site;
    const void *caller;
    MPI_File handle;
    struct rl_file *file; /* never NULL */
    enum rl_op_kind kind; /* a read, a write, or RL_OP_NONE */
};

struct rl_file *rl_file_of(MPI_File handle, uint32_t site);

/* Declares `call`. */
#define FILE_CALL(file_handle)                                                             \
    struct rl_file_call call = {                                                           \
        .name = __func__, .site = SITE(), .caller = RL_CALLER(), .handle = (file_handle)}; \
    call.file = rl_file_of(call.handle, call.site)

/* `alike` has what all ranks must give, by enum rl_file_text, or is NULL. */
void rl_file_collective_enter(struct rl_collective *collective, const struct rl_file_call *call,
                              const char *const alike[RL_FILE_TEXTS]);

/* No collective call may come between a _begin and its _end. */
void rl_require_no_split_access(const struct rl_file_call *call);

/* file_errors.c */

enum {
    RL_MODE_TEXT = 256
};

/* "MPI_MODE_RDWR | MPI_MODE_CREATE". Returns `text`. */
const char *rl_mode_text(int mode, char text[RL_MODE_TEXT]);

/* This thread's latest call on a file, for the handler of fatal errors to describe. */
void rl_note_file_call(const struct rl_file_call *call);

/* Each returns `result`, unless that is an error which the program ignores. */
int rl_open_result(const struct rl_file_call *call, const MPI_File *place, int result);
int rl_close_result(const struct rl_file_call *call, int result);
int rl_file_result(const struct rl_file_call *call, int result);

/* Whether a file that is opened now starts with a handler that the program chose. */
bool rl_files_have_handler(void);

/* file_records.c */

/* Takes the file's next turn. */
void rl_record_file_call(const struct rl_file_call *call, const char *const alike[RL_FILE_TEXTS],
                         uint64_t inode);

/* Only where another rank could write is there anything to compare. */
bool rl_follows_accesses(const struct rl_file *file);

void rl_set_view(struct rl_file *file, int64_t start, MPI_Datatype unit, MPI_Datatype tile,
                 const char *representation);
void rl_free_view(struct rl_file_view *view);

/* The memory of a read or a write. */
struct rl_file_data {
    void *buffer;
    int count;
    MPI_Datatype type;
};

/* `offset` is in the view's units, and `turn` is 0 unless the call is collective. */
void rl_record_file_access(const struct rl_file_call *call, int64_t offset, uint64_t turn,
                           const struct rl_file_data *data);

#pragma GCC visibility pop

#endif
