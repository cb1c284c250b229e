/* From a rank's stack to the callers that a finding shows. */
#include "diagnose/diagnose.h"
#include "run/function_names.h"
#include "suite.h"
#include "trace/stacks.h"

static struct rl_model *lone_rank(void)
{
    struct rl_model *model = rl_model_new(false);
    rl_model_apply(model, &(union rl_any_record){
                              .run = {RL_HEAD(RL_REC_RUN, struct rl_run_record), .processes = 1}});
    return model;
}

static void add_site(struct rl_model *model, uint32_t number, uint32_t caller, const char *name,
                     const char *file, const char *function)
{
    union rl_any_record record = {
        .site = {RL_HEAD(RL_REC_SITE, record.site), .line = 10 * number, .caller = caller}};
    record.head.site = number;
    rl_record_set_texts(&record, (const char *const[]){name, "program", file, function}, 4);
    rl_model_apply(model, &record);
}

/* The first finding's first place, as "call function:line < function:line". */
static char *chain_of(struct rl_model *model, struct rl_report_record report, uint32_t site)
{
    union rl_any_record record = {.report = report};
    record.head = RL_HEAD(RL_REC_REPORT, report);
    record.head.site = site;
    rl_record_set_texts(&record, (const char *const[]){"crash", "it breaks"}, 2);
    rl_model_apply(model, &record);
    g_autoptr(GPtrArray) findings = rl_diagnose(model);
    const struct rl_finding *finding = findings->pdata[0];
    const struct rl_place *place = &g_array_index(finding->places, struct rl_place, 0);
    GString *text = g_string_new("");
    g_string_printf(text, "%s %s:%d", place->call, place->function, place->line);
    RL_EACH (const struct rl_caller, caller, place->callers)
        g_string_append_printf(text, " < %s:%d", caller->function, caller->line);
    return g_string_free(text, false);
}

TEST(a_finding_leaves_out_the_frames_of_drivers_and_of_the_standard_library)
{
    g_autoptr(rl_model) model = lone_rank();
    add_site(model, 1, 0, "", "labs/01/check/4-ring.driver.c", "main");
    add_site(model, 2, 1, "", "labs/01/check/common.h", "run_case");
    add_site(model, 3, 2, "", "ring.cpp", "ring");
    add_site(model, 4, 3, "", "/usr/include/c++/12/bits/stl_algo.h", "std::for_each");
    add_site(model, 5, 4, "", "ring.h", "pass");
    add_site(model, 6, 5, "MPI_Send", "/opt/gcc/include/c++/14/bits/invoke.h", "std::invoke");
    g_autofree char *chain = chain_of(model, (struct rl_report_record){0}, 6);
    assert_string_equal(chain, "MPI_Send pass:50 < ring:30");
}

TEST(a_report_that_lists_its_frames_has_them_as_callers)
{
    g_autoptr(rl_model) model = lone_rank();
    add_site(model, 1, 0, "", "a.c", "inner");
    add_site(model, 2, 0, "", "a.c", "outer");
    add_site(model, 3, 0, "", "a.c", "main");
    g_autofree char *chain =
        chain_of(model, (struct rl_report_record){.frame_count = 4, .frames = {1, 2, 2, 3}}, 0);
    assert_string_equal(chain, "inner inner:10 < outer:20 < main:30");
}

TEST(sites_that_name_each_other_as_callers_make_no_loop)
{
    g_autoptr(rl_model) model = lone_rank();
    add_site(model, 1, 2, "", "a.c", "first");
    add_site(model, 2, 1, "", "a.c", "second");
    g_autofree char *chain = chain_of(model, (struct rl_report_record){0}, 2);
    assert_string_equal(chain, "second second:20 < first:10");
}

TEST(an_error_replaces_its_lines_warning_and_shows_its_own_buffer)
{
    g_autoptr(rl_model) model = lone_rank();
    add_site(model, 1, 0, "MPI_Reduce", "a.c", "main");
    add_site(model, 2, 0, "", "a.c", "main");
    add_site(model, 3, 2, "new", "/usr/include/c++/12/bits/new_allocator.h", "allocate");
    const enum rl_severity severities[] = {RL_WARNING, RL_ERROR, RL_WARNING};
    for (size_t i = 0; i < G_N_ELEMENTS(severities); i++) {
        union rl_any_record record = {
            .report = {RL_HEAD(RL_REC_REPORT, record.report), .severity = severities[i],
                       .buffer_site = 3, .buffer_storage = RL_STORAGE_HEAP, .buffer_bytes = i}};
        record.head.site = 1;
        rl_record_set_texts(&record, (const char *const[]){"unset-data", "unset", "", "", "sums"},
                            5);
        rl_model_apply(model, &record);
    }
    g_autoptr(GPtrArray) findings = rl_diagnose(model);
    assert_int_equal(findings->len, 1);
    const struct rl_finding *finding = findings->pdata[0];
    assert_int_equal(finding->severity, RL_ERROR);
    assert_string_equal(finding->buffer->name, "sums");
    assert_int_equal(finding->buffer->bytes, 1);
    assert_int_equal(finding->buffer->place.line, 20);
}

TEST(a_symbol_with_no_debug_information_is_still_readable)
{
    const char *const cases[][2] = {{"_ZN4grid4Ring4passEv", "grid::Ring::pass"},
                                    {"_ZNK12_GLOBAL__N_14Mesh4sizeEv", "Mesh::size"},
                                    {"_ZL8exchangei", "exchange"},
                                    {"_Z99short", "_Z99short"},
                                    {"main", "main"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *plain = rl_plain_symbol(cases[i][0]);
        assert_string_equal(plain, cases[i][1]);
    }
}

__attribute__((noinline)) static const struct rl_stack *stack_beneath(size_t bytes, size_t depth)
{
    volatile char room[bytes];
    room[0] = 0;
    const struct rl_stack *stack =
        depth > 0 ? stack_beneath(bytes, depth - 1) : rl_stack_here(RL_STACK_OF_CALL);
    return room[0] == 0 ? stack : NULL;
}

TEST(a_stack_is_known_again_whatever_the_size_of_its_frames)
{
    const struct rl_stack *seen[3] = {0};
    static volatile size_t round; /* so that the loop stays one call */
    for (round = 0; round < 30; round++) {
        const struct rl_stack *stack = stack_beneath(1 + round * 7919 % 100000, round % 3);
        if (round < 3)
            seen[round] = stack;
        assert_non_null(stack);
        assert_ptr_equal(stack, seen[round % 3]);
    }
    assert_true(seen[0] != seen[1] && seen[1] != seen[2]);

    const struct rl_stack *innermost = seen[2];
    while (innermost->inner != NULL)
        innermost = innermost->inner;
    struct rl_frames once, twice;
    rl_frames_of(seen[1], innermost->address, &once);
    rl_frames_of(seen[2], innermost->address, &twice);
    assert_int_equal(once.count, twice.count);
}
