/*
 * A variable has the type that it is declared with. Memory from malloc or new has none in the debug
 * information, so it is seen through the pointers that lead to it: those in variables first, and
 * then those in what they point to.
 */
#include "probe/core/handles.h"
#include "probe/core/held_buffers.h"
#include "probe/variables/reader.h"
#include "trace/allocations.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A search must end soon in a program with a large graph of objects. */
enum {
    MAX_HOPS = 3,
    MAX_ELEMENTS = 1024, /* of one array */
    MAX_POINTERS = 16384,
    MAX_BLOCKS = 128 /* that the sanitizer is asked about */
};

struct search {
    uintptr_t address;
    struct rl_block_of_memory block;
    rl_view_visitor *visit;
    void *context;
    int pointers_left;
    int blocks_left;
    bool is_in_parameter; /* the scan of a variable */
    bool is_over;
};

/* One step of an expression such as `mesh->rows[2]`. */
struct path {
    const struct path *before;
    const char *name; /* NULL for an index */
    uint64_t index;
    bool is_sole; /* an index that is the only one, after which a member is written with -> */
};

static size_t append(char name[RL_NAME_BYTES], size_t used, const char *first, const char *second)
{
    snprintf(name + used, RL_NAME_BYTES - used, "%s%s", first, second);
    return strlen(name);
}

/* Returns what goes before the next member. The C++ library's own members start with _. */
static const char *write_path(const struct path *path, char name[RL_NAME_BYTES])
{
    name[0] = '\0';
    if (path->before == NULL) {
        append(name, 0, strcmp(path->name, "this") != 0 ? path->name : "", "");
        return ".";
    }
    const char *joint = write_path(path->before, name);
    char index[32];
    snprintf(index, sizeof index, "[%llu]", (unsigned long long)path->index);
    if (path->name == NULL && path->is_sole)
        return path->index == 0 ? "->" : joint;
    if (path->name != NULL && (*path->name == '\0' || strncmp(path->name, "_M_", 3) == 0))
        return joint;
    if (path->name == NULL)
        append(name, strlen(name), index, "");
    else
        append(name, strlen(name), *name != '\0' ? joint : "", path->name);
    return ".";
}

static const struct rl_c_type *element_of(const struct rl_c_type *type)
{
    return type->kind == RL_C_ARRAY ? type->element : type;
}

/*
 * Whether more structs follow the one that a pointer leads to, in a block that starts at `start`.
 * The rest of a block from plain `new` is more likely a derived class's members, or a node's value.
 */
static bool is_array(uintptr_t start, const struct rl_c_type *element, const struct path *pointer)
{
    if (element->kind != RL_C_STRUCT || element->is_open ||
        (pointer->name != NULL && strcmp(pointer->name, "_M_start") == 0))
        return true;
    const struct rl_allocation *allocation = rl_allocation_at(rl_memory_at(start));
    return allocation != NULL && strcmp(allocation->call, "new") != 0 && element->size != 0 &&
           allocation->bytes % element->size == 0;
}

static void offer(struct search *search, uintptr_t target, const struct rl_c_type *pointer,
                  const struct path *path)
{
    const struct rl_block_of_memory *block = &search->block;
    const uintptr_t first = block->start != 0 ? block->start : search->address;
    if (target < first || target > search->address)
        return;
    /* A block that the program itself keeps as void * may serve for one type after another. */
    static const struct rl_c_type anything = {.kind = RL_C_OPAQUE, .name = "void"};
    const struct rl_c_type *pointee = rl_pointee_of(pointer);
    if (pointee == NULL && block->storage == RL_STORAGE_HEAP && target == block->start &&
        path->before == NULL && !search->is_in_parameter)
        pointee = &anything;
    if (pointee == NULL)
        return;
    struct rl_view view = {.type = element_of(pointee),
                           .start = target,
                           .end =
                               block->start != 0 ? block->end : target + element_of(pointee)->size,
                           .block = block->start,
                           .is_single = rl_is_reference(pointer) && pointee->kind != RL_C_ARRAY};
    if (!is_array(block->start, view.type, path) && view.end - target > view.type->size) {
        view.end = target + view.type->size;
        if (search->address >= view.end)
            return;
    }
    write_path(path, view.name);
    if (view.name[0] == '\0') {
        strcpy(view.name, "*this"); // NOLINT(*insecureAPI.strcpy)
        view.is_single = true;
    }
    search->is_over = search->visit(&view, search->context);
}

