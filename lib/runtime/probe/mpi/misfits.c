/* The words for a buffer whose C type is not its datatype. */
#include "probe/mpi/layouts.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define WRITE(field, ...) snprintf(words->field, RL_MISFIT_BYTES, __VA_ARGS__)

enum {
    PHRASE_BYTES = 4 * RL_NAME_BYTES
};

static const char *integer_datatype(const struct rl_c_type *type)
{
    static const char *const names[][4] = {
        /* the C type's name or size, and the datatype when it is signed and when it is not */
        {"int16_t", "MPI_INT16_T", "MPI_UINT16_T"},
        {"int32_t", "MPI_INT32_T", "MPI_UINT32_T"},
        {"int64_t", "MPI_INT64_T", "MPI_UINT64_T"},
        {"long long", "MPI_LONG_LONG", "MPI_UNSIGNED_LONG_LONG"},
    };
    const bool is_unsigned = type->kind == RL_C_UNSIGNED;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strstr(type->name, names[i][0]) != NULL)
            return names[i][1 + is_unsigned];
    if (type->size == sizeof(short))
        return is_unsigned ? "MPI_UNSIGNED_SHORT" : "MPI_SHORT";
    if (type->size == sizeof(int))
        return is_unsigned ? "MPI_UNSIGNED" : "MPI_INT";
    return is_unsigned ? "MPI_UNSIGNED_LONG" : "MPI_LONG";
}

static const char *datatype_for(const struct rl_c_type *type)
{
    const bool is_complex = strstr(type->name, "complex") != NULL;
    if (type->kind == RL_C_CHAR)
        return "MPI_CHAR";
    if (type->kind == RL_C_BOOL)
        return "MPI_C_BOOL";
    if (type->kind != RL_C_REAL)
        return integer_datatype(type);
    if (type->size == sizeof(float))
        return is_complex ? "MPI_C_FLOAT_COMPLEX" : "MPI_FLOAT";
    if (type->size == sizeof(double))
        return is_complex ? "MPI_C_DOUBLE_COMPLEX" : "MPI_DOUBLE";
    return is_complex ? "MPI_C_LONG_DOUBLE_COMPLEX" : "MPI_LONG_DOUBLE";
}

/* "`area` is of type double", "`grid` holds values of type double", and the same of a member. */
static void say_type(char phrase[PHRASE_BYTES], const struct rl_view *view,
                     const struct rl_misfit *misfit)
{
    const char *type = misfit->type->name;
    if (misfit->member[0] != '\0')
        snprintf(phrase, PHRASE_BYTES, "the member `%s` of `%s` is of type %s", misfit->member,
                 view->name, type);
    else if (view->is_single && (view->type == misfit->type || view->type->kind != RL_C_STRUCT))
        snprintf(phrase, PHRASE_BYTES, "`%s` is of type %s", view->name, type);
    else
        snprintf(phrase, PHRASE_BYTES, "`%s` holds values of type %s", view->name, type);
}

static const char DESCRIBE_STRUCT[] =
    "Describe the struct with MPI_Type_create_struct: for each member its datatype, its length, "
    "and its offset from offsetof(), since the compiler may leave padding between members.";

static void word_other_type(const struct rl_layout *layout, const struct rl_misfit *misfit,
                            const char *phrase, struct rl_misfit_words *words)
{
    const char *given = misfit->run->name, *right = datatype_for(misfit->type);
    if (layout->is_derived)
        WRITE(message, "%s, but this call's datatype has %s there", phrase, given);
    else
        WRITE(message, "%s, but this call passes it as %s", phrase, given);
    if (misfit->kind == RL_OTHER_SIGN)
        WRITE(advice,
              "It holds a value that is negative as a signed number and huge as an unsigned one, "
              "so the minimum or the maximum may be wrong. Use %s.",
              right);
    else if (misfit->is_harmless)
        WRITE(advice,
              "The bytes do arrive, but the standard asks that each value go by its own type. %s "
              "Or send its sizeof as MPI_BYTE.",
              DESCRIBE_STRUCT);
    else if (!layout->is_derived && layout->run_count == 2)
        WRITE(advice,
              "%s stands for a struct of just two members: the value, and then an int. "
              "There are MPI_FLOAT_INT, MPI_DOUBLE_INT, MPI_SHORT_INT, MPI_2INT and MPI_LONG_INT.",
              given);
    else if (layout->is_struct)
        WRITE(advice,
              "MPI converts nothing. That needs %s; check its entry in the arrays given to "
              "MPI_Type_create_struct, and take each offset from offsetof().",
              right);
    else if (misfit->member[0] != '\0' && misfit->address != layout->base)
        WRITE(advice, "MPI converts nothing. Check the count. %s", DESCRIBE_STRUCT);
    else
        WRITE(advice,
              "MPI cannot see a buffer's type and converts nothing: it takes the bytes for what "
              "the datatype says. Use %s, or change the buffer's type.",
              right);
}

