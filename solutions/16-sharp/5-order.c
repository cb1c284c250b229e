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
    //> begin
    /* Take the vectors as they come, but add them in an order that luck has no part in. */
    double *kept = malloc(node->child_count * count * sizeof *kept);
    for (int i = 0; i < node->child_count; i++) {
        const int place = receive_any(node, part, count) - node->first_child;
        memcpy(&kept[place * count], part, count * sizeof *part);
    }
    for (int place = 0; place < node->child_count; place++)
        add_into(sum, &kept[place * count], count);
    free(kept);
    //| for (int i = 0; i < node->child_count; i++) {
    //|     receive_any(node, part, count);
    //|     add_into(sum, part, count);
    //| }
    //> end
    send_down(node, sum, count);
    free(part);
    free(sum);
}
