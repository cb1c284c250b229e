/* From DWARF's description of a type to struct rl_c_type. */
#include "probe/core/handles.h"
#include "probe/variables/reader.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct known_type {
    struct rl_handle handle; /* by its entry's place in the debug information */
    struct rl_c_type type;
    Dwarf_Die entry; /* beneath any typedef */
};

static const struct rl_c_type UNKNOWN = {.kind = RL_C_OPAQUE, .name = "void"};
static const struct rl_c_type BIT_FIELD = {.kind = RL_C_OPAQUE, .name = "a bit-field"};

void *rl_grow(void *items, size_t count, size_t item_size)
{
    if ((count & (count - 1)) != 0)
        return items;
    items = realloc(items, (count > 0 ? 2 * count : 1) * item_size);
    if (items == NULL)
        abort();
    return items;
}

__attribute__((format(printf, 1, 2))) static const char *text(const char *format, ...)
{
    char *made = rl_probe_memory(RL_NAME_BYTES);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made, RL_NAME_BYTES, format, arguments);
    va_end(arguments);
    return made;
}

static bool get_type(Dwarf_Die *entry, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), type) != NULL;
}

static bool get_number(Dwarf_Die *entry, unsigned name, Dwarf_Word *number)
{
    Dwarf_Attribute attribute;
    return dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), number) == 0;
}

static bool is_from_cxx_library(Dwarf_Die *entry)
{
    const char *file = dwarf_decl_file(entry);
    return file != NULL && strstr(file, "/include/c++/") != NULL;
}

/* "std::vector<int, std::allocator<int> >" would bury the message. */
static const char *name_of_struct(Dwarf_Die *entry)
{
    const char *name = dwarf_diename(entry);
    const char *arguments = strchr(name, '<');
    const int length = arguments != NULL ? (int)(arguments - name) : (int)strlen(name);
    if (arguments == NULL || !is_from_cxx_library(entry))
        return strlen(name) > RL_NAME_BYTES / 2 ? text("%.*s", length, name) : name;
    return text("std::%.*s", length, strncmp(name, "basic_string<", 13) == 0 ? "string" : name);
}

static const char *name_of(Dwarf_Die *entry)
{
    Dwarf_Die inner;
    const char *own = dwarf_diename(entry);
    switch (dwarf_tag(entry)) {
    case DW_TAG_typedef:
        /* The library's own, such as value_type, say less than what they stand for. */
        if (own != NULL && *own != '_' &&
            (!is_from_cxx_library(entry) || strcmp(own, "size_t") == 0))
            return own;
        __attribute__((fallthrough));
    case DW_TAG_const_type:
    case DW_TAG_volatile_type:
    case DW_TAG_restrict_type:
    case DW_TAG_atomic_type:
    case DW_TAG_array_type:
        return get_type(entry, &inner) ? name_of(&inner) : "void";
    case DW_TAG_pointer_type: {
        const char *pointee = get_type(entry, &inner) ? name_of(&inner) : "void";
        return text("%s%s*", pointee, strchr(pointee, '*') != NULL ? "" : " ");
    }
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
        return own != NULL ? name_of_struct(entry) : "struct";
    default:
        return own != NULL ? own : "an unnamed type";
    }
}

static void describe_number(struct rl_c_type *type, Dwarf_Word encoding)
{
    if (encoding == DW_ATE_complex_float) {
        struct rl_c_type *part = rl_probe_memory(sizeof *part);
        *part = (struct rl_c_type){.kind = RL_C_REAL, .name = type->name, .size = type->size / 2};
        type->kind = RL_C_ARRAY;
        type->element = part;
        type->is_complex = true;
    } else if (encoding == DW_ATE_float) {
        type->kind = type->size >= sizeof(float) ? RL_C_REAL : RL_C_OPAQUE;
    } else if (encoding == DW_ATE_boolean) {
        type->kind = RL_C_BOOL;
    } else if (type->size == 1) {
        type->kind = RL_C_CHAR;
    } else if (type->size <= sizeof(uint64_t) && encoding != DW_ATE_decimal_float) {
        type->kind = encoding == DW_ATE_signed ? RL_C_SIGNED : RL_C_UNSIGNED;
    }
}

static void describe_array(struct rl_c_type *type, Dwarf_Die *entry)
{
    const struct rl_c_type *element = rl_type_of(entry);
    /* An __m128i is declared as two long longs, whatever it is used for. */
    if (dwarf_hasattr(entry, DW_AT_GNU_vector) && element->kind != RL_C_REAL)
        return;
    type->kind = RL_C_ARRAY;
    type->element = element->kind == RL_C_ARRAY ? element->element : element;
    type->has_pointers = element->has_pointers;
}

