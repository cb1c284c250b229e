#include "run/symbols.h"

#include "run/function_names.h"
#include "run/loops.h"
#include "support/paths.h"
#include "support/source.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <glib.h>

struct module {
    Dwfl *session;
    Dwfl_Module *code;  /* NULL if the file could not be read */
    GHashTable *places; /* by offset. Each rank names the same ones, under each of their callers. */
    GHashTable *names;  /* by symbol */
};

struct place {
    gint64 offset;
    char *file;
    int line;
    int column;
    const char *function;
};

struct rl_symbols {
    GHashTable *modules;
    GHashTable *sources; /* by path: its loops, or NULL if it cannot be read */
};

static void free_place(void *data)
{
    struct place *place = data;
    g_free(place->file);
    g_free(place);
}

static void free_module(void *data)
{
    struct module *module = data;
    dwfl_end(module->session);
    g_hash_table_unref(module->places);
    g_hash_table_unref(module->names);
    g_free(module);
}

static void free_loops(void *loops)
{
    if (loops != NULL)
        rl_loops_free(loops);
}

struct rl_symbols *rl_symbols_new(void)
{
    struct rl_symbols *symbols = g_new(struct rl_symbols, 1);
    symbols->modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_module);
    symbols->sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_loops);
    return symbols;
}

void rl_symbols_free(struct rl_symbols *symbols)
{
    g_hash_table_unref(symbols->modules);
    g_hash_table_unref(symbols->sources);
    g_free(symbols);
}

/* libdw's own search may ask a debuginfod server, and a local run stays off the network. */
static int no_separate_debuginfo(Dwfl_Module *module, void **data, const char *name,
                                 Dwarf_Addr base, const char *file, const char *link, GElf_Word crc,
                                 char **found)
{
    (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)crc,
        (void)found;
    return -1;
}

static struct module *load(struct rl_symbols *symbols, const char *path)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = no_separate_debuginfo};
    struct module *module = g_hash_table_lookup(symbols->modules, path);
    if (module == NULL) {
        module = g_new0(struct module, 1);
        module->places = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_place);
        module->names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        module->session = dwfl_begin(&callbacks);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            module->code = dwfl_report_elf(module->session, path, path, -1, 0, true);
        dwfl_report_end(module->session, NULL, NULL);
        g_hash_table_insert(symbols->modules, g_strdup(path), module);
    }
    return module;
}

/* Nobody's mistake is in these, and some carry megabytes of debug information. */
static bool is_library_code(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    static const char *const prefixes[] = {"libranklab", "libasan.",  "libubsan.",   "libc.so",
                                           "libmpi.",    "libopen-",  "mca_",        "libmca_",
                                           "libucp.",    "libuct",    "libucs.",     "libfabric.",
                                           "libstdc++.", "libgomp.",  "libomp.",     "libtsan.",
                                           "libarcher.", "libgcc_s.", "libpthread.", "ld-linux"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(name, prefixes[i]))
            return true;
    return false;
}

/* Most of libfabric's calls are inline functions, in headers that are nobody's own source. */
static bool is_fabric_header(const char *file)
{
    return strstr(file, "/rdma/fi_") != NULL || g_str_has_suffix(file, "/rdma/fabric.h");
}

static const char *caller_of(Dwarf_Die *unit, Dwarf_Die *inlined, int *number)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return NULL;
    *number = (int)line;
    return dwarf_filesrc(files, file, NULL, NULL);
}

/* The innermost place outside those headers from which the code at `address` was inlined. */
static const char *leave_headers(Dwarf_Die *unit, Dwarf_Die *scope, Dwarf_Addr address, int *number)
{
    Dwarf_Die child;
    const char *file = NULL;
    for (int end = dwarf_child(scope, &child); end == 0 && file == NULL;
         end = dwarf_siblingof(&child, &child))
        if (dwarf_haspc(&child, address) > 0 || dwarf_tag(&child) == DW_TAG_namespace)
            file = leave_headers(unit, &child, address, number);
    if (file == NULL && dwarf_tag(scope) == DW_TAG_inlined_subroutine)
        file = caller_of(unit, scope, number);
    return file != NULL && !is_fabric_header(file) ? file : NULL;
}

