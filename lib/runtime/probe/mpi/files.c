/* Opening and closing files, and the calls that change or ask about an open one. */
#include "probe/mpi/files.h"
#include "probe/core/handles.h"
#include "probe/mpi/requests.h"

#include <libgen.h>
#include <limits.h>
#include <ranklab/random.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct open_file {
    struct rl_handle handle;
    struct rl_file *file; /* NULL once it is closed */
};

static struct rl_handles open_files;

enum {
    NUMBER_TEXT = 32
};

struct rl_file *rl_file_of(MPI_File handle, uint32_t site)
{
    static __thread struct rl_file unknown;
    rl_group_of(MPI_COMM_WORLD, site);
    const struct open_file *open = rl_handle_find(&open_files, handle);
    if (open != NULL && open->file != NULL)
        return open->file;
    if (handle != MPI_FILE_NULL && handle != NULL && rl_strict() && !rl_mpi_is_bypassed) {
        rl_require_alive(handle, "file", site);
        rl_refuse(site, "invalid-argument",
                  "Each rank that uses a file must take part in MPI_File_open. A handle cannot be "
                  "sent to another rank.",
                  "this rank has not opened the file");
    }
    unknown = (struct rl_file){.group = rl_group_of(MPI_COMM_NULL, site),
                               .comm = MPI_COMM_NULL,
                               .has_handler = rl_files_have_handler()};
    return &unknown;
}

void rl_require_no_split_access(const struct rl_file_call *call)
{
    const struct rl_split_access *split = &call->file->split;
    if (split->site != 0 && rl_strict())
        rl_reportf((struct rl_report){.kind = "call-order",
                                      .advice = "A file takes no other collective call between "
                                                "the two halves of a split one.",
                                      .site = call->site,
                                      .other_site = split->site,
                                      .other_note = "begins the access"},
                   "%s is called while the file still waits for %s", call->name, split->end);
}

static void require_no_pending_access(const struct rl_file_call *call)
{
    const struct rl_file *file = call->file;
    rl_require_no_split_access(call);
    if (!file->has_had_requests || file->channel == RL_CHANNEL_UNKNOWN || !rl_strict())
        return;
    const uint32_t pending = rl_active_request_on(file->channel);
    if (pending != 0)
        rl_reportf((struct rl_report){.kind = "call-order",
                                      .advice = "Wait for each of the file's requests first. Until "
                                                "then the data may not have moved at all.",
                                      .site = call->site,
                                      .other_site = pending,
                                      .other_note = "starts it"},
                   "%s is called before a non-blocking access to the file is complete", call->name);
}

static struct rl_collective collective_of(const struct rl_file_call *call)
{
    return (struct rl_collective){.name = call->name,
                                  .site = call->site,
                                  .group = call->file->group,
                                  .flags = RL_OP_NO_DATA,
                                  .root = MPI_PROC_NULL};
}

void rl_file_collective_enter(struct rl_collective *collective, const struct rl_file_call *call,
                              const char *const alike[RL_FILE_TEXTS])
{
    rl_note_file_call(call);
    rl_record_file_call(call, alike, 0);
    *collective = collective_of(call);
    rl_collective_enter(collective, call->file->comm, call->file->channel);
}

/* Sets `path` for a file that may not exist yet, and returns its inode. Either may stay unknown. */
static uint64_t locate(const char *name, char path[PATH_MAX])
{
    struct stat status;
    if (realpath(name, path) != NULL && stat(path, &status) == 0) {
        if (S_ISREG(status.st_mode))
            return rl_mix(status.st_dev, status.st_ino);
    } else if (lstat(name, &status) != 0 && strlen(name) < PATH_MAX) {
        char parent[PATH_MAX], folder[PATH_MAX];
        const char *slash = strrchr(name, '/');
        snprintf(parent, sizeof parent, "%s", name);
        if (realpath(dirname(parent), folder) != NULL &&
            snprintf(path, PATH_MAX, "%s/%s", folder, slash != NULL ? slash + 1 : name) < PATH_MAX)
            return 0;
    }
    path[0] = '\0';
    return 0;
}

static void record_open(const struct rl_file_call *call)
{
    char mode[RL_MODE_TEXT], path[PATH_MAX];
    const uint64_t inode = locate(call->file->name, path);
    rl_record_file_call(call,
                        (const char *const[RL_FILE_TEXTS]){
                            "modes", rl_mode_text(call->file->mode, mode),
                            [RL_FILE_NAME] = call->file->name, [RL_FILE_PATH] = path},
                        inode);
}

