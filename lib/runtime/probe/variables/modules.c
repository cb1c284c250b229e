/* The functions and the global variables of the program and of its own libraries. */
#include "probe/core/handles.h"
#include "probe/variables/reader.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

struct module {
    struct rl_handle handle; /* by its program headers */
    bool is_read;
    uintptr_t bias;
    struct rl_function *functions; /* in the order of their addresses */
    size_t function_count;
};

static struct rl_variables globals;

void rl_add_variable(struct rl_variables *variables, struct rl_variable variable)
{
    variables->items = rl_grow(variables->items, variables->count, sizeof variable);
    variables->items[variables->count++] = variable;
}

static const char *options_of(Dwarf_Die *entry)
{
    Dwarf_Die unit;
    Dwarf_Attribute attribute;
    const char *options = dwarf_formstring(
        dwarf_attr(dwarf_diecu(entry, &unit, NULL, NULL), DW_AT_producer, &attribute));
    return options != NULL ? options : "";
}

bool rl_was_built_with(Dwarf_Die *entry, const char *option)
{
    return strstr(options_of(entry), option) != NULL;
}

/* An optimiser gives one place to several variables in turn. The last -O is the one that counts. */
static bool is_checked(Dwarf_Die *unit)
{
    const char *level = NULL;
    for (const char *at = options_of(unit); (at = strstr(at, " -O")) != NULL; at++)
        level = at;
    return (level == NULL || strncmp(level, " -O0", 4) == 0) &&
           rl_was_built_with(unit, "-fsanitize=");
}

/* The linker leaves address 0 in the copies that it drops of an inline function or variable. */
static void add_global(const struct module *module, Dwarf_Die *entry, const char *function)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *steps;
    size_t count;
    if (dwarf_getlocation(dwarf_attr(entry, DW_AT_location, &attribute), &steps, &count) == 0 &&
        count == 1 && steps->atom == DW_OP_addr && steps->number != 0 &&
        dwarf_diename(entry) != NULL)
        rl_add_variable(&globals,
                        (struct rl_variable){*entry, function, module->bias + steps->number,
                                             rl_type_of(entry)->size, RL_STORAGE_STATIC});
}

static void add_function(struct module *module, Dwarf_Die *entry)
{
    Dwarf_Addr start, end;
    if (dwarf_lowpc(entry, &start) != 0 || dwarf_highpc(entry, &end) != 0 || start == 0)
        return;
    module->functions =
        rl_grow(module->functions, module->function_count, sizeof(struct rl_function));
    module->functions[module->function_count++] =
        (struct rl_function){*entry, module->bias + start, module->bias + end, module->bias};
}

/* `function` is the one that the scope is in, or NULL. */
static void read_scope(struct module *module, Dwarf_Die *scope, const char *function)
{
    RL_EACH_CHILD (child, scope) {
        const int tag = dwarf_tag(&child);
        if (tag == DW_TAG_variable) {
            add_global(module, &child, function != NULL ? function : "");
        } else if (tag == DW_TAG_subprogram && !dwarf_hasattr(&child, DW_AT_declaration)) {
            add_function(module, &child);
            const char *name = dwarf_diename(&child);
            read_scope(module, &child, name != NULL ? name : "");
        } else if (function != NULL || tag == DW_TAG_namespace) {
            /* A class in a function holds its methods' code. Any other leaves that to the file. */
            read_scope(module, &child, function);
        }
    }
}

static int by_start(const void *left, const void *right)
{
    const struct rl_function *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

/* Nothing in these is the program's, and some carry megabytes of debug information. */
static bool is_library_code(const char *path)
{
    static const char *const names[] = {"/libranklab", "/libasan.", "/libubsan.",  "/libc.so",
                                        "/libmpi.",    "/libopen-", "/libstdc++.", "/libgomp."};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strstr(path, names[i]) != NULL)
            return true;
    return false;
}

static void read_module(struct module *module, const char *path)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    Dwarf *information = file >= 0 ? dwarf_begin(file, DWARF_C_READ) : NULL;
    Dwarf_Die unit;
    for (Dwarf_CU *at = NULL; information != NULL &&
                              dwarf_get_units(information, at, &at, NULL, NULL, &unit, NULL) == 0;)
        if (is_checked(&unit))
            read_scope(module, &unit, NULL);
    if (module->function_count > 0)
        qsort(module->functions, module->function_count, sizeof *module->functions, by_start);
    if (file >= 0)
        close(file); /* libdw has mapped or read all that it needs */
}

struct lookup {
    uintptr_t address;
    struct dl_phdr_info found;
};

static int find_module(struct dl_phdr_info *module, size_t size, void *data)
{
    (void)size;
    struct lookup *lookup = data;
    for (const ElfW(Phdr) *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum;
         part++) {
        if (part->p_type == PT_LOAD &&
            lookup->address - module->dlpi_addr - part->p_vaddr < part->p_memsz) {
            lookup->found = *module;
            return 1;
        }
    }
    return 0;
}

static const struct module *module_at(uintptr_t address)
{
    static struct rl_handles modules;
    struct lookup lookup = {.address = address};
    if (dl_iterate_phdr(find_module, &lookup) == 0)
        return NULL;
    struct module *module = rl_handle_at(&modules, lookup.found.dlpi_phdr, sizeof *module);
    const char *path = lookup.found.dlpi_name;
    module->bias = lookup.found.dlpi_addr;
    if (!module->is_read && !is_library_code(path))
        read_module(module, *path != '\0' ? path : "/proc/self/exe");
    module->is_read = true;
    return module;
}

static int compare_address(const void *key, const void *item)
{
    const uintptr_t address = *(const uintptr_t *)key;
    const struct rl_function *function = item;
    return (address >= function->end) - (address < function->start);
}

const struct rl_function *rl_function_at(uintptr_t address)
{
    const struct module *module = module_at(address);
    if (module == NULL || module->function_count == 0)
        return NULL;
    return bsearch(&address, module->functions, module->function_count, sizeof *module->functions,
                   compare_address);
}

const struct rl_variables *rl_globals(void)
{
    module_at(getauxval(AT_ENTRY));
    return &globals;
}