/* Walks the units, because clang leaves out the index that would find one by address. */
static char *find_line(Dwfl_Module *module, Dwarf_Addr address, int *number, int *column)
{
    Dwarf_Addr bias;
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(module, unit, &bias)) != NULL;) {
        Dwarf_Line *line =
            dwarf_haspc(unit, address - bias) > 0 ? dwarf_getsrc_die(unit, address - bias) : NULL;
        const char *file = line != NULL ? dwarf_linesrc(line, NULL, NULL) : NULL;
        if (file == NULL || dwarf_lineno(line, number) != 0)
            continue;
        if (!is_fabric_header(file))
            dwarf_linecol(line, column);
        if (is_fabric_header(file) &&
            (file = leave_headers(unit, unit, address - bias, number)) == NULL)
            break;
        Dwarf_Attribute attribute;
        const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
        g_autofree char *path = g_canonicalize_filename(
            file, folder != NULL && g_path_is_absolute(folder) ? folder : NULL);
        return rl_short_path(path);
    }
    *number = 0;
    return g_strdup("");
}

/* To name a C++ function takes a walk through all that its file includes. */
static const char *function_at(struct module *module, Dwarf_Addr address)
{
    const char *symbol = dwfl_module_addrname(module->code, address);
    if (!g_hash_table_contains(module->names, symbol))
        g_hash_table_insert(module->names, (void *)symbol, rl_function_name(module->code, address));
    return g_hash_table_lookup(module->names, symbol);
}

static const struct place *place_at(struct module *module, gint64 offset)
{
    struct place *place = g_hash_table_lookup(module->places, &offset);
    if (place == NULL) {
        place = g_new0(struct place, 1);
        place->offset = offset;
        place->file = find_line(module->code, (Dwarf_Addr)offset, &place->line, &place->column);
        place->function = function_at(module, (Dwarf_Addr)offset);
        g_hash_table_insert(module->places, &place->offset, place);
    }
    return place;
}

static uint32_t loops_around(struct rl_symbols *symbols, const struct place *place)
{
    if (place->line == 0 || g_str_has_prefix(place->file, "/usr/include/") ||
        is_fabric_header(place->file))
        return 0;
    if (!g_hash_table_contains(symbols->sources, place->file)) {
        g_autofree char *source = rl_read_text(place->file, NULL);
        g_hash_table_insert(symbols->sources, g_strdup(place->file),
                            source != NULL ? rl_loops_of(source) : NULL);
    }
    const struct rl_loops *loops = g_hash_table_lookup(symbols->sources, place->file);
    return loops != NULL ? rl_loops_around(loops, place->line, place->column) : 0;
}

void rl_symbols_resolve(struct rl_symbols *symbols, union rl_any_record *site)
{
    g_autofree char *name = g_strdup(rl_record_text(site, 0));
    g_autofree char *path = g_strdup(rl_record_text(site, 1));
    /* A trace goes to students, and where ranklab is installed is its owner's business. */
    if (is_library_code(path)) {
        g_autofree char *library = g_path_get_basename(path);
        rl_record_set_texts(site, (const char *const[]){name, library}, 2);
        return;
    }
    /* The place of a variable or of a kernel's line comes from the rank, with its whole path. */
    if (*path == '\0' && *rl_record_text(site, 2) == '/') {
        g_autofree char *file = rl_short_path(rl_record_text(site, 2));
        g_autofree char *function = g_strdup(rl_record_text(site, 3));
        rl_record_set_texts(site, (const char *const[]){name, path, file, function}, 4);
        return;
    }
    struct module *module = *path != '\0' ? load(symbols, path) : NULL;
    if (module == NULL || module->code == NULL)
        return;
    const struct place *place = place_at(module, (gint64)site->site.offset);
    site->site.line = (uint32_t)place->line;
    site->site.flags |= loops_around(symbols, place);
    rl_record_set_texts(site, (const char *const[]){name, path, place->file, place->function}, 4);
}