static struct rl_file *new_file(struct rl_group *group, const char *name, int mode, uint32_t site)
{
    const uint64_t channel = rl_child_channel(group);
    struct rl_file *file = rl_probe_memory(sizeof *file);
    *file = (struct rl_file){.group = rl_group_keep(group),
                             /* Another rank may make the file's calls past the probe. */
                             .channel = group->is_inter || rl_mpi_is_bypassed ? RL_CHANNEL_UNKNOWN
                                                                              : channel,
                             .comm = MPI_COMM_NULL,
                             .name = rl_probe_memory(strlen(name) + 1),
                             .mode = mode,
                             .open_site = site,
                             .has_handler = rl_files_have_handler()};
    memcpy(file->name, name, strlen(name) + 1);
    if (file->channel != RL_CHANNEL_UNKNOWN)
        rl_open_channel(file->channel, &group->members);
    return file;
}

static void free_file(struct rl_file *file)
{
    if (file->comm != MPI_COMM_NULL)
        PMPI_Comm_free(&file->comm);
    rl_close_channel(file->channel);
    rl_group_release(file->group);
    rl_free_view(&file->view);
    free(file->name);
    free(file);
}

static void adopt(MPI_File handle, struct rl_file *file)
{
    rl_acquired(handle, file->open_site, "file", "MPI_File_close");
    if (rl_mpi_is_bypassed) /* it could be closed, or given a view, unseen */
        return;
    struct open_file *open = rl_handle_at(&open_files, handle, sizeof *open);
    open->file = file;
    rl_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native");
}

int MPI_File_open(MPI_Comm comm, const char *name, int mode, MPI_Info info, MPI_File *made)
{
    struct rl_file_call call = {.name = __func__, .site = SITE(), .caller = RL_CALLER()};
    struct rl_group *group = rl_group_of(comm, call.site);
    if (name == NULL || made == NULL)
        rl_refuse(call.site, "invalid-argument",
                  name == NULL ? "If it comes from argv, check argc first." : NULL,
                  "the %s is NULL", name == NULL ? "file's name" : "place for the file's handle");
    struct rl_file *file = call.file = new_file(group, name, mode, call.site);
    rl_note_file_call(&call);
    record_open(&call);
    struct rl_collective collective = collective_of(&call);
    rl_collective_enter(&collective, comm, group->channel);
    /* Before the file, which may open on only some ranks. A dup would run the program's callbacks.
     */
    if (rl_strict() && file->channel != RL_CHANNEL_UNKNOWN)
        PMPI_Comm_split(comm, 0, 0, &file->comm);
    const int result =
        rl_collective_leave(&collective, PMPI_File_open(comm, name, mode, info, made));
    rl_open_result(&call, made, result);
    if (result == MPI_SUCCESS)
        adopt(*made, file);
    if (result != MPI_SUCCESS || rl_mpi_is_bypassed)
        free_file(file);
    return result;
}

int MPI_File_close(MPI_File *handle)
{
    FILE_CALL(handle != NULL ? *handle : NULL);
    require_no_pending_access(&call);
    struct rl_collective collective;
    rl_file_collective_enter(&collective, &call, NULL);
    if (call.file->name == NULL)
        return rl_close_result(&call, rl_collective_leave(&collective, PMPI_File_close(handle)));
    /* First, because another thread may be given the address as soon as it is free. */
    struct open_file *open = rl_handle_find(&open_files, call.handle);
    open->file = NULL;
    const struct rl_ending ending = rl_releasing(call.handle, "file");
    const int result =
        rl_close_result(&call, rl_collective_leave(&collective, PMPI_File_close(handle)));
    rl_released(ending, call.site);
    free_file(call.file);
    return result;
}

static int leave(struct rl_collective *collective, const struct rl_file_call *call, int result)
{
    return rl_file_result(call, rl_collective_leave(collective, result));
}

static const char *number_text(long long number, const char *unit, char text[NUMBER_TEXT])
{
    snprintf(text, NUMBER_TEXT, "%lld%s", number, unit);
    return text;
}

