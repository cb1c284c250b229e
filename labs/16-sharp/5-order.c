/*
 * Stage 16.5: the same bits. This switch wastes no time: it adds each vector as soon as it comes.
 * It passed every test, and yet two runs of one training job end with different weights. Mend it.
 *
 * The rule: the same vectors give the very same sum, in whatever order they arrive.
 */
#include "lab.h"

void aggregate_reproducibly(const struct node *node, int count)
{
    double *sum = calloc(count, sizeof *sum);
    double *part = malloc(count * sizeof *part);
    for (int i = 0; i < node->child_count; i++) {
        receive_any(node, part, count);
        add_into(sum, part, count);
    }
    send_down(node, sum, count);
    free(part);
    free(sum);
}
