#include "compile/object_cache.h"

#include "compile/cache.h"
#include "ranks/plan.h"
#include "support/regex.h"

#include <sys/stat.h>

/* The digest of the source and its headers, their names, the log and the object. */
#define ENTRY_TYPE "(saayayay)"
#define ROOT_MARK "<copy>"

void rl_clear_object_notes(rl_object_notes *notes)
{
    g_clear_pointer(&notes->log, g_free);
    g_clear_pointer(&notes->headers, g_strfreev);
}

static rl_object_notes moved(const rl_object_notes *notes, const char *from, const char *to)
{
    const guint count = g_strv_length(notes->headers);
    const rl_object_notes result = {rl_substitute(notes->log, from, to), g_new0(char *, count + 1)};
    for (guint i = 0; i < count; i++)
        result.headers[i] = rl_substitute(notes->headers[i], from, to);
    return result;
}

static void add_compiler(GString *key, enum rl_language_id language)
{
    g_autofree char *path = g_find_program_in_path(rl_compiler_of(language));
    struct stat status;
    if (path != NULL && stat(path, &status) == 0)
        g_string_append_printf(key, "%s %jd\n", path, (intmax_t)status.st_mtime);
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        g_string_append_printf(key, "%s\n", g_getenv(variables[i]) ? g_getenv(variables[i]) : "");
}

/* One for each way to compile each source, so that an edit replaces an entry. */
static char *entry_path(const struct rl_compile *compile, const char *copy_root)
{
    g_autoptr(GString) key = g_string_new("");
    g_autofree char *folder = g_get_current_dir();
    g_string_printf(key, "%s\n%d %d %d\n%s\n%s\n%s\n", rl_build_identity(), compile->product,
                    compile->language, compile->by_own_rules, folder, compile->path,
                    compile->includes);
    add_compiler(key, compile->language);
    for (const char *const *option = compile->options; *option != NULL; option++)
        g_string_append_printf(key, "%s\n", *option);
    /* A cluster's hosts share a home folder, but not always a kind of processor. */
    if (strstr(key->str, "=native") != NULL)
        g_string_append(key, g_get_host_name());
    g_autofree char *lasting = rl_substitute(key->str, copy_root, ROOT_MARK);
    return rl_cache_entry(lasting);
}

/* A new header may hide an old one that is further along the search. */
static void digest_listing(GChecksum *sum, const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    guint in_any_order = 0;
    for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;)
        if (rl_is_header(name))
            in_any_order += g_str_hash(name);
    g_checksum_update(sum, (const guchar *)&in_any_order, sizeof in_any_order);
}

/* NULL if a header is gone. MD5 is the quickest, and nobody gains by fooling their own cache. */
static char *digest_inputs(const struct rl_compile *compile, char *const *headers)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(sum, (const guchar *)compile->text, (gssize)strlen(compile->text) + 1);
    digest_listing(sum, compile->includes);
    for (const char *const *option = compile->options; *option != NULL; option++)
        if (strcmp(*option, "-I") == 0 && option[1] != NULL)
            digest_listing(sum, option[1]);
    for (char *const *header = headers; *header != NULL; header++) {
        g_autofree char *bytes = NULL;
        size_t length;
        if (!g_file_get_contents(*header, &bytes, &length, NULL))
            return NULL;
        g_checksum_update(sum, (const guchar *)bytes, (gssize)length + 1);
    }
    return g_strdup(g_checksum_get_string(sum));
}

bool rl_object_fetch(const struct rl_compile *compile, const char *copy_root,
                     rl_object_notes *notes)
{
    g_autofree char *path = entry_path(compile, copy_root);
    g_autoptr(GVariant) entry = rl_cache_read(path, ENTRY_TYPE);
    if (entry == NULL)
        return false;
    const char *expected;
    g_auto(rl_object_notes) stored = {0};
    g_autoptr(GVariant) object = NULL;
    g_variant_get(entry, "(&s^aay^ay@ay)", &expected, &stored.headers, &stored.log, &object);
    *notes = moved(&stored, ROOT_MARK, copy_root);
    g_autofree char *digest = digest_inputs(compile, notes->headers);
    if (g_strcmp0(digest, expected) != 0 ||
        !rl_overwrite(compile->output, g_variant_get_data(object), g_variant_get_size(object), 0666,
                      NULL)) {
        rl_clear_object_notes(notes);
        return false;
    }
    return true;
}

/* The compiler may have read the text from before the change. */
static bool has_changed_since(char *const *headers, int64_t started)
{
    struct stat status;
    for (char *const *header = headers; *header != NULL; header++)
        if (stat(*header, &status) != 0 ||
            status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000 > started)
            return true;
    return false;
}

void rl_object_store(const struct rl_compile *compile, const char *copy_root,
                     const rl_object_notes *notes, int64_t started)
{
    g_autofree char *digest = digest_inputs(compile, notes->headers), *object = NULL;
    size_t length;
    if (digest == NULL || has_changed_since(notes->headers, started) ||
        !g_file_get_contents(compile->output, &object, &length, NULL) || length == 0)
        return;
    g_auto(rl_object_notes) lasting = moved(notes, copy_root, ROOT_MARK);
    g_autofree char *path = entry_path(compile, copy_root);
    rl_cache_write(
        path, g_variant_new("(s^aay^ay@ay)", digest, lasting.headers, lasting.log,
                            g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, object, length, 1)));
}