int MPI_File_set_view(MPI_File handle, MPI_Offset start, MPI_Datatype unit, MPI_Datatype tile,
                      const char *representation, MPI_Info info)
{
    FILE_CALL(handle);
    require_no_pending_access(&call);
    if (start < 0 && start != MPI_DISPLACEMENT_CURRENT && call.file->name != NULL && rl_strict())
        rl_refuse(call.site, "invalid-argument",
                  "Compute it as an MPI_Offset: an int overflows at 2 GiB.",
                  "the view starts at byte %lld of the file", start);
    rl_payload(1, tile); /* which must not have been freed */
    char extent[NUMBER_TEXT];
    const bool has_unit = rl_payload(1, unit) > 0;
    struct rl_collective collective;
    rl_file_collective_enter(&collective, &call,
                             (const char *const[RL_FILE_TEXTS]){
                                 "extents of the etype",
                                 number_text(has_unit ? rl_stride_of(unit) : 0, " bytes", extent),
                                 "data representations", representation});
    const int result = PMPI_File_set_view(handle, start, unit, tile, representation, info);
    if (call.file->name != NULL && result == MPI_SUCCESS && start >= 0)
        rl_set_view(call.file, start, unit, tile, representation);
    else
        rl_free_view(&call.file->view);
    return leave(&collective, &call, result);
}

#define RESIZER(name)                                                                          \
    int MPI_##name(MPI_File handle, MPI_Offset size)                                           \
    {                                                                                          \
        FILE_CALL(handle);                                                                     \
        require_no_pending_access(&call);                                                      \
        char text[NUMBER_TEXT];                                                                \
        const char *const alike[RL_FILE_TEXTS] = {"sizes", number_text(size, " bytes", text)}; \
        struct rl_collective collective;                                                       \
        rl_file_collective_enter(&collective, &call, alike);                                   \
        return leave(&collective, &call, PMPI_##name(handle, size));                           \
    }

RESIZER(File_set_size)
RESIZER(File_preallocate)

int MPI_File_sync(MPI_File handle)
{
    FILE_CALL(handle);
    require_no_pending_access(&call);
    struct rl_collective collective;
    rl_file_collective_enter(&collective, &call, NULL);
    call.file->syncs++;
    return leave(&collective, &call, PMPI_File_sync(handle));
}

int MPI_File_set_atomicity(MPI_File handle, int is_atomic)
{
    FILE_CALL(handle);
    struct rl_collective collective;
    rl_file_collective_enter(
        &collective, &call,
        (const char *const[RL_FILE_TEXTS]){"flags", is_atomic ? "true" : "false"});
    call.file->is_atomic = is_atomic;
    return leave(&collective, &call, PMPI_File_set_atomicity(handle, is_atomic));
}

int MPI_File_set_info(MPI_File handle, MPI_Info info)
{
    FILE_CALL(handle);
    struct rl_collective collective;
    rl_file_collective_enter(&collective, &call, NULL);
    return leave(&collective, &call, PMPI_File_set_info(handle, info));
}

static const char *origin_text(int origin)
{
    if (origin == MPI_SEEK_SET)
        return "MPI_SEEK_SET";
    if (origin == MPI_SEEK_CUR)
        return "MPI_SEEK_CUR";
    return origin == MPI_SEEK_END ? "MPI_SEEK_END" : "an invalid one";
}

int MPI_File_seek_shared(MPI_File handle, MPI_Offset offset, int origin)
{
    FILE_CALL(handle);
    char text[NUMBER_TEXT];
    const char *const alike[RL_FILE_TEXTS] = {"offsets", number_text(offset, "", text), "origins",
                                              origin_text(origin)};
    struct rl_collective collective;
    rl_file_collective_enter(&collective, &call, alike);
    return leave(&collective, &call, PMPI_File_seek_shared(handle, offset, origin));
}

/* These involve no other rank, and matter only if they fail. */
#define LOCAL(name, parameters, arguments)                        \
    int MPI_##name(MPI_File handle, UNWRAP parameters)            \
    {                                                             \
        FILE_CALL(handle);                                        \
        rl_note_file_call(&call);                                 \
        struct rl_call entry;                                     \
        rl_enter(&entry, call.site, RL_WAIT_NONE, NULL, 0);       \
        const int result = PMPI_##name(handle, UNWRAP arguments); \
        rl_leave(&entry, NULL, 0);                                \
        return rl_file_result(&call, result);                     \
    }

LOCAL(File_seek, (MPI_Offset offset, int origin), (offset, origin))
LOCAL(File_get_size, (MPI_Offset * size), (size))
LOCAL(File_get_position, (MPI_Offset * offset), (offset))
LOCAL(File_get_byte_offset, (MPI_Offset offset, MPI_Offset *bytes), (offset, bytes))
