#include "compile/cache.h"

#include "model/model.h"
#include "sandbox/job.h"
#include "support/paths.h"

#include <fcntl.h>
#include <sys/stat.h>

enum {
    CACHE_MEBIBYTES = 256
};

char *rl_cache_entry(const char *key)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    g_autofree char *name = g_build_filename("objects", digest, NULL);
    return rl_cache_path(name);
}

GVariant *rl_cache_read(const char *entry, const char *type)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(entry, false, NULL);
    if (file == NULL)
        return NULL;
    utimensat(AT_FDCWD, entry, NULL, 0);
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), bytes, false));
}

struct entry_use {
    char *path;
    time_t used;
    uint64_t bytes;
};

static int latest_first(const void *first, const void *second)
{
    const struct entry_use *a = first, *b = second;
    return (a->used < b->used) - (a->used > b->used);
}

static void remove_least_used(const char *folder)
{
    g_autoptr(GArray) uses = g_array_new(false, false, sizeof(struct entry_use));
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
        struct stat status = {0};
        char *path = g_build_filename(folder, name, NULL);
        stat(path, &status);
        const struct entry_use use = {path, status.st_mtime, (uint64_t)status.st_size};
        g_array_append_val(uses, use);
    }
    g_array_sort(uses, latest_first);
    uint64_t total = 0;
    RL_EACH (const struct entry_use, use, uses) {
        total += use->bytes;
        if (total > CACHE_MEBIBYTES * RL_MEBIBYTE)
            remove(use->path);
        g_free(use->path);
    }
}

void rl_cache_write(const char *entry, GVariant *value)
{
    g_autoptr(GVariant) owned = g_variant_ref_sink(value);
    g_autofree char *folder = g_path_get_dirname(entry);
    g_autofree char *shared = g_path_get_dirname(folder);
    g_mkdir_with_parents(shared, 0777);
    mkdir(folder, 0700); /* an object holds somebody's homework */
    remove(entry);       /* replacing a file would wait for the disk */
    g_file_set_contents(entry, g_variant_get_data(owned), (gssize)g_variant_get_size(owned), NULL);
    remove_least_used(folder);
}