static void word_pointer(const struct rl_view *view, const struct rl_misfit *misfit,
                         struct rl_misfit_words *words)
{
    const char *type = misfit->type->name;
    if (strstr(misfit->member, "_vptr") != NULL) {
        WRITE(message,
              "`%s` starts with a hidden pointer to its virtual functions, but this call passes "
              "that as %s",
              view->name, misfit->run->name);
        WRITE(advice, "Pass the address of its first member, or keep the data in a plain struct.");
    } else if (misfit->member[0] != '\0') {
        WRITE(message, "the member `%s` of `%s` is a pointer (%s), but this call passes it as %s",
              misfit->member, view->name, type, misfit->run->name);
        WRITE(advice,
              "MPI does not follow a pointer, and an address means nothing on another rank. Send "
              "what it points to in a call of its own, or make the member an array.");
    } else if (view->is_single && view->type == misfit->type) {
        WRITE(message,
              "this call is given the address of the pointer `%s` (%s), not what it points to",
              view->name, type);
        WRITE(advice, "`%s` is an address already, so pass it with no &.", view->name);
    } else {
        WRITE(message, "`%s` holds pointers (%s), but this call passes them as %s", view->name,
              type, misfit->run->name);
        WRITE(advice,
              "MPI does not follow a pointer, and an address means nothing on another rank. Pass "
              "one row at a time, as %s[i]; or allocate all rows as one block, and pass %s[0].",
              view->name, view->name);
    }
}

static void word_container(const struct rl_view *view, const struct rl_misfit *misfit,
                           struct rl_misfit_words *words)
{
    const char *type = misfit->type->container;
    const char *why = "The object holds only pointers to its elements, which lie elsewhere.";
    const bool is_contiguous = strcmp(type, "std::vector") == 0 || strcmp(type, "std::string") == 0;
    if (misfit->member[0] != '\0')
        WRITE(message,
              "the member `%s` of `%s` is a %s, and this call passes the object, not its elements",
              misfit->member, view->name, type);
    else if (view->is_single)
        WRITE(message, "`%s` is a %s, and this call passes the object, not its elements",
              view->name, type);
    else
        WRITE(message, "`%s` holds %s objects, and this call passes those, not their elements",
              view->name, type);
    if (!is_contiguous)
        WRITE(advice, "%s Copy them into a std::vector, and pass its data().", why);
    else if (misfit->member[0] != '\0')
        WRITE(advice, "%s Send its size() and its data() in calls of their own.", why);
    else if (view->is_single)
        WRITE(advice, "%s Pass %s.data(), and resize it before you receive into it.", why,
              view->name);
    else
        WRITE(advice, "%s Pass one at a time, as %s[i].data(); or keep all the rows in one %s.",
              why, view->name, type);
}

void rl_word_misfit(const struct rl_layout *layout, const struct rl_view *view,
                    const struct rl_misfit *misfit, struct rl_misfit_words *words)
{
    char phrase[PHRASE_BYTES];
    switch (misfit->kind) {
    case RL_POINTER:
        word_pointer(view, misfit, words);
        break;
    case RL_CONTAINER:
        word_container(view, misfit, words);
        break;
    case RL_OTHER_STRIDE:
        WRITE(message,
              "the elements of `%s%s%s` are %" PRIu64
              " bytes apart, but this call's datatype steps "
              "by %" PRId64,
              view->name, misfit->member[0] != '\0' ? "." : "", misfit->member, misfit->type->size,
              layout->stride);
        WRITE(advice,
              "Every element but the first is then out of place. Give the datatype the size of a "
              "whole `%s` with MPI_Type_create_resized(type, 0, sizeof(...), &resized), and commit "
              "and use that one.",
              misfit->type->name);
        break;
    case RL_MISPLACED:
        if (misfit->type != NULL)
            snprintf(phrase, sizeof phrase, "inside %s `%s`",
                     misfit->member[0] != '\0' ? "the member" : "a value of",
                     misfit->member[0] != '\0' ? misfit->member : view->name);
        WRITE(message, "this call has an %s at byte %" PRIu64 " of a `%s` in `%s`, which is %s",
              misfit->run->name, misfit->offset, view->type->name, view->name,
              misfit->type != NULL ? phrase : "padding");
        WRITE(advice, "%s",
              view->type->kind == RL_C_STRUCT
                  ? DESCRIBE_STRUCT
                  : "Check which displacements and strides count bytes, and which count elements.");
        break;
    default:
        say_type(phrase, view, misfit);
        word_other_type(layout, misfit, phrase, words);
        break;
    }
}