static const char *container_of(Dwarf_Die *entry)
{
    static const char *const containers[] = {
        "std::vector", "std::string", "std::valarray",      "std::deque",        "std::list",
        "std::map",    "std::set",    "std::unordered_map", "std::unordered_set"};
    const char *name = dwarf_diename(entry) != NULL ? name_of_struct(entry) : "";
    for (size_t i = 0; i < sizeof containers / sizeof *containers; i++)
        if (strcmp(name, containers[i]) == 0)
            return containers[i];
    return NULL;
}

/* False if its place is not fixed, as that of a virtual base is not. */
static bool get_member(Dwarf_Die *entry, struct rl_c_member *member)
{
    const char *name = dwarf_diename(entry);
    *member = (struct rl_c_member){name != NULL ? name : "", 0, rl_type_of(entry)};
    if (dwarf_hasattr(entry, DW_AT_bit_size))
        member->type = &BIT_FIELD;
    if (!get_number(entry, DW_AT_data_bit_offset, &member->offset))
        return get_number(entry, DW_AT_data_member_location, &member->offset);
    member->offset /= 8;
    return true;
}

static int by_offset(const void *left, const void *right)
{
    const struct rl_c_member *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void describe_struct(struct rl_c_type *type, Dwarf_Die *entry)
{
    struct rl_c_member *members = NULL, member;
    size_t count = 0;
    RL_EACH_CHILD (child, entry) {
        if ((dwarf_tag(&child) != DW_TAG_member && dwarf_tag(&child) != DW_TAG_inheritance) ||
            dwarf_hasattr(&child, DW_AT_declaration))
            continue;
        if (!get_member(&child, &member)) {
            free(members);
            return;
        }
        if (member.type->kind == RL_C_STRUCT && member.type->member_count == 0)
            continue;
        members = rl_grow(members, count, sizeof *members);
        members[count++] = member;
        type->has_pointers |= member.type->has_pointers;
    }
    if (count > 0) {
        qsort(members, count, sizeof *members, by_offset);
        const struct rl_c_type *last = members[count - 1].type;
        type->is_open = last->is_open || (last->kind == RL_C_ARRAY && last->size == 0);
    }
    type->kind = RL_C_STRUCT;
    type->members = members;
    type->member_count = count;
    type->container = container_of(entry);
}

static bool is_struct(Dwarf_Die *entry)
{
    return dwarf_tag(entry) == DW_TAG_structure_type || dwarf_tag(entry) == DW_TAG_class_type;
}

/* What it points to is described only when it is followed, or a struct would bring in all others.
 */
static void describe_pointer(struct rl_c_type *type, Dwarf_Die *entry)
{
    Dwarf_Die pointee;
    type->kind = RL_C_POINTER;
    type->size = sizeof(void *);
    type->has_pointers = true;
    if (get_type(entry, &pointee) && dwarf_peel_type(&pointee, &pointee) == 0 &&
        dwarf_tag(&pointee) == DW_TAG_base_type)
        type->element = rl_type_of(entry);
}

static void describe(struct rl_c_type *type, Dwarf_Die *entry)
{
    Dwarf_Word encoding = DW_ATE_signed;
    if (dwarf_aggregate_size(entry, &type->size) != 0)
        type->size = 0;
    switch (dwarf_tag(entry)) {
    case DW_TAG_base_type:
    case DW_TAG_enumeration_type:
        get_number(entry, DW_AT_encoding, &encoding);
        describe_number(type, encoding);
        break;
    case DW_TAG_array_type:
        describe_array(type, entry);
        break;
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
        describe_pointer(type, entry);
        break;
    default:
        if (is_struct(entry) && !dwarf_hasattr(entry, DW_AT_declaration))
            describe_struct(type, entry);
        break;
    }
}

const struct rl_c_type *rl_type_of(Dwarf_Die *entry)
{
    static struct rl_handles types;
    Dwarf_Die written;
    if (!get_type(entry, &written))
        return &UNKNOWN;
    struct known_type *known = rl_handle_at(&types, written.addr, sizeof *known);
    if (known->type.name == NULL) {
        known->type.name = name_of(&written);
        if (dwarf_peel_type(&written, &known->entry) == 0)
            describe(&known->type, &known->entry);
    }
    return &known->type;
}

static Dwarf_Die entry_of(const struct rl_c_type *type)
{
    const char *known = (const char *)type - offsetof(struct known_type, type);
    return ((const struct known_type *)known)->entry;
}

const struct rl_c_type *rl_pointee_of(const struct rl_c_type *pointer)
{
    Dwarf_Die entry = entry_of(pointer), pointee;
    if (!get_type(&entry, &pointee) || dwarf_peel_type(&pointee, &pointee) != 0 ||
        dwarf_tag(&pointee) == DW_TAG_subroutine_type)
        return NULL;
    return rl_type_of(&entry);
}

bool rl_is_reference(const struct rl_c_type *pointer)
{
    Dwarf_Die entry = entry_of(pointer);
    return dwarf_tag(&entry) != DW_TAG_pointer_type;
}