/* How much may be read at an address that a pointer holds, which may be rubbish. */
static uint64_t readable_bytes(struct search *search, uintptr_t target, uint64_t size)
{
    const struct rl_allocation *allocation = rl_allocation_at(rl_memory_at(target));
    if (allocation != NULL && !allocation->is_freed)
        return allocation->bytes;
    if (target == 0 || rl_first_forbidden(rl_memory_at(target), size) != NULL ||
        search->blocks_left-- <= 0)
        return 0;
    return rl_sanitizers_block(target).end >= target + size ? size : 0;
}

static void scan(struct search *search, uintptr_t at, uint64_t bytes, const struct rl_c_type *type,
                 const struct path *path, int hops);

static void scan_elements(struct search *search, uintptr_t at, uint64_t bytes,
                          const struct rl_c_type *element, struct path path, int hops)
{
    const uint64_t count = element->size != 0 ? bytes / element->size : 0;
    for (; path.index < count && path.index < MAX_ELEMENTS && !search->is_over; path.index++)
        scan(search, at + path.index * element->size, element->size, element, &path, hops);
}

static void follow(struct search *search, uintptr_t target, const struct rl_c_type *pointer,
                   const struct path *path, int hops)
{
    const struct rl_c_type *pointee = rl_pointee_of(pointer);
    if (pointee == NULL || !pointee->has_pointers || element_of(pointee)->size == 0)
        return;
    const struct rl_c_type *element = element_of(pointee);
    uint64_t bytes = readable_bytes(search, target, element->size);
    if (bytes > element->size && !is_array(target, element, path))
        bytes = element->size;
    if (rl_is_reference(pointer) && pointee == element && bytes >= element->size) {
        scan(search, target, element->size, element, path, hops);
        return;
    }
    const bool is_sole = element->kind == RL_C_STRUCT && bytes < 2 * element->size;
    scan_elements(search, target, bytes, element, (struct path){path, NULL, 0, is_sole}, hops);
}

/* Offers the pointers that lie just so many hops from this value. */
static void scan(struct search *search, uintptr_t at, uint64_t bytes, const struct rl_c_type *type,
                 const struct path *path, int hops)
{
    if (!type->has_pointers || search->is_over)
        return;
    if (type->kind == RL_C_ARRAY) {
        scan_elements(search, at, bytes, type->element, (struct path){.before = path}, hops);
    } else if (type->kind == RL_C_STRUCT) {
        for (const struct rl_c_member *member = type->members;
             member < type->members + type->member_count; member++)
            scan(search, at + member->offset, member->type->size, member->type,
                 &(struct path){.before = path, .name = member->name}, hops);
    } else if (type->kind == RL_C_POINTER && search->pointers_left-- <= 0) {
        search->is_over = true;
    } else if (type->kind == RL_C_POINTER && hops == 0) {
        offer(search, rl_word_at(at), type, path);
    } else if (type->kind == RL_C_POINTER) {
        follow(search, rl_word_at(at), type, path, hops - 1);
    }
}

static void scan_variables(struct search *search, const struct rl_variables *variables, int hops)
{
    for (size_t i = 0; i < variables->count && !search->is_over; i++) {
        struct rl_variable *variable = &variables->items[i];
        const struct rl_c_type *type = rl_type_of(&variable->entry);
        const char *name = dwarf_diename(&variable->entry);
        search->is_in_parameter = dwarf_tag(&variable->entry) == DW_TAG_formal_parameter;
        /* The names with __ are the compiler's and the C++ library's. */
        if (type->has_pointers && strncmp(name, "__", 2) != 0 && variable->bytes > 0 &&
            rl_first_forbidden(rl_memory_at(variable->address), variable->bytes) == NULL)
            scan(search, variable->address, variable->bytes, type, &(struct path){.name = name},
                 hops);
    }
}

static struct rl_variable *holder_of(const struct rl_variables *variables, uintptr_t address)
{
    for (size_t i = variables->count; i-- > 0;)
        if (address - variables->items[i].address < variables->items[i].bytes)
            return &variables->items[i];
    return NULL;
}

