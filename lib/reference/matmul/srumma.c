/*
 * SRUMMA (Krishnan and Nieplocha, IPDPS 2004; lab 9). Each rank works through its own list of
 * tasks, and reads what they need from the owners without their help. Nobody sends, so between the
 * barrier at the start and the one at the end no rank waits for another to reach any point.
 *
 * With two slots, the next task's gets are on their way during each product:
 *
 *     processor   local tasks | multiply 0 | multiply 1 | multiply 2
 *     network     get 0       | get 1      | get 2      |
 *
 * If k is cut, each layer of ranks makes a partial C, and a last phase sums the layers.
 */
#include "matmul/plan.h"

#include "boot/failure.h"

#include <stdlib.h>

/* The operands of one task. There are two: one is multiplied while the other is being filled. */
struct slot {
    struct panel a;
    struct panel b;
};

struct run {
    struct reader reader;
    rl_plan plan;
    struct slot slots[2];
    struct panel sum;
    int panel;
    bool is_blocking;
};

static rl_range everyone(const struct job *job)
{
    return (rl_range){0, job->ranks};
}

/* The sum goes by panels too, of this rank's rows of C. */
static rl_box strip_of_c(const struct run *run, int first)
{
    const rl_box own = own_block(run->reader.job->gemm->c).box;
    return overlap(own, (rl_box){{own.rows.first + first, run->panel}, own.columns});
}

/* Enough for the largest task. What is read in place takes no room, and summing comes last. */
static rl_status make_workspace(struct run *run)
{
    const struct job *job = run->reader.job;
    const rl_gemm *gemm = job->gemm;
    const rl_box share = run->plan.share;
    struct panel_size a = {0, 0}, b = {0, 0}, sum = {0, 0};
    for (int i = 0; i < run->plan.task_count; i++) {
        const rl_range k = run->plan.tasks[i].k;
        rl_panel_fit(&a, run->reader, gemm->a, everyone(job), box_of_a(job, share.rows, k));
        rl_panel_fit(&b, run->reader, gemm->b, everyone(job), box_of_b(job, k, share.columns));
    }
    for (int owner = 0; run->plan.cut.k > 1 && owner < job->ranks; owner++)
        for (int row = 0; words_in(strip_of_c(run, row)) > 0; row += run->panel)
            rl_panel_fit(&sum, run->reader, gemm->c->partial, (rl_range){owner, 1},
                         strip_of_c(run, row));
    const size_t for_a = rl_panel_workspace_bytes(job, a),
                 for_slot = for_a + rl_panel_workspace_bytes(job, b),
                 for_sum = rl_panel_workspace_bytes(job, sum);
    void *workspace;
    const rl_status status =
        rl_matrix_workspace(gemm->c, 2 * for_slot > for_sum ? 2 * for_slot : for_sum, &workspace);
    if (status != RL_OK)
        return status;
    for (size_t i = 0; i < 2; i++)
        run->slots[i] =
            (struct slot){rl_panel_at(job, a, (char *)workspace + i * for_slot),
                          rl_panel_at(job, b, (char *)workspace + i * for_slot + for_a)};
    run->sum = rl_panel_at(job, sum, workspace);
    return RL_OK;
}

static void start_task(const struct run *run, int task, struct slot *slot)
{
    const struct job *job = run->reader.job;
    if (task == run->plan.task_count)
        return;
    const rl_range k = run->plan.tasks[task].k;
    const rl_box share = run->plan.share;
    rl_panel_start(&slot->a, run->reader, job->gemm->a, everyone(job),
                   box_of_a(job, share.rows, k));
    rl_panel_start(&slot->b, run->reader, job->gemm->b, everyone(job),
                   box_of_b(job, k, share.columns));
}

static void finish_task(struct job *job, struct slot *slot)
{
    rl_panel_finish(&slot->a, job);
    rl_panel_finish(&slot->b, job);
}

