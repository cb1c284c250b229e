#include "run/function_names.h"

#include <dwarf.h>
#include <glib.h>

enum {
    SHOWN_ARGUMENT_BYTES = 24, /* of a template's */
    DEEPEST_SCOPE = 16
};

static void append_name(GString *text, const char *name)
{
    const char *arguments = g_str_has_prefix(name, "operator") ? NULL : strchr(name, '<');
    if (text->len > 0)
        g_string_append(text, "::");
    if (arguments != NULL && strlen(arguments) > SHOWN_ARGUMENT_BYTES)
        g_string_append_printf(text, "%.*s<...>", (int)(arguments - name), name);
    else
        g_string_append(text, name);
}

char *rl_plain_symbol(const char *symbol)
{
    if (!g_str_has_prefix(symbol, "_Z"))
        return g_strdup(symbol);
    g_autoptr(GString) text = g_string_new("");
    const bool is_nested = symbol[2] == 'N';
    for (const char *at = symbol + 2; text->len == 0 || is_nested;) {
        char *start;
        const size_t length = g_ascii_strtoull(at + strspn(at, "NKL"), &start, 10);
        if (length == 0 || length > strlen(start))
            break;
        at = start + length;
        g_autofree char *part = g_strndup(start, length);
        if (!g_str_has_prefix(part, "_GLOBAL__N"))
            append_name(text, part);
    }
    return g_strdup(text->len > 0 ? text->str : symbol);
}

/* A method's code is described apart from its class, and points to its declaration there. */
static Dwarf_Die declaration_of(Dwarf_Die function)
{
    Dwarf_Attribute attribute;
    for (int i = 0; i < DEEPEST_SCOPE; i++)
        if ((dwarf_attr(&function, DW_AT_abstract_origin, &attribute) == NULL &&
             dwarf_attr(&function, DW_AT_specification, &attribute) == NULL) ||
            dwarf_formref_die(&attribute, &function) == NULL)
            break;
    return function;
}

static bool is_lambda(Dwarf_Die scopes[], int count)
{
    const char *name = dwarf_diename(&scopes[0]),
               *owner = count > 1 ? dwarf_diename(&scopes[1]) : "";
    return g_str_has_prefix(name, "operator()") && (owner == NULL || *owner == '<');
}

/* NULL if it has none. */
static char *name_of(Dwarf_Die *function, int depth)
{
    Dwarf_Die declaration = declaration_of(*function);
    g_autofree Dwarf_Die *scopes = NULL;
    const int count = dwarf_getscopes_die(&declaration, &scopes);
    if (count <= 0 || dwarf_diename(&declaration) == NULL)
        return NULL;
    int outer = 1;
    while (outer < count && dwarf_tag(&scopes[outer]) != DW_TAG_subprogram)
        outer++;
    if (is_lambda(scopes, count)) {
        g_autofree char *owner =
            outer < count && depth < DEEPEST_SCOPE ? name_of(&scopes[outer], depth + 1) : NULL;
        if (owner != NULL && g_str_has_prefix(owner, "a lambda"))
            return g_steal_pointer(&owner);
        return g_strjoin(" in ", "a lambda", owner, NULL);
    }
    GString *text = g_string_new("");
    for (int i = outer - 1; i >= 0; i--)
        if (dwarf_tag(&scopes[i]) != DW_TAG_compile_unit && dwarf_diename(&scopes[i]) != NULL)
            append_name(text, dwarf_diename(&scopes[i]));
    return g_string_free(text, false);
}

struct search {
    Dwarf_Addr address;
    char *name;
};

static int visit_function(Dwarf_Die *function, void *data)
{
    struct search *search = data;
    if (dwarf_haspc(function, search->address) <= 0)
        return DWARF_CB_OK;
    search->name = name_of(function, 0);
    return DWARF_CB_ABORT;
}

/* C++ mangles a function's symbol, and its debug information has the name as it was written. */
static char *written_name(Dwfl_Module *module, Dwarf_Addr address, const char *symbol)
{
    struct search search = {0};
    Dwarf_Addr bias;
    for (Dwarf_Die *unit = NULL; g_str_has_prefix(symbol, "_Z") && search.name == NULL &&
                                 (unit = dwfl_module_nextcu(module, unit, &bias)) != NULL;) {
        search.address = address - bias;
        if (dwarf_haspc(unit, search.address) > 0)
            dwarf_getfuncs(unit, visit_function, &search, 0);
    }
    return search.name != NULL ? search.name : rl_plain_symbol(symbol);
}

static char *name_of_symbol(Dwfl_Module *module, const char *symbol)
{
    const int count = g_str_has_prefix(symbol, "_Z") ? dwfl_module_getsymtab(module) : 0;
    for (int i = 0; i < count; i++) {
        GElf_Sym entry;
        GElf_Addr address;
        if (g_strcmp0(dwfl_module_getsym_info(module, i, &entry, &address, NULL, NULL, NULL),
                      symbol) == 0)
            return written_name(module, address, symbol);
    }
    return rl_plain_symbol(symbol);
}

char *rl_function_name(Dwfl_Module *module, Dwarf_Addr address)
{
    const char *symbol = dwfl_module_addrname(module, address);
    if (symbol == NULL)
        return g_strdup("");
    /* gcc makes a function of each region, and names it after the one that it came from. */
    const char *region = strstr(symbol, "._omp_fn.");
    if (region != NULL) {
        g_autofree char *owner = g_strndup(symbol, (size_t)(region - symbol));
        g_autofree char *name = name_of_symbol(module, owner);
        return g_strconcat("an OpenMP region in ", name, NULL);
    }
    if (strstr(symbol, "_GLOBAL__sub_I_") != NULL ||
        strstr(symbol, "__static_initialization_and_destruction") != NULL)
        return g_strdup("the set-up of global variables");
    return written_name(module, address, symbol);
}