/* The file's name may be relative to where it was compiled. */
static const char *file_of(Dwarf_Die *entry)
{
    static struct rl_handles files;
    Dwarf_Die unit;
    Dwarf_Attribute attribute;
    const char *file = dwarf_decl_file(entry);
    const char *folder = dwarf_formstring(
        dwarf_attr(dwarf_diecu(entry, &unit, NULL, NULL), DW_AT_comp_dir, &attribute));
    if (file == NULL || *file == '/' || folder == NULL)
        return file;
    const size_t bytes = strlen(folder) + strlen(file) + 2;
    struct {
        struct rl_handle handle;
        char path[];
    } *known = rl_handle_at(&files, file, sizeof *known + bytes);
    snprintf(known->path, bytes, "%s/%s", folder, file);
    return known->path;
}

static void take_variable(struct search *search, struct rl_variable *variable)
{
    Dwarf_Die *entry = &variable->entry;
    const bool is_parameter = dwarf_tag(entry) == DW_TAG_formal_parameter;
    int line = 0;
    dwarf_decl_line(entry, &line);
    search->block = (struct rl_block_of_memory){
        .start = variable->address,
        .end = variable->address + variable->bytes,
        .storage = variable->storage,
        .name = dwarf_diename(entry),
        .file = file_of(entry),
        .function = variable->function,
        .line = (uint32_t)line,
        .starts_unset = variable->storage == RL_STORAGE_STACK &&
                        rl_was_built_with(entry, "-ftrivial-auto-var-init=pattern")};
    const struct rl_c_type *type = rl_type_of(entry);
    struct rl_view view = {.type = element_of(type),
                           .start = search->block.start,
                           .end = search->block.end,
                           .block = search->block.start,
                           .is_declared = true,
                           .is_single = type->kind != RL_C_ARRAY || type->is_complex,
                           .is_parameter = is_parameter};
    snprintf(view.name, sizeof view.name, "%s", search->block.name);
    search->is_over = search->is_over || search->visit(&view, search->context);
}

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

struct rl_block_of_memory rl_search_debug_information(uintptr_t address, rl_view_visitor *visit,
                                                      void *context)
{
    struct search search = {.address = address,
                            .visit = visit,
                            .context = context,
                            .pointers_left = MAX_POINTERS,
                            .blocks_left = MAX_BLOCKS,
                            .is_over = visit == NULL};
    struct rl_variables locals = {0};
    pthread_mutex_lock(&lock);
    rl_add_locals(&locals, address);
    struct rl_variable *holder = holder_of(rl_globals(), address);
    if (holder != NULL || (holder = holder_of(&locals, address)) != NULL)
        take_variable(&search, holder);
    else
        search.block = rl_sanitizers_block(address);
    for (int hops = 0; hops <= MAX_HOPS; hops++) {
        scan_variables(&search, &locals, hops);
        scan_variables(&search, rl_globals(), hops);
    }
    pthread_mutex_unlock(&lock);
    free(locals.items);
    return search.block;
}

/* The region's function reaches it through its one parameter. */
static bool is_in_record(Dwarf_Die *entry, uintptr_t offset)
{
    Dwarf_Attribute place;
    Dwarf_Op *steps;
    size_t count;
    if (dwarf_tag(entry) != DW_TAG_variable || dwarf_diename(entry) == NULL ||
        dwarf_getlocation(dwarf_attr(entry, DW_AT_location, &place), &steps, &count) != 0 ||
        count < 2 || steps[1].atom != DW_OP_deref)
        return false;
    if (count == 2)
        return offset == 0;
    return count == 3 && steps[2].atom == DW_OP_plus_uconst && steps[2].number == offset;
}

struct rl_block_of_memory rl_search_region(const void *body, uintptr_t offset)
{
    struct search search = {.is_over = true};
    pthread_mutex_lock(&lock);
    const struct rl_function *function = rl_function_at((uintptr_t)body);
    if (function != NULL) {
        Dwarf_Die scope = function->entry;
        RL_EACH_CHILD (child, &scope)
            if (search.block.name == NULL && is_in_record(&child, offset))
                take_variable(&search,
                              &(struct rl_variable){child, "", offset, rl_type_of(&child)->size,
                                                    RL_STORAGE_STACK});
    }
    pthread_mutex_unlock(&lock);
    return search.block;
}
