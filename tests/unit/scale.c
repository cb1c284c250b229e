/* The figures of ranklab scale, from given times. */
#include "cli/scale.h"
#include "suite.h"

static struct scaling *two_and_four_ranks(int cores, int threads)
{
    struct scaling *scaling = g_new0(struct scaling, 1);
    scaling->cores = cores;
    scaling->threads = threads;
    scaling->count = 2;
    scaling->rows[0] = (struct scale_row){.ranks = 2, .runs = 2, .seconds = {6.5, 5.5}};
    scaling->rows[1] = (struct scale_row){.ranks = 4, .runs = 2, .seconds = {3.75, 4.25}};
    summarise_scaling(scaling);
    return scaling;
}

static char *warnings_of(int cores, int threads)
{
    g_autofree struct scaling *scaling = two_and_four_ranks(cores, threads);
    g_autoptr(GPtrArray) warnings = scaling_warnings(scaling);
    g_ptr_array_add(warnings, NULL);
    return g_strjoinv("\n", (char **)warnings->pdata);
}

TEST(with_no_run_on_one_rank_the_smallest_count_is_the_base)
{
    g_autofree struct scaling *scaling = two_and_four_ranks(4, 1);
    g_autofree char *table = NULL, *warnings = warnings_of(4, 1);
    size_t length;
    FILE *out = open_memstream(&table, &length);
    write_scaling_csv(scaling, out);
    fclose(out);
    assert_contains(table, "\n2,passed,6.000000000,2,1,5.500000000,6.500000000,2,0\n"
                           "4,passed,4.000000000,3,0.75,3.750000000,4.250000000,2,0\n");
    assert_contains(warnings, "With no time for 1 rank");
}

TEST(only_ranks_or_threads_that_outnumber_the_cores_are_warned_of)
{
    g_autofree char *none = warnings_of(4, 1), *ranks = warnings_of(3, 1),
                    *threads = warnings_of(4, 2);
    assert_null(strstr(none, "outnumber"));
    assert_contains(ranks, "From 4 ranks up, the ranks outnumber this machine's 3 cores.");
    assert_contains(threads, "From 4 ranks of 2 threads up, the threads outnumber");
}
