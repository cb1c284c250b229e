#include "course/packing.h"

#include "launch/source.h"

#include <archive.h>
#include <archive_entry.h>

typedef struct archive zip_writer;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_writer, archive_write_free)

GBytes *rl_stage_bytes(const struct rl_stage *stage)
{
    g_autofree char *path = rl_stage_path(stage);
    struct stat status;
    char *bytes;
    size_t length;
    if (stat(path, &status) < 0 || !S_ISREG(status.st_mode) ||
        status.st_size > RL_MAX_SOURCE_BYTES || !g_file_get_contents(path, &bytes, &length, NULL))
        return NULL;
    return g_bytes_new_take(bytes, length);
}

static la_ssize_t keep_block(struct archive *zip, void *whole, const void *block, size_t length)
{
    (void)zip;
    g_byte_array_append(whole, block, (guint)length);
    return (la_ssize_t)length;
}

static bool add_entry(struct archive *zip, const char *name, const void *bytes, size_t length)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)length);
    archive_entry_set_mtime(entry, time(NULL), 0);
    const bool added = archive_write_header(zip, entry) >= ARCHIVE_WARN &&
                       archive_write_data(zip, bytes, length) == (la_ssize_t)length;
    archive_entry_free(entry);
    return added;
}

static bool add_stage(struct archive *zip, const struct rl_stage *stage, GBytes *content,
                      GString *receipt)
{
    g_autofree char *name = g_build_filename("labs", stage->lab->folder, stage->file, NULL);
    g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content);
    g_string_append_printf(receipt, "%s  %s\n", sum, name);
    return add_entry(zip, name, g_bytes_get_data(content, NULL), g_bytes_get_size(content));
}

bool rl_pack(const GPtrArray *stages, const GPtrArray *contents, const char *path,
             struct rl_packed *packed, GError **error)
{
    *packed = (struct rl_packed){0};
    g_autoptr(GByteArray) whole = g_byte_array_new();
    g_autoptr(GString) receipt = g_string_new("");
    g_autoptr(zip_writer) zip = archive_write_new();
    bool good = archive_write_set_format_zip(zip) == ARCHIVE_OK &&
                archive_write_set_bytes_per_block(zip, 0) == ARCHIVE_OK &&
                archive_write_open(zip, whole, NULL, keep_block, NULL) == ARCHIVE_OK;
    for (guint i = 0; good && i < stages->len; i++) {
        if (contents->pdata[i] == NULL)
            continue;
        good = add_stage(zip, stages->pdata[i], contents->pdata[i], receipt);
        packed->count++;
    }
    if (packed->count == 0 && good)
        return rl_fail(error, RL_EXIT_BAD_INPUT, "there is no stage file to pack");
    if (!good || !add_entry(zip, RL_RECEIPT, receipt->str, receipt->len) ||
        archive_write_close(zip) != ARCHIVE_OK)
        return rl_fail(error, RL_EXIT_CANNOT_RUN, "cannot pack %s: %s", path,
                       archive_error_string(zip));
    if (!g_file_set_contents(path, (const char *)whole->data, whole->len, error))
        return false;
    packed->receipt = g_strdup(receipt->str);
    packed->sha256 = g_compute_checksum_for_data(G_CHECKSUM_SHA256, whole->data, whole->len);
    return true;
}
