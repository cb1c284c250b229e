/* A call's datatype against its buffer's C type, on types built by hand. */
#include "probe/mpi/layouts.h"
#include "suite.h"

#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define STRUCT(variable, bytes, ...)                                         \
    static const struct rl_c_member variable##_members[] = {__VA_ARGS__};    \
    static const struct rl_c_type variable = {.kind = RL_C_STRUCT,           \
                                              .name = #variable,             \
                                              .size = (bytes),               \
                                              .members = variable##_members, \
                                              .member_count = COUNT(variable##_members)}

static const struct rl_c_type c_char = {.kind = RL_C_CHAR, .name = "char", .size = 1};
static const struct rl_c_type c_int = {.kind = RL_C_SIGNED, .name = "int", .size = 4};
static const struct rl_c_type c_size = {.kind = RL_C_UNSIGNED, .name = "size_t", .size = 8};
static const struct rl_c_type c_double = {.kind = RL_C_REAL, .name = "double", .size = 8};
static const struct rl_c_type to_size = {
    .kind = RL_C_POINTER, .name = "size_t *", .size = 8, .element = &c_size};
static const struct rl_c_type to_char = {
    .kind = RL_C_POINTER, .name = "char *", .size = 8, .element = &c_char};

STRUCT(point, 16, {"x", 0, &c_double}, {"y", 8, &c_double});
STRUCT(triple, 24, {"x", 0, &c_double}, {"y", 8, &c_double}, {"z", 16, &c_double});
STRUCT(segment, 32, {"from", 0, &point}, {"to", 16, &point});
STRUCT(quad, 32, {"x", 0, &c_double}, {"y", 8, &c_double}, {"u", 16, &c_double},
       {"v", 24, &c_double});
STRUCT(tagged, 16, {"tag", 0, &c_int}, {"value", 8, &c_double});
STRUCT(lettered, 8, {"letter", 0, &c_char}, {"count", 4, &c_int});

static const struct rl_run BYTE = {0, 1, RL_C_OPAQUE, 1, "MPI_BYTE"};
static const struct rl_run CHAR = {0, 1, RL_C_CHAR, 1, "MPI_CHAR"};
static const struct rl_run INT = {0, 1, RL_C_SIGNED, 4, "MPI_INT"};
static const struct rl_run LONG = {0, 1, RL_C_SIGNED, 8, "MPI_LONG"};
static const struct rl_run UINT64 = {0, 1, RL_C_UNSIGNED, 8, "MPI_UINT64_T"};
static const struct rl_run DOUBLE = {0, 1, RL_C_REAL, 8, "MPI_DOUBLE"};
static const struct rl_run TWO_DOUBLES = {0, 2, RL_C_REAL, 8, "MPI_DOUBLE"};

static uint64_t memory[64];

static struct rl_view array_of(const struct rl_c_type *type, uint64_t count)
{
    const uintptr_t start = (uintptr_t)memory;
    return (struct rl_view){.name = "a",
                            .type = type,
                            .start = start,
                            .end = start + count * type->size,
                            .block = start,
                            .is_declared = true,
                            .is_single = count == 1};
}

static struct rl_layout plain(int64_t count, const struct rl_run *run)
{
    return (struct rl_layout){.base = (uintptr_t)memory,
                              .count = count,
                              .stride = run->count * run->size,
                              .runs = run,
                              .run_count = 1};
}

/* A struct's datatype of two doubles. */
static struct rl_layout pairs(int64_t count, int64_t stride)
{
    struct rl_layout layout = plain(count, &TWO_DOUBLES);
    layout.stride = stride;
    layout.is_derived = layout.is_struct = true;
    return layout;
}

static enum rl_misfit_kind verdict(struct rl_layout layout, struct rl_view view)
{
    return rl_compare_layout(&layout, &view).kind;
}

TEST(signedness_matters_only_to_a_minimum_or_maximum_of_a_value_with_its_top_bit)
{
    struct rl_layout layout = plain(4, &LONG);
    memory[3] = UINT64_MAX;
    assert_int_equal(verdict(layout, array_of(&c_size, 4)), RL_FITS);
    layout.treatment = RL_ORDERS;
    assert_int_equal(verdict(layout, array_of(&c_size, 4)), RL_OTHER_SIGN);
    memory[3] = 0;
    assert_int_equal(verdict(layout, array_of(&c_size, 4)), RL_FITS);
}

TEST(chars_stand_for_bytes_unless_they_cut_one_value_or_are_summed)
{
    struct rl_layout layout = plain(16, &CHAR);
    assert_int_equal(verdict(layout, array_of(&c_int, 16)), RL_FITS);
    assert_int_equal(verdict(plain(1, &CHAR), array_of(&c_int, 1)), RL_OTHER_TYPE);
    assert_int_equal(verdict(plain(1, &BYTE), array_of(&c_int, 1)), RL_FITS);
    layout.treatment = RL_COMPUTES;
    assert_int_equal(verdict(layout, array_of(&c_int, 16)), RL_OTHER_TYPE);
}

TEST(an_array_of_chars_holds_anything_and_a_lone_char_does_not)
{
    assert_int_equal(verdict(plain(2, &DOUBLE), array_of(&c_char, 16)), RL_FITS);
    assert_int_equal(verdict(plain(1, &INT), array_of(&lettered, 1)), RL_OTHER_TYPE);
}

TEST(a_value_may_lie_in_padding_but_not_run_out_of_it)
{
    assert_int_equal(verdict(plain(2, &INT), array_of(&tagged, 1)), RL_FITS);
    struct rl_layout layout = plain(1, &DOUBLE);
    layout.base += 4;
    assert_int_equal(verdict(layout, array_of(&tagged, 1)), RL_MISPLACED);
}

TEST(whole_structs_as_one_of_their_types_are_harmless_unless_reduced)
{
    struct rl_layout layout = plain(4, &DOUBLE);
    const struct rl_view mixed = array_of(&tagged, 2), alike = array_of(&point, 2);
    assert_int_equal(rl_compare_layout(&layout, &alike).kind, RL_FITS);
    assert_true(rl_compare_layout(&layout, &mixed).is_harmless);
    layout.treatment = RL_COMPUTES;
    assert_false(rl_compare_layout(&layout, &mixed).is_harmless);
    layout = plain(4, &INT);
    assert_int_equal(rl_compare_layout(&layout, &alike).kind, RL_OTHER_TYPE);
    assert_false(rl_compare_layout(&layout, &alike).is_harmless);
}

TEST(a_structs_datatype_must_step_by_whole_structs)
{
    assert_int_equal(verdict(pairs(2, 16), array_of(&triple, 8)), RL_OTHER_STRIDE);
    assert_int_equal(verdict(pairs(1, 16), array_of(&triple, 8)), RL_FITS);
    assert_int_equal(verdict(pairs(8, 24), array_of(&triple, 8)), RL_FITS);
    assert_int_equal(verdict(pairs(4, 48), array_of(&triple, 8)), RL_FITS);
    assert_int_equal(verdict(pairs(8, 16), array_of(&quad, 8)), RL_OTHER_STRIDE);
}

TEST(a_smaller_datatype_may_be_meant_to_cover_the_structs)
{
    assert_int_equal(verdict(pairs(16, 16), array_of(&quad, 8)), RL_FITS);
    assert_int_equal(verdict(pairs(8, 16), array_of(&segment, 8)), RL_FITS);
    assert_int_equal(verdict(pairs(4, 16), array_of(&c_double, 8)), RL_FITS);
}

TEST(an_address_may_be_sent_on_purpose)
{
    struct rl_layout layout = plain(1, &UINT64);
    struct rl_view view = array_of(&to_size, 1);
    view.is_parameter = true;
    assert_int_equal(verdict(layout, view), RL_FITS);
    assert_int_equal(verdict(plain(8, &BYTE), view), RL_FITS);
    assert_int_equal(verdict(plain(80, &BYTE), view), RL_POINTER);
    assert_int_equal(verdict(plain(24, &CHAR), array_of(&to_char, 3)), RL_POINTER);
    layout.is_filled = true;
    assert_int_equal(verdict(layout, view), RL_POINTER);
}

/* Whether a pointer to the start of a block is enough to refuse ints so many bytes into it. */
static bool refuses(const struct rl_c_type *pointee, uint64_t bytes, uint64_t offset, int64_t ints)
{
    struct rl_view view = array_of(pointee, 2);
    view.end = view.start + bytes;
    view.is_declared = false;
    struct rl_layout layout = plain(ints, &INT);
    layout.base += offset;
    const struct rl_misfit misfit = rl_compare_layout(&layout, &view);
    return misfit.kind != RL_FITS && rl_view_proves(&view, &layout, layout.base, &misfit);
}

TEST(a_pointer_is_not_trusted_for_what_may_follow_its_own_data)
{
    assert_true(refuses(&c_double, 80, 0, 10));
    assert_true(refuses(&c_double, 80, 40, 5));
    assert_false(refuses(&c_double, 80, 40, 10));
    assert_false(refuses(&c_double, 84, 40, 5));
    assert_true(refuses(&point, 64, 8, 1));
    assert_false(refuses(&point, 64, 16, 1));
}

TEST(a_misfit_names_the_member_and_the_datatype_that_suits_it)
{
    const struct rl_layout layout = plain(1, &LONG);
    const struct rl_view view = array_of(&segment, 2);
    const struct rl_misfit misfit = rl_compare_layout(&layout, &view);
    struct rl_misfit_words words;
    rl_word_misfit(&layout, &view, &misfit, &words);
    assert_string_equal(
        words.message,
        "the member `from.x` of `a` is of type double, but this call passes it as MPI_LONG");
    assert_non_null(strstr(words.advice, "Use MPI_DOUBLE"));
}
