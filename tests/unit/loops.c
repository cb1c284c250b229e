/* Which reads the source shows to be polls. */
#include "run/loops.h"
#include "order/state.h"
#include "suite.h"

/* `source` has an @ just before the read. */
static bool polls(const char *source, uint32_t access_flags)
{
    const char *mark = strchr(source, '@'), *line_start = source;
    int line = 1;
    for (const char *at = source; at < mark; at++)
        if (*at == '\n')
            line++, line_start = at + 1;
    struct rl_loops *loops = rl_loops_of(source);
    const uint32_t flags = rl_loops_around(loops, line, (int)(mark - line_start) + 1);
    rl_loops_free(loops);
    return rl_is_poll((struct rl_order_site){flags, RL_API_UCP}, RL_ACCESS_WORDS | access_flags);
}

TEST(a_read_in_a_loop_that_only_waits_is_a_poll)
{
    static const char *const sources[] = {
        "while (@flag == 0) ucp_worker_progress(w);",
        "while (@!flag);",
        "do {\n progress();\n v = @flag;\n} while (!v);",
        "do progress(); while (@flag != step);",
        "for (;;) { if (@flag) break; }",
        "for (; @flag == 0; ) {}",
        "for (int i = 0; i < 999 && @!flag; i++) ucp_worker_progress(w);",
        "for (step = 0; step < 9; step++) { MPI_Barrier(c); while (@flag < step) {} }",
        "while (left) { for (p = 0; p < n; p++) if (@flags[p]) { ucp_put_nbx(a); left--; } }",
        "do { r = @ucp_get_nbx(e, &v); while (busy(r)) progress(); } while (!v);",
        "while (!done) { /* MPI_Barrier } */ puts(\"} put\"); done = @flag; }",
        "for (int tries = 0; tries < 999; tries++) { step(); if (@m[d] >= x) return; }",
        "while (done < n) { if (@flags[p]) done++; }",
        "while (tries < 999) { if (@flag) break; tries++; }",
        "while (@!*flag) spins++;",
        "while (@!shared->flag) shared->spins++;",
        "while (i < n) { while (@!flags[i]); i++; }",
        "while (a) if (b) x(); else v = @flag;",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        if (!polls(sources[i], 0))
            fail_msg("%s", sources[i]);
}

TEST(any_other_read_is_no_poll)
{
    static const char *const sources[] = {
        "seen = @halo;",
        "if (@halo != 2) abort();",
        "while (busy(r)) progress(); seen = @halo;",
        "for (i = 1; i <= n; i++) next[i] = @u[i - 1];",
        "while (error > 0.1) { MPI_Win_fence(0, w); seen = @halo; }",
        "while (error > 0.1) { for (i = 0; i < n; i++) if (@u[i] > m) m = 1; MPI_Allreduce(a); }",
        "while (more) { @MPI_Get(a); MPI_Win_flush(0, w); MPI_Put(b); }",
        "#define WAIT while (1) \\\n {\nseen = @halo;",
        "// while (1) {\nseen = @halo;",
        "for (i = 0; i < n; i++) if (@u[i] == x) return i;",
        "while (step < n) { while (flag < step) progress(); seen = @halo; step++; }",
        "while (@*next < n) { job = (*next)++; run(job); }",
        "while (1) { job = @(*next)++; if (job >= n) break; }",
        "for (;;) { @queue->next += 1; }",
        "awhile(x); seen = @halo;",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        if (polls(sources[i], 0))
            fail_msg("%s", sources[i]);
}

TEST(a_volatile_read_is_a_poll_if_it_decides_or_repeats)
{
    assert_true(polls("if (@*flag) use(data);", RL_ACCESS_VOLATILE));
    assert_true(polls("while (more) { v = @*flag; fi_write(a); }", RL_ACCESS_VOLATILE));
    assert_false(polls("if (rank == 1) printf(\"%d\", @*value);", RL_ACCESS_VOLATILE));
}

TEST(a_source_that_is_cut_short_or_unbalanced_is_still_read)
{
    static const char *const sources[] = {"@while",           "@do", "@for (",
                                          "} ) @if (a) else", "@\"", "@/*"};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        assert_false(polls(sources[i], RL_ACCESS_WRITES));
}