/* Each pair of pieces makes its own part of C, and together they cover it once. */
static void multiply(const struct job *job, const struct slot *slot, double beta, struct view c)
{
    for (int i = 0; i < slot->a.piece_count; i++)
        for (int j = 0; j < slot->b.piece_count; j++)
            rl_multiply(job, slot->a.pieces[i], slot->b.pieces[j], beta, c);
    rl_progress(job->comm); /* over TCP, others' gets are answered only here and in waits */
}

/* The first product applies beta, which saves a pass over C. */
static void run_tasks(struct run *run, double beta, struct view c)
{
    struct job *job = run->reader.job;
    const int count = run->plan.task_count;
    int local = 0;
    while (local < count && (run->plan.tasks[local].bytes == 0 || run->is_blocking))
        local++;
    if (count == 0)
        rl_view_scale(c, beta);

    /* The first remote task's gets start now, and the local tasks hide them. */
    start_task(run, local, &run->slots[0]);
    for (int task = 0; task < local; task++) {
        start_task(run, task, &run->slots[1]);
        finish_task(job, &run->slots[1]);
        multiply(job, &run->slots[1], task == 0 ? beta : 1, c);
    }
    for (int task = local; task < count; task++) {
        struct slot *ready = &run->slots[(task - local) % 2];
        finish_task(job, ready);
        /*
         * Before the product, or nothing would overlap; and into the slot that is not being read.
         */
        start_task(run, task + 1, &run->slots[(task + 1 - local) % 2]);
        multiply(job, ready, task == 0 ? beta : 1, c);
    }
}

/* Each owner of C adds up the layers for its block, always in the same order: runs repeat exactly.
 */
static void sum_layers(struct run *run)
{
    struct job *job = run->reader.job;
    const rl_matrix *stack = job->gemm->c->partial;
    const struct view c = own_block(job->gemm->c);
    rl_view_scale(c, job->gemm->beta);
    /* No partial result may be read until its rank has finished it. */
    keep_status(job, rl_region_sync(stack->region));
    for (int step = 0; step < job->ranks; step++) {
        /* Each rank begins with itself, or all would ask rank 0 at once. */
        const rl_range owner = {(job->rank + step) % job->ranks, 1};
        for (int row = 0; words_in(strip_of_c(run, row)) > 0; row += run->panel) {
            rl_panel_start(&run->sum, run->reader, stack, owner, strip_of_c(run, row));
            rl_panel_finish(&run->sum, job);
            if (run->sum.piece_count > 0)
                rl_view_add(c, run->sum.pieces[0]);
        }
    }
}

static rl_status carry_out(struct run *run)
{
    struct job *job = run->reader.job;
    const rl_gemm *gemm = job->gemm;
    rl_status status = run->plan.cut.k > 1 ? rl_matrix_stack(gemm->c, run->plan.cut) : RL_OK;
    if (status == RL_OK)
        status = make_workspace(run);
    if (status != RL_OK)
        return status;
    /* Without these a quick rank could get a block that its owner is still filling. */
    keep_status(job, rl_region_sync(gemm->a->region));
    keep_status(job, rl_region_sync(gemm->b->region));
    if (run->plan.cut.k > 1) {
        run_tasks(run, 0, own_block(gemm->c->partial));
        sum_layers(run);
    } else {
        run_tasks(run, gemm->beta, own_block(gemm->c));
    }
    /* Also a barrier: nobody may change a block that another rank is still reading. */
    return rl_boot_agree(job->status);
}

rl_status rl_srumma(const rl_gemm *gemm, const rl_srumma_options *options)
{
    const rl_srumma_options chosen = options != NULL ? *options : (rl_srumma_options){0};
    struct job job;
    struct run run = {.reader = {&job, chosen.ranks_per_node},
                      .panel = panel_of(&chosen),
                      .is_blocking = chosen.blocking};
    rl_status status = rl_job_from(gemm, &job);
    if (status == RL_OK)
        status = rl_boot_agree(rl_make_plan(&job, &chosen, &run.plan));
    if (status == RL_OK)
        status = carry_out(&run);
    free(run.plan.tasks);
    return status;
}
